package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/service/veil"
)

// Catalog returns what the project offers the person, as its files have it now.
func (r *Reader) Catalog() api.Catalog {
	project := r.project.Refresh()
	now := newReader(r.records, r.project, r.person) // an edit may have just hidden a workflow
	catalog := CatalogOf(project)
	catalog.Workflows = slices.DeleteFunc(catalog.Workflows, func(w api.CatalogItem) bool { return !now.sees(w.Name) })
	catalog.Faults = now.Faults()
	return catalog
}

// Faults returns those of the project's last edit. They may quote any workflow, so not everyone is told which they are.
func (r *Reader) Faults() string {
	faults := r.project.Current().Faults
	if faults != "" && len(r.hidden) > 0 {
		return "`starter check` lists them."
	}
	return faults
}

// Starts reports whether the person can start a workflow of their catalog.
func (r *Reader) Starts(workflow api.CatalogItem) bool {
	return r.person.Can(people.StartRuns) == nil && (workflow.StartRoles == nil || !r.lacks(workflow.StartRoles))
}

// MayStart returns nil, or why the person cannot start a workflow.
func (r *Reader) MayStart(workflow string) error {
	if err := r.person.Can(people.StartRuns); err != nil {
		return err
	}
	item, err := api.Find(r.Catalog().Workflows, "workflow", workflow)
	if err == nil && !r.Starts(item) {
		return wire.Fail(wire.Denied, "start_for_other_role", "workflow {workflow} is started by the role {roles}, which {person} does not hold",
			workflow, value.Choices(item.StartRoles), r.person.Name)
	}
	return err
}

// Call tries a read tool.
func (r *Reader) Call(ctx context.Context, tool string, args value.Object) (any, error) {
	if err := r.person.Can(people.TryTools); err != nil {
		return nil, err
	}
	if _, err := api.Find(r.Catalog().Tools, "tool", tool); err != nil {
		return nil, err
	}
	return r.Read(ctx, tool, args)
}

// Read uses a read tool, as for a page that the project has declared. It takes no value for a field that is hidden
// from the person, since what it finds would confirm a guess.
func (r *Reader) Read(ctx context.Context, tool string, args value.Object) (any, error) {
	definition := cmp.Or(r.project.Current().Tools[tool], &plan.Tool{})
	kept := r.fieldsKept(definition.Returns.Marks())
	if slices.ContainsFunc(kept, func(field string) bool { return args[field] != nil }) || !r.seesAll() && isVeiled(args) {
		return nil, wire.Fail(wire.Denied, "read_by_hidden_value", "that would look something up by a value that is hidden from you")
	}
	if err := r.reachFilesIn(ctx, args); err != nil {
		return nil, err
	}
	result, err := r.project.activities.Try(ctx, tool, args)
	if kept == nil {
		return result, err
	}
	if failure, ok := errors.AsType[*wire.Failure](err); ok { // it may quote the result
		return nil, wire.Fail(failure.Kind, "failure_hidden", "{tool} has failed ({kind}); why is shown only to those who may see all of its result", tool, failure.Kind)
	}
	v := veil.New(kept)
	v.Learn(result)
	return veil.Over(v, result), err
}

// CatalogOf returns what one version of a project offers.
func CatalogOf(project *reload.Snapshot) api.Catalog {
	catalog := api.Catalog{Workflows: []api.CatalogItem{}, Tools: []api.CatalogItem{}, Faults: project.Faults}
	for _, name := range value.Keys(project.Workflows) {
		w := project.Workflows[name]
		item := api.CatalogItem{Name: name, Description: w.Description, Input: w.Input, OrdersFiles: w.OrderFilesBy != ""}
		if w.Roles != nil {
			item.StartRoles = w.Roles.Start
		}
		catalog.Workflows = append(catalog.Workflows, item)
	}
	for _, name := range value.Keys(project.Tools) {
		t := project.Tools[name]
		catalog.Tools = append(catalog.Tools, api.CatalogItem{Name: name, Description: t.Description, Input: t.Input, Effect: t.Effect})
	}
	return catalog
}
