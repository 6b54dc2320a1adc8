package engine

import (
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/service/reload"
)

// Catalog returns what the project offers, as its files have it now.
func (p *Project) Catalog() api.Catalog { return CatalogOf(p.Refresh()) }

// CatalogOf returns what one version of a project offers.
func CatalogOf(project *reload.Snapshot) api.Catalog {
	catalog := api.Catalog{Workflows: []api.CatalogItem{}, Tools: []api.CatalogItem{}, Faults: project.Faults}
	for _, name := range value.Keys(project.Workflows) {
		w := project.Workflows[name]
		catalog.Workflows = append(catalog.Workflows, api.CatalogItem{Name: name, Description: w.Description, Input: w.Input, OrdersFiles: w.OrderFilesBy != ""})
	}
	for _, name := range value.Keys(project.Tools) {
		t := project.Tools[name]
		catalog.Tools = append(catalog.Tools, api.CatalogItem{Name: name, Description: t.Description, Input: t.Input, Effect: t.Effect})
	}
	return catalog
}
