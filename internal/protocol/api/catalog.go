package api

import (
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Catalog is what a project offers.
type Catalog struct {
	Workflows []CatalogItem `json:"workflows"`
	Tools     []CatalogItem `json:"tools"`
	// Faults are those of an edit, which is not in use because of them.
	Faults string `json:"faults,omitempty"`
}

// CatalogItem is a workflow or a tool.
type CatalogItem struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitempty"`
	Effect      plan.Effect   `json:"effect,omitempty"`
	Input       schema.Schema `json:"input"`
	// OrdersFiles is set for a workflow whose files have ranks.
	OrdersFiles bool `json:"orders_files,omitempty"`
	// StartRoles are the only roles that may start a workflow, if it names any.
	StartRoles []string `json:"start_roles,omitempty"`
}

// Find returns the item with the name, or says which there are.
func Find(items []CatalogItem, what, name string) (CatalogItem, error) {
	var names []string
	for _, item := range items {
		if item.Name == name {
			return item, nil
		}
		names = append(names, item.Name)
	}
	return CatalogItem{}, wire.Fail(wire.NotFound, "unknown_name", "there is no {what} {name:q}; the project has {choices}", what, name, value.Choices(names))
}
