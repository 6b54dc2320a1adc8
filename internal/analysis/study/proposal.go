package study

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// yaml writes the draft as the key shortcut of its agent.
func (d *draft) yaml() string {
	var steps []string
	for i, step := range d.steps {
		if len(d.judged) > 0 && i == d.judgeAt {
			steps = append(steps, d.modelStep())
		}
		steps = append(steps, step.yaml())
	}
	if len(d.judged) > 0 && d.judgeAt == len(d.steps) {
		steps = append(steps, d.modelStep())
	}

	lines := []string{"shortcut:", "mode: " + string(plan.Shadow)}
	if len(steps) > 0 {
		lines = append(lines, "steps:\n    - "+strings.Join(steps, "\n    - "))
	}
	if len(d.when) > 0 {
		lines = append(lines, "when: '"+strings.ReplaceAll(strings.Join(d.when, " && "), "'", "''")+"'")
	}
	lines = append(lines, "result: "+value.YAML(d.result))
	if prose := d.prose(); len(prose) > 0 {
		lines = append(lines, "ignore: "+value.YAML(prose))
	}
	return strings.Join(lines, "\n  ")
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
func (d *draft) prose() (fields []any) {
	for _, origin := range d.origins {
		field, ofOutput := strings.CutPrefix(origin.Of, "output.")
		if ofOutput && origin.Source == Judgement && len(d.agent.Output.Property(field).Enum()) == 0 && nearlyAll(d.samples, func(s *sample) bool {
			text, _ := s.answer[field].(string)
			return strings.Count(text, " ") >= 2
		}) {
			fields = append(fields, field)
		}
	}
	return fields
}

// Splice returns the text of an agent's file with a shortcut put in. It fails for an agent that is written in braces.
func Splice(file string, at plan.Place, shortcut string) (string, error) {
	lines := strings.SplitAfter(file, "\n")
	indent := strings.Repeat(" ", at.Column-1)
	if at.Line > len(lines) || !strings.HasPrefix(lines[at.Line-1], indent) {
		return "", errors.New("its agent is written in braces; write that with a key on each line")
	}
	return strings.Join(slices.Insert(lines, at.Line-1, indent+strings.ReplaceAll(shortcut, "\n", "\n"+indent)+"\n"), ""), nil
}
