package wire

import (
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// A Wish names a write together with what is needed to find it under another key. Without a Rule, only RowID counts.
type Wish struct {
	RowID
	Sender
	Rule *KeyRule     `json:"rule,omitempty"`
	Run  string       `json:"run,omitempty"`
	Args value.Object `json:"args,omitempty"`
}

// KeyRule is all that a tool's keys depend on, but for the arguments' values.
type KeyRule struct {
	// Key is empty for a tool without a business key.
	Key       expr.Text     `json:"key,omitempty"`
	Arguments []string      `json:"arguments,omitempty"`
	Vars      value.Object  `json:"vars,omitempty"`
	Calendar  expr.Calendar `json:"calendar,omitzero"`
}

// KeyRule leaves out the vars and the calendar that the key cannot depend on, so that editing those makes no new rule.
func (r Request) KeyRule() *KeyRule {
	key := r.Tool.Key
	rule := &KeyRule{Key: key, Arguments: r.Tool.Input.Names()}
	rule.Vars, _ = expr.Prune(value.Object{"vars": r.Vars}, key.Reads())["vars"].(value.Object)
	if strings.Contains(string(key), "(") { // it calls a function
		rule.Calendar = r.Calendar
	}
	return rule
}

// ID is the same for equal rules.
func (r KeyRule) ID() string { return value.Hash(r)[:16] }

// KeyOf derives a business key.
func (r KeyRule) KeyOf(args value.Object) (string, error) {
	return r.Key.Eval(Request{Args: value.Canonical(args).(value.Object), Vars: r.Vars, Calendar: r.Calendar}.Env())
}
