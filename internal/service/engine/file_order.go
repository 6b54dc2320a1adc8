package engine

import (
	"cmp"
	"context"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/service/people"
)

// Rank says when a run starts among those for files that were given together: the lowest first.
// It is 0 if the workflow orders no files. It is also 0 if the tool fails, since the run will then tell what is wrong.
func (p *Project) Rank(ctx context.Context, by people.Person, workflow string, input value.Object) (int, error) {
	reader := newReader(p.records, p, by)
	if err := cmp.Or(reader.MayStart(workflow), reader.reachFilesIn(ctx, input)); err != nil {
		return 0, err
	}
	project := p.Refresh()
	if _, err := api.Find(CatalogOf(project).Workflows, "workflow", workflow); err != nil {
		return 0, err
	}
	definition := project.Workflows[workflow]
	tool := project.Tools[definition.OrderFilesBy]
	if tool == nil {
		return 0, nil
	}
	input, err := definition.Input.FitObject(input)
	var result any
	if err == nil {
		args := value.Object{}
		for _, name := range tool.Input.Names() {
			if given, has := input[name]; has {
				args[name] = given
			}
		}
		result, err = p.activities.Try(ctx, tool.Name, args)
	}
	var rank int
	if err == nil {
		err = value.Convert(result, &rank)
	}
	if err != nil {
		p.log.WarnContext(ctx, "a file could not be ranked", "workflow", workflow, "error", err)
	}
	return rank, ctx.Err()
}
