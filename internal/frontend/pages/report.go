package pages

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/protocol/api"
)

// periods are the numbers of days that the report can cover. The first is the default.
var periods = []string{"30", "7", "90", "365"}

type reportPage struct {
	Sheets    []reportSheet
	Workflows []api.CatalogItem
	Periods   []string
}

type reportSheet struct {
	study.WorkflowReport
	Chart  chart
	Advice []study.Advice
}

// A chart has a column for each day. It is SVG, since the content security policy allows no inline style.
type chart struct {
	Columns     []study.Day
	Highest     int
	First, Last string
}

func (v *visit) report() error {
	ctx, workflow := v.r.Context(), v.Query("workflow")
	days, _ := strconv.Atoi(periods[max(slices.Index(periods, v.Query("days")), 0)])
	now := time.Now().In(v.zone)
	since := time.Date(now.Year(), now.Month(), now.Day()+1-days, 0, 0, 0, 0, v.zone)
	reports, err := v.records.Report(ctx, workflow, since)
	if err != nil {
		return err
	}
	page := reportPage{Workflows: v.workflowChoices(), Periods: periods}
	for _, report := range reports {
		page.Sheets = append(page.Sheets, reportSheet{WorkflowReport: report, Chart: chartOf(report.Days, since, days)})
	}
	if workflow != "" && len(reports) > 0 {
		page.Sheets[0].Advice, err = v.records.Advise(ctx, workflow, since)
		if err != nil {
			return err
		}
	}
	return v.render(http.StatusOK, "report", v.Say("Report"), page)
}

// Cost says what was spent, and never passes off a call without a price as free.
func (v *visit) Cost(s study.Spending) string {
	switch {
	case s.Unpriced == 0:
		return v.Number(s.Priced())
	case s.Priced() == "":
		return v.Say("unknown")
	default:
		return v.Say("over {cost}", v.Number(s.Priced()))
	}
}

// Share writes a count as a part of the times.
func (v *visit) Share(f study.Figures, count int) string {
	return v.Say("{number}%", fmt.Sprintf("%.0f", f.Percent(count)))
}

// Split says how the times have ended.
func (v *visit) Split(f study.Figures) string {
	return v.Say("{untouched} untouched, {model} with a model, {person} with a person, {failed} failed, {cancelled} cancelled",
		f.Untouched, f.WithModel, f.WithPerson, f.Failed, f.Cancelled)
}

func chartOf(busy []study.Day, since time.Time, days int) chart {
	c := chart{Highest: 1}
	for i := range days {
		day := study.Day{Date: since.AddDate(0, 0, i).Format(time.DateOnly)}
		if found := slices.IndexFunc(busy, func(d study.Day) bool { return d.Date == day.Date }); found >= 0 {
			day = busy[found]
		}
		c.Columns, c.Highest = append(c.Columns, day), max(c.Highest, day.Times)
	}
	c.First, c.Last = c.Columns[0].Date, c.Columns[days-1].Date
	return c
}
