package wire

import "github.com/bridle/bridle/internal/language/value"

// About is what a run is about, as far as its steps have found out.
type About struct {
	Title  string            `json:"title,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
}

// OutcomeOf returns the field of a result by which runs are told apart, if it is a word or two.
func OutcomeOf(result any) string {
	const longest = 60
	fields, _ := result.(value.Object)
	if outcome, _ := fields["outcome"].(string); len(outcome) <= longest {
		return outcome
	}
	return ""
}

// BestBy is a date that is worth meeting.
type BestBy struct {
	Date string `json:"date"`
	For  string `json:"for"`
}

// Miss is a rule of verify that does not hold.
type Miss struct {
	Field string `json:"field,omitempty"`
	Text  string `json:"text"`
}

// Source is a read that an agent had, with the arguments that its step fixes.
type Source struct {
	Tool string       `json:"tool"`
	Args value.Object `json:"args,omitempty"`
}
