package check

import (
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Verdict is what should happen because of a finding.
type Verdict string

// The verdicts.
const (
	Post     Verdict = "post"     // The finding is only for the record.
	Mismatch Verdict = "mismatch" // The invoice differs from its order, and no rule explains why.
	Person   Verdict = "person"   // A person must decide.
	Wait     Verdict = "wait"     // Goods are still to come.
	Refuse   Verdict = "refuse"   // The invoice cannot be posted.
)

// Verdicts are in the order in which they override each other.
var Verdicts = []Verdict{Post, Mismatch, Person, Wait, Refuse}

// Finding is one thing that a check noticed.
type Finding struct {
	Check    string     `json:"check"`
	Verdict  Verdict    `json:"verdict"`
	Line     field.Text `json:"line"`
	Expected field.Text `json:"expected"`
	Actual   field.Text `json:"actual"`
	Text     string     `json:"text"`
	// Code and Params say what Text says, for programs. They are empty in a finding that release 1 has recorded.
	Code   message.Code   `json:"code"`
	Params message.Params `json:"params"`
	// Needs is the field that a person must fill in, if a yes is not enough.
	Needs string `json:"needs,omitempty"`
	// Accepted is set once a person has seen it and said yes.
	Accepted bool `json:"accepted,omitempty"`
}

func newFinding(check string, verdict Verdict, expected, actual field.Text, m message.Message) Finding {
	return Finding{Check: check, Verdict: verdict, Expected: expected, Actual: actual, Text: m.Text, Code: m.Code, Params: m.Params}
}

// A findingID leaves out the wording and the code, which differ between releases.
type findingID struct {
	check                  string
	verdict                Verdict
	line, expected, actual field.Text
}

func (f Finding) id() findingID { return findingID{f.Check, f.Verdict, f.Line, f.Expected, f.Actual} }
