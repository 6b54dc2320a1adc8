package wire

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// Catalog is what a project offers.
type Catalog struct {
	Workflows []Offering `json:"workflows"`
	Tools     []Offering `json:"tools"`
	// Faults are those of an edit, which is not in use because of them.
	Faults string `json:"faults,omitempty"`
}

// Offering is a workflow or a tool.
type Offering struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitempty"`
	Effect      plan.Effect   `json:"effect,omitempty"`
	Input       schema.Schema `json:"input"`
}

// Find returns the offering with the name, or says which there are.
func Find(offerings []Offering, what, name string) (Offering, error) {
	var names []string
	for _, offering := range offerings {
		if offering.Name == name {
			return offering, nil
		}
		names = append(names, offering.Name)
	}
	return Offering{}, Failf(NotFound, "there is no %s %q; the project has %s", what, name, value.Choices(names))
}

// Order asks for a run.
type Order struct {
	Workflow string       `json:"workflow"`
	Input    value.Object `json:"input,omitempty"`
	ID       string       `json:"id,omitempty"`
}
