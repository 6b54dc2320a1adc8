package books

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/protocol/message"
)

const monthLayout = "2006-01"

// firstOpenDay is null while no month is closed.
const firstOpenDay = "(select max(open_from) from closed_periods)"

// openFromOfEntry is the first day on which the entry i can be booked. Once an export has taken it, that stays as it was.
const openFromOfEntry = "case when i.export is null then " + firstOpenDay + " else i.open_from end"

func (b Books) openFrom(ctx context.Context) (field.Text, error) {
	return oneColumn[field.Text]("select "+firstOpenDay).first(ctx, b, nil)
}

// dayAfter returns the first day of the month after a period.
func dayAfter(period string) (field.Text, error) {
	first, err := time.Parse(monthLayout, period)
	if err != nil {
		return "", refused("%q is no month; write it like 2026-11", period)
	}
	return field.Text(first.AddDate(0, 1, 0).Format(time.DateOnly)), nil
}

// Closing names the month that is closed, with all before it.
type Closing struct {
	Period string     `json:"period"`
	Today  field.Text `json:"day" schema:"date"`
	Run    string     `json:"run,omitempty"`
}

// ClosingReview is what closing a month would do.
type ClosingReview struct {
	Closed   bool       `json:"closed"`
	OpenFrom field.Text `json:"open_from"`
	LastDay  field.Text `json:"last_day"`
	// Undecided has the invoices of that time which are still being checked.
	Undecided []Undecided `json:"undecided" schema:"whole"`
	Obstacles []Remark    `json:"obstacles"`
}

// Undecided is an invoice that is neither posted nor rejected.
type Undecided struct {
	Supplier field.Text   `json:"supplier"`
	Invoice  field.Text   `json:"invoice"`
	Date     field.Text   `json:"date"`
	Total    field.Number `json:"total"`
	Currency field.Text   `json:"currency"`
}

var (
	undecidedBefore = query[Undecided]{
		`select s.name, number, cast(issue_date as text), cast(total as text), currency from invoices join suppliers s on s.id = supplier
		where status = 'draft' and cast(issue_date as text) < $1
		union all select seller, number, cast(day as text), cast(total as text), currency from arrivals where state = 'received' and cast(day as text) < $1
		order by 3, 2`,
		func(u *Undecided) []any { return []any{&u.Supplier, &u.Invoice, &u.Date, &u.Total, &u.Currency} },
	}
	unexportedBefore = oneColumn[field.Text]("select issue_date from invoices where export is null and status = 'posted' and cast(issue_date as text) < $1 order by 1")
)

// ReviewClosing says what ClosePeriod would do.
func (b Books) ReviewClosing(ctx context.Context, c Closing) (ClosingReview, error) {
	next, err := dayAfter(c.Period)
	if err != nil {
		return ClosingReview{}, err
	}
	openFrom, err := b.openFrom(ctx)
	if err != nil {
		return ClosingReview{}, err
	}
	unexported, err := unexportedBefore.all(ctx, b, next)
	if err != nil {
		return ClosingReview{}, err
	}
	var obstacles []message.Message
	if c.Today < next {
		obstacles = append(obstacles, message.New("period_not_over", "The month is not over."))
	}
	if len(unexported) > 0 {
		obstacles = append(obstacles, message.New("period_not_exported", "Export its postings first, beginning with {period}. Waiting: {count}.",
			max(unexported[0], openFrom).Day().Format(monthLayout), len(unexported)))
	}
	undecided, err := undecidedBefore.all(ctx, b, next)
	lastDay := field.Text(next.Day().AddDate(0, 0, -1).Format(time.DateOnly))
	return ClosingReview{next <= openFrom, next, lastDay, undecided, Remarks(obstacles)}, err
}

// ClosePeriod is stale if something was posted for the month since its export. To close it again changes nothing.
func (b Books) ClosePeriod(ctx context.Context, c Closing) error {
	review, err := b.ReviewClosing(ctx, c)
	switch {
	case err != nil || review.Closed:
		return err
	case len(review.Obstacles) > 0:
		return stale("%s is not closed. %s", c.Period, review.Obstacles[0].Text)
	}
	return b.exec(ctx, "insert into closed_periods (period, open_from, run, day) values ($1, $2, $3, $4)", c.Period, review.OpenFrom, c.Run, c.Today)
}
