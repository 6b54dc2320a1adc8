package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/shopspring/decimal"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/analysis/rehearsal"
	"github.com/bridle/bridle/internal/language/value"
)

const maxTrials = 1000

type evalOptions struct {
	k, parallel int
	against     []string
	step        string
	liveReads   bool
}

func (a *app) evalCommand() *cobra.Command {
	var o evalOptions
	cmd := &cobra.Command{
		Use: "eval [WORKFLOW|FILE|NAME...]", Short: "Try the cases on a real model, or compare two variants",
		RunE: func(cmd *cobra.Command, words []string) error { return a.eval(cmd.Context(), words, o) },
	}
	cmd.Flags().IntVarP(&o.k, "trials", "k", 5, "how often each case is tried")
	cmd.Flags().StringArrayVar(&o.against, "against", nil, "a change that makes a second variant: model=NAME, prompt=TEXT|@FILE, system=TEXT|@FILE, without=PART or project=DIR")
	cmd.Flags().StringVar(&o.step, "step", "", "the id of the step to change (default: all that use a model)")
	cmd.Flags().BoolVar(&o.liveReads, "live-reads", false, "let a read that has no mock reach its system")
	cmd.Flags().IntVar(&o.parallel, "parallel", 4, "how many trials run at once")
	return cmd
}

func (a *app) eval(ctx context.Context, words []string, o evalOptions) error {
	if o.k < 1 || o.k > maxTrials {
		return fmt.Errorf("-k takes 1 to %d trials, not %d", maxTrials, o.k)
	}
	s, err := a.site()
	if err != nil {
		return err
	}
	base, cases, err := a.stage(s, "eval", words)
	if err != nil {
		return err
	}
	base.RealModel, base.RealReads = true, o.liveReads
	stages, names := []rehearsal.Runner{base}, []string{"as it is", value.Shorten(strings.Join(o.against, " "), 40)}
	if len(o.against) > 0 {
		other, err := a.variant(base, o)
		if err != nil {
			return err
		}
		stages = append(stages, other)
	}
	var done atomic.Int64
	total := int64(len(stages) * len(cases) * o.k)
	trials, err := rehearsal.Evaluate(ctx, stages, cases, o.k, max(o.parallel, 1), func() {
		if n := done.Add(1); 10*n/total > 10*(n-1)/total {
			a.say("%d of %d trials", n, total)
		}
	})
	if err != nil {
		return err
	}
	scores, err := rehearsal.Scores(trials, names, cases)
	if err != nil {
		return err
	}
	if left := len(cases) - len(scores[0].Cases); left > 0 {
		a.say("Left out for never reaching a model: %s.", count(left, "case"))
	}
	a.showScores(scores)
	if scores[0].PassOne.Value == 0 {
		a.exit = exitFailed
	}
	return nil
}

func (a *app) variant(stage rehearsal.Runner, o evalOptions) (rehearsal.Runner, error) {
	stage.Changes.Step = o.step
	for _, change := range o.against {
		key, text, _ := strings.Cut(change, "=")
		if key == "project" {
			s, err := siteAt(text)
			if err == nil {
				stage.Project, err = a.mustLoad(s, definitions.Load)
			}
			stage.Dir = s.dir
			if err != nil {
				return stage, err
			}
			continue
		}
		if path, inFile := strings.CutPrefix(text, "@"); inFile {
			content, err := readFile(path)
			text = string(content)
			if err != nil {
				return stage, err
			}
		}
		stage.Changes.List = append(stage.Changes.List, key+"="+text)
	}
	return stage, nil
}

func (a *app) showScores(scores []rehearsal.Score) {
	var differences []rehearsal.Difference
	if len(scores) > 1 {
		differences = scores[1].Against(scores[0])
	}
	if !a.json {
		a.print(caseTable(scores) + "\n\n" + measureTable(scores, differences))
		return
	}
	for _, score := range scores {
		a.emit(score, nil)
	}
	for _, difference := range differences {
		a.emit(difference, nil)
	}
}

func caseTable(scores []rehearsal.Score) string {
	header, rows := []string{"CASE"}, make([][]string, len(scores[0].Cases))
	var problems string
	for i, c := range scores[0].Cases {
		rows[i] = []string{c.Name}
	}
	for _, score := range scores {
		header = append(header, score.Variant)
		for i, c := range score.Cases {
			rows[i] = append(rows[i], fmt.Sprintf("%d/%d", c.Passed, score.K))
			if c.Problem != "" {
				problems += fmt.Sprintf("\n\n%s, %s: %s", c.Name, score.Variant, c.Problem)
			}
		}
	}
	return table(header, rows) + problems
}

func measureTable(scores []rehearsal.Score, differences []rehearsal.Difference) string {
	header, rows := []string{"MEAN (95% INTERVAL)"}, [][]string{}
	labels := map[string]string{"pass_1": "pass^1", "pass_k": fmt.Sprint("pass^", scores[0].K)}
	for _, m := range scores[0].Measures() {
		rows = append(rows, []string{cmp.Or(labels[m.Name], m.Name)})
	}
	for _, score := range scores {
		header = append(header, score.Variant)
		for i, m := range score.Measures() {
			rows[i] = append(rows[i], fmt.Sprintf("%s (%s to %s)", figure(m.Name, m.Value), figure(m.Name, m.Low), figure(m.Name, m.High)))
		}
	}
	if differences != nil {
		header = append(header, "DIFFERENCE")
	}
	for i, d := range differences {
		verdict := ", beyond noise"
		if d.Noise {
			verdict = ", within noise"
		}
		rows[i] = append(rows[i], figure(d.Measure, d.Value)+verdict)
	}
	if scores[0].K == 1 { // pass^k is then pass^1 again.
		rows = slices.Delete(rows, 1, 2)
	}
	return table(header, rows)
}

func figure(measure string, v float64) string {
	rounded := func(v float64, places int32) string { return decimal.NewFromFloat(v).StringFixed(places) }
	switch measure {
	case "pass_1", "pass_k":
		return rounded(100*v, 0) + "%"
	case "tokens":
		return rounded(v, 0)
	case "cost":
		return rounded(v, 4)
	default:
		return rounded(v, 1)
	}
}
