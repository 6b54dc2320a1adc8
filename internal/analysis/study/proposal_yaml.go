package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// proposedSample is the share of runs in which a live shortcut is still checked.
const proposedSample = "0.05"

// yaml writes the key shortcut.
func (p proposal) yaml() string {
	keys := []string{"mode: " + string(plan.Shadow), "sample: " + proposedSample}
	if len(p) == 1 {
		return nested("shortcut:", append(keys, p[0].keys(0)...))
	}
	shared := p.sharedSteps()
	var branches []string
	for _, d := range p {
		branches = append(branches, strings.Join(d.keys(shared), "\n"))
	}
	return nested("shortcut:", slices.Concat(keys, list("steps", p[0].stepLines()[:shared]), list("branches", branches)))
}

// sharedSteps counts the reads with which all branches begin.
func (p proposal) sharedSteps() int {
	for i, step := range p[0].stepsBeforeCondition() {
		if slices.ContainsFunc(p, func(d *draft) bool { return len(d.stepsBeforeCondition()) <= i || d.steps[i].yaml() != step.yaml() }) {
			return i
		}
	}
	return len(p[0].stepsBeforeCondition())
}

// keys writes a branch, without its first steps.
func (d *draft) keys(without int) []string {
	const longestLine = 100
	keys := list("steps", d.stepLines()[without:])
	if when := strings.Join(d.when, " && "); len(when) > longestLine {
		keys = append(keys, nested("when: >-", []string{strings.Join(d.when, "\n&& ")}))
	} else if when != "" {
		keys = append(keys, "when: '"+strings.ReplaceAll(when, "'", "''")+"'")
	}
	keys = append(keys, "result: "+value.YAML(d.result))
	if ignored := slices.Concat(d.prose(), d.unanswered); len(ignored) > 0 {
		keys = append(keys, "ignore: "+value.JSON(ignored))
	}
	return keys
}

func (d *draft) stepLines() (lines []string) {
	for _, step := range d.steps {
		lines = append(lines, step.yaml())
	}
	if len(d.judged) > 0 {
		lines = slices.Insert(lines, d.judgeAt, d.modelStep())
	}
	return lines
}

// list writes a key with its items, or nothing if there are none.
func list(key string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	var lines []string
	for _, item := range items {
		lines = append(lines, "- "+strings.ReplaceAll(item, "\n", "\n  "))
	}
	return []string{nested(key+":", lines)}
}

func nested(head string, lines []string) string {
	return strings.ReplaceAll(head+"\n"+strings.Join(lines, "\n"), "\n", "\n  ")
}

func (s draftStep) yaml() string {
	call := fmt.Sprintf("call: %s, with: %s", s.tool, value.YAML(s.with))
	if s.over == "" {
		return fmt.Sprintf("{id: %s, %s}", s.id, call)
	}
	return fmt.Sprintf(`{id: %s, for_each: {over: %s, as: %s, steps: [{id: one_%[1]s, %[4]s}], result: "${steps.one_%[1]s}"}}`, s.id, value.JSON(s.over), loopItem, call)
}

func (d *draft) modelStep() string {
	with, output := value.Object{}, value.Object{}
	if d.agent.With != nil {
		with["data"] = d.agent.With
	}
	for _, step := range d.steps[:d.judgeAt] {
		with[step.id] = "${steps." + step.id + "}"
	}
	for name, s := range d.judged {
		output[name] = value.Object(s)
	}
	model := value.Object{"prompt": string(d.agent.Goal) + " The data holds all that there is to know.", "with": with, "output": output, "use": string(d.agent.Use)}
	if d.agent.System != "" {
		model["system"] = string(d.agent.System)
	}
	return fmt.Sprintf("{id: %s, model: %s}", judgeID, value.YAML(model))
}

// prose lists the fields of the output that are sentences of the model step. No two models word those alike.
func (d *draft) prose() (fields []string) {
	for _, origin := range d.origins {
		field, ofOutput := strings.CutPrefix(origin.Of, "output.")
		if ofOutput && origin.Source == Judgement && len(d.agent.Output.Property(field).Enum()) == 0 && nearlyAll(d.samples, func(s *sample) bool { return isProse(s.answer[field]) }) {
			fields = append(fields, field)
		}
	}
	return fields
}

func isProse(v any) bool {
	text, _ := v.(string)
	return strings.Count(text, " ") >= 2
}
