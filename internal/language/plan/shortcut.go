package plan

import (
	"encoding/json"
	"strconv"

	"github.com/bridle/bridle/internal/language/expr"
)

// Shortcut does the usual cases of an agent, a model step or a question in fixed steps.
type Shortcut struct {
	Mode Mode `json:"mode" syntax:"required" enum:"shadow,live" doc:"A shadow only reads, and is compared with the step's answer. A live one answers in its place."`
	ShortcutBranch
	Branches []*ShortcutBranch `json:"branches,omitempty" doc:"In place of result: several cases. After the steps above, the first whose when holds is taken."`
	Sample   json.Number       `json:"sample,omitempty" doc:"The share of runs, from 0 to 1, in which a live one is a shadow. A branch that disagrees there stands down."`
}

// ShortcutBranch is one usual case.
type ShortcutBranch struct {
	Block
	When   expr.Expr `json:"when,omitempty" doc:"CEL: is this the usual case? It sees the steps up to the first write."`
	Ignore []string  `json:"ignore,omitempty" doc:"Fields of the output, such as prose, in which a shadow may differ."`

	// Deciding counts the steps up to the last that When reads, and Reading those before the first write.
	Deciding int `json:"deciding,omitempty" syntax:"-"`
	Reading  int `json:"reading,omitempty" syntax:"-"`
}

// Mode says whether a shortcut acts.
type Mode string

// The modes.
const (
	Shadow Mode = "shadow"
	Live   Mode = "live"
)

// Shortcut returns that of the step's agent, model or question, or nil.
func (s *Step) Shortcut() *Shortcut {
	if spec := s.AsAgent(); spec != nil {
		return spec.Shortcut
	}
	return nil
}

// BranchPath is what the branch with an index adds to the path of its shortcut.
func BranchPath(i int) string { return strconv.Itoa(i + 1) }

func (s *Shortcut) blocks() []inner {
	all := []inner{{ShortcutPath, &s.Block}}
	for i, branch := range s.Branches {
		all = append(all, inner{Join(ShortcutPath, BranchPath(i)), &branch.Block})
	}
	return all
}
