package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A path says where in a run something is, as in all[3].check.on_error.tell. These are
// the parts of paths that name no step.
const (
	OnError      = "on_error"
	ShortcutPath = "shortcut"
	// ResultPath is the making of a workflow's result.
	ResultPath = "(result)"
	// AgentSuffix follows the path of a step, for the turn that its agent is in.
	AgentSuffix = "#agent"
)

// Join returns the path of something named inside another.
func Join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// Index returns the path of an item or a round of a loop.
func Index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

// Stretch returns the path of the items of a for_each that one child execution does.
func Stretch(path string, first, count int) string {
	return fmt.Sprintf("%s#%d+%d", path, first, count)
}

const separators = ".[#"

// Within reports whether a path is outer, or lies inside it.
func Within(path, outer string) bool {
	rest, inside := strings.CutPrefix(path, outer)
	return inside && (outer == "" || rest == "" || strings.Contains(separators, rest[:1]))
}

// Parent returns the path that a path lies directly inside. That of a workflow's own steps is empty.
func Parent(path string) string { return path[:max(strings.LastIndexAny(path, separators), 0)] }

var loopIndexes = regexp.MustCompile(`\[\d+]`)

// WithoutIndexes returns the path that all rounds of a step's loops share.
func WithoutIndexes(path string) string {
	if !strings.Contains(path, "[") {
		return path
	}
	return loopIndexes.ReplaceAllString(path, "")
}

// ItemOf returns the item of a loop that a path lies in, or the first of the stretch that it names.
func ItemOf(path, loop string) (index int, inside bool) {
	rest, inside := strings.CutPrefix(path, loop)
	end := strings.IndexAny(rest, "]+")
	if !inside || end < 1 || rest[0] != '[' && rest[0] != '#' {
		return 0, false
	}
	index, err := strconv.Atoi(rest[1:end])
	return index, err == nil
}

// StepAt returns the step that a path in a run of the workflow names today, or nil.
func (p *Project) StepAt(workflow, path string) (found *Step) {
	steps := cmp.Or(p.Workflows[workflow], &Workflow{}).Steps
	path, _, _ = strings.Cut(WithoutIndexes(path), "#")
	for name := range strings.SplitSeq(path, ".") {
		i := slices.IndexFunc(steps, func(step *Step) bool { return step.ID == name })
		if i < 0 { // It names a branch.
			found = nil
			continue
		}
		found, steps = steps[i], nil
		for _, block := range found.Blocks() {
			steps = append(steps, block.Steps...)
		}
		if found.Workflow != nil {
			steps = append(steps, p.Workflows[found.Workflow.Name].Steps...)
		}
	}
	return found
}
