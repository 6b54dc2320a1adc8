package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

type viewPage struct {
	Filters input
	Table   shown
	CSV     string
	Problem problem
	paging
}

// Views lists the views that the visitor can open.
func (v *visit) Views() (views []choice) {
	for _, name := range value.Keys(v.project.Views) {
		if view := v.project.Views[name]; v.opens(view) {
			views = append(views, choice{name, v.Text(view.Title)})
		}
	}
	return views
}

func (v *visit) opens(view *plan.View) bool {
	return view != nil && (len(view.Roles) == 0 || slices.ContainsFunc(view.Roles, v.User.Decider().Holds))
}

func (v *visit) view() error {
	view := v.project.Views[v.id()]
	if !v.opens(view) {
		return noSuchPage()
	}
	d, query := display{Locale: v.Locale, order: order{view.Filters}}, v.r.URL.Query()
	filters := value.Object{}
	for _, name := range view.Filters {
		filters[name] = value.Object(v.project.Tools[view.Call].Input.Property(name))
	}
	page := viewPage{Filters: d.form("f", "", schema.Object(filters), nil, true)}
	typed, err := d.fill(&page.Filters, query)
	wanted, _ := typed.(value.Object)
	if err == nil && query.Has("csv") {
		err = v.viewAsCSV(view, wanted)
		if err == nil {
			return nil
		}
	}
	var rows []any
	if err == nil {
		rows, err = v.rowsOf(view, wanted, v.offset(), perPage+1)
	}
	if err == nil {
		page.Table, err = v.tableOf(view, rows[:min(len(rows), perPage)])
	}
	status := http.StatusOK
	if err != nil {
		status, _ = v.explain(err)
		page.Problem = v.explainRead(err)
	}
	query.Del("offset")
	query.Set("csv", "")
	page.CSV, page.paging = "?"+query.Encode(), v.paging(len(rows) > perPage)
	return v.render(status, "view", v.Text(view.Title), page)
}

func (v *visit) rowsOf(view *plan.View, filters value.Object, offset, limit int) ([]any, error) {
	args, err := expr.RenderObject(view.With, v.env())
	if err != nil {
		return nil, failedExpression(err)
	}
	args = value.Merge(args, filters)
	if view.IsPagedBy(v.project.Tools[view.Call]) {
		args["offset"], args["limit"], offset = value.Whole(offset), value.Whole(limit), 0
	}
	result, err := v.lookUp(view.Call, args)
	rows, isList := result.([]any)
	if err == nil && !isList {
		err = wire.Fail(wire.Invalid, "not_a_list", "{expression} gives {value}, not a list", view.Call, value.Shorten(value.JSON(result), 100))
	}
	return rows[min(offset, len(rows)):min(offset+limit, len(rows))], err
}

func failedExpression(err error) error {
	if err == nil {
		return nil
	}
	return wire.Fail(wire.Invalid, "expression_failed", "{cause}", err)
}

func (v *visit) tableOf(view *plan.View, rows []any) (table shown, _ error) {
	for _, column := range view.Columns {
		table.Columns = append(table.Columns, v.Text(column.Title))
	}
	if len(view.Actions) > 0 {
		table.Columns = append(table.Columns, v.Say("Actions"))
	}
	for _, row := range rows {
		cells, err := v.cellsOf(view, v.env().With("row", row))
		if err != nil {
			return shown{}, failedExpression(err)
		}
		table.Rows = append(table.Rows, cells)
	}
	return table, nil
}

func (v *visit) cellsOf(view *plan.View, env expr.Env) (cells []shown, _ error) {
	for _, column := range view.Columns {
		cell, err := v.cellOf(column, env)
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
	}
	if len(view.Actions) == 0 {
		return cells, nil
	}
	var actions shown
	for _, action := range view.Actions {
		if v.records.MayStart(action.Workflow) != nil {
			continue
		}
		offered, err := cmp.Or(action.If, "true").Holds(env)
		if err != nil {
			return nil, err
		} else if !offered {
			continue
		}
		with, err := expr.RenderObject(action.With, env)
		if err != nil {
			return nil, err
		}
		link := "/start/" + url.PathEscape(action.Workflow) + "?" + url.Values{"with": {value.JSON(with)}}.Encode()
		actions.Items = append(actions.Items, shown{Text: v.Text(action.Title), Link: link})
	}
	return append(cells, actions), nil
}

func (v *visit) cellOf(column *plan.Column, env expr.Env) (shown, error) {
	content, err := expr.Render(contentOf(column), env)
	if column.Run != "" {
		return v.standingOf(value.Text(content)), err
	}
	cell := display{Locale: v.Locale}.showField(fieldOf(column), content)
	// A row may lack what its link needs.
	cell.Link, _ = column.Link.EvalEscaped(env, func(text string) (string, error) { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20"), nil })
	return cell, err
}

func contentOf(column *plan.Column) expr.Template {
	if column.Run != "" {
		return string(column.Run)
	}
	return column.Value
}

// standingOf is empty for a run that the visitor does not see.
func (v *visit) standingOf(id string) shown {
	run, err := v.records.Run(v.r.Context(), id)
	if err != nil {
		return shown{Text: "–"}
	}
	cell := shown{Text: v.Standing(run).Label, Link: "/runs/" + url.PathEscape(id)}
	var awaited []string
	for _, task := range run.Tasks {
		if task.ForwardedTo != "" {
			task.Roles, task.People = nil, []string{task.ForwardedTo}
		}
		awaited = append(awaited, task.People...)
		for _, role := range task.Roles {
			awaited = append(awaited, v.Name(role))
		}
	}
	if len(awaited) > 0 {
		cell.Text = v.Say("Waits for {people}", strings.Join(slices.Compact(slices.Sorted(slices.Values(awaited))), ", "))
	} else if len(run.Waits) > 0 {
		cell.Text = v.Waiting(run.Waits[0])
	}
	return cell
}

var plainField = regexp.MustCompile(`^\$\{row\.(\w+)\}$`)

// fieldOf names the field that a column shows, by which its values are translated.
func fieldOf(column *plan.Column) string {
	if parts := plainField.FindStringSubmatch(value.Text(column.Value)); parts != nil {
		return parts[1]
	}
	return column.Title
}
