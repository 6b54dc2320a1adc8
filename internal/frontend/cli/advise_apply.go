package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/frontend/web"
)

// applyAdvice writes the proposed shortcuts, and then the cases for them.
func (a *app) applyAdvice(ctx context.Context, client web.Client, all []study.Advice) error {
	s, err := a.site()
	if err != nil {
		return err
	}
	proposals := slices.DeleteFunc(slices.Clone(all), func(advice study.Advice) bool { return advice.Place == nil })
	if len(proposals) == 0 {
		a.say("No shortcut is proposed, so nothing was written.")
		return nil
	}
	if s.builtIn {
		return errBuiltInFixed
	}
	// From the bottom up, so that the places stay true. A step that several workflows run gets the proposal from the most runs.
	slices.SortFunc(proposals, func(a, b study.Advice) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), cmp.Compare(b.Place.Line, a.Place.Line), cmp.Compare(b.Runs, a.Runs))
	})
	proposals = slices.CompactFunc(proposals, func(a, b study.Advice) bool { return *a.Place == *b.Place })
	for _, advice := range proposals {
		if err := a.writeShortcut(s, advice); err != nil {
			return fmt.Errorf("the shortcut for step %s was not written into %s: %w", advice.Step, advice.Place.File, err)
		}
		a.say("Wrote a shortcut for step %s into %s. It is a shadow; `starter advise` says when it can go live.", advice.Step, advice.Place.File)
	}
	for _, advice := range proposals {
		a.addCases(ctx, s, client, advice)
	}
	return ctx.Err()
}

func (a *app) writeShortcut(s site, advice study.Advice) error {
	project, err := a.mustLoad(s, definitions.Load)
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, advice.Place.File)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	edited, err := study.Splice(string(text), *advice.Place, advice.Shortcut)
	if err != nil {
		return err
	}
	if _, err := project.With(advice.Place.File, edited); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(edited), 0o644)
}

// addCases keeps those that pass, and says why it leaves out another.
func (a *app) addCases(ctx context.Context, s site, client web.Client, advice study.Advice) {
	id := advice.Step[strings.LastIndex(advice.Step, ".")+1:]
	for _, run := range advice.Examples {
		if file, err := a.addCase(ctx, s, client, run, id); err != nil {
			a.say("Run %s did not become a case: %v", run, err)
		} else {
			a.say("Wrote %s. It holds the run's data; read it before you commit it.", file)
		}
	}
	if len(advice.Examples) == 0 {
		a.say("No case was written for step %s, since no run shows what its shortcut's model step would answer.", advice.Step)
	}
}

func (a *app) addCase(ctx context.Context, s site, client web.Client, run, step string) (file string, _ error) {
	file, err := a.record(ctx, s, client, run, step)
	if err != nil {
		return "", err
	}
	if err := a.mustPass(ctx, s, file); err != nil {
		return "", errors.Join(err, os.Remove(filepath.Join(s.dir, file)))
	}
	return file, nil
}

func (a *app) mustPass(ctx context.Context, s site, file string) error {
	stage, cases, err := a.stage(s, "test", []string{file})
	if err != nil {
		return err
	}
	outcome, err := stage.Run(ctx, cases[0])
	if err == nil && len(outcome.Problems) > 0 {
		return errors.New(strings.Join(outcome.Problems, "\n"))
	}
	return err
}
