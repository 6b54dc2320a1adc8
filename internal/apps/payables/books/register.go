package books

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/language/value"
)

// State is how far an invoice has got.
type State string

// States lists those by which the register can be filtered.
var States = []State{"waiting", "posted", "exported", "in_file", "paid", "reversed", "rejected", "duplicate"}

const postedReversals = "from invoice_links l join invoices later on later.id = l.invoice where l.kind = 'reverses' and later.status = 'posted'"

// stateConditions say for each state which entries and which arrivals have it. One that is exported may be paid too.
var stateConditions = map[State][2]string{
	"":          {"true", "true"},
	"waiting":   {"status = 'draft'", "state = 'received'"},
	"posted":    {"status = 'posted' and coalesce(payment, 'open') = 'open'", "false"},
	"exported":  {"export is not null", "false"},
	"in_file":   {"payment = 'in_file'", "false"},
	"paid":      {"payment = 'paid'", "false"},
	"reversed":  {"id in (select l.target " + postedReversals + " union select l.invoice " + postedReversals + " and later.kind = 'reversal')", "false"},
	"rejected":  {"false", "state = 'rejected'"},
	"duplicate": {"false", "state = 'duplicate'"},
}

// Page is a part of a long list.
type Page struct {
	Limit  int `json:"limit,omitempty"`
	Offset int `json:"offset,omitempty"`
}

func (p Page) sql() string {
	const usual, most = 100, 10_000
	return fmt.Sprintf(" limit %d offset %d", min(max(cmp.Or(p.Limit, usual), 0), most), max(p.Offset, 0))
}

// RegisterFilter has what an invoice must fit. A text may be any part of its field, in any letter case.
type RegisterFilter struct {
	Supplier string       `json:"supplier,omitempty"`
	Number   string       `json:"number,omitempty"`
	Order    string       `json:"order,omitempty"`
	Amount   field.Number `json:"amount,omitempty" schema:"number"`
	DueFrom  string       `json:"due_from,omitempty" schema:"date"`
	DueUntil string       `json:"due_until,omitempty" schema:"date"`
	State    State        `json:"state,omitempty"`
	Page
}

// Registered is an invoice in the register. Entry is missing unless it has a draft or a posting.
type Registered struct {
	Run      string          `json:"run"`
	Entry    int             `json:"entry,omitempty"`
	Date     field.Text      `json:"date"`
	Supplier field.Text      `json:"supplier"`
	Number   field.Text      `json:"number"`
	Order    field.Text      `json:"order"`
	Total    field.Number    `json:"total"`
	Currency field.Text      `json:"currency"`
	Due      field.Text      `json:"due"`
	State    string          `json:"state"`
	Export   field.Text      `json:"export"`
	PaidOn   field.Text      `json:"paid_on"`
	File     activities.File `json:"file"`
	// MovedTo is the day on which it is booked, if its own month was closed.
	MovedTo field.Text `json:"moved_to"`
}

// A fileCell scans the handle of a file.
type fileCell struct{ *activities.File }

func (f fileCell) Scan(cell any) error { return value.Unmarshal(fmt.Appendf(nil, "%s", cell), f.File) }

func registeredCells(r *Registered) []any {
	return []any{&r.Run, &r.Entry, &r.Date, &r.Supplier, &r.Number, &r.Order, &r.Total, &r.Currency, &r.Due, &r.State, &r.Export, &r.PaidOn, fileCell{&r.File}, &r.MovedTo}
}

var (
	registeredEntries = query[Registered]{
		`select * from (select i.run, i.id, i.issue_date, s.name, i.number, i.named_order, i.total, i.currency, i.due,
			case when i.status = 'draft' then 'waiting'
				when i.kind = 'reversal' then 'reversal'
				when ` + reversedByUs("i.id") + ` then 'reversed'
				when i.payment in ('in_file', 'paid') then i.payment
				when exists (select 1 from invoice_links l join invoices later on later.id = l.invoice
					where l.target = i.id and l.kind = 'reverses' and later.status = 'posted') then 'reversed'
				when i.payment = 'settled' then 'settled'
				when i.export is not null then 'exported' else 'posted' end,
			i.export, (select p.paid_on from payment_items x join payments p on p.id = x.payment where x.invoice = i.id and x.live), i.file,
			case when i.status = 'posted' then ` + openFromOfEntry + ` end
		from invoices i join suppliers s on s.id = i.supplier where i.status <> 'released') as entries`, registeredCells,
	}
	registeredArrivals = query[Registered]{
		`select run, 0, day, coalesce(s.name, seller), number, named_order, total, currency, null,
			case when state = 'received' then 'waiting' else state end, null, null, file, null
		from arrivals left join suppliers s on s.id = supplier`, registeredCells,
	}
)

// Register lists invoices in every state, the newest first.
func (b Books) Register(ctx context.Context, filter RegisterFilter) ([]Registered, error) {
	ofEntries, ofArrivals, parameters, err := b.conditionsOf(ctx, filter)
	if err != nil {
		return nil, err
	}
	found := query[string]{
		`select issue_date as day, run from invoices where status <> 'released' and ` + ofEntries + `
		union all select day, run from arrivals where ` + ofArrivals + ` order by day desc, run desc` + filter.sql(),
		func(run *string) []any { return []any{new(field.Text), run} },
	}
	runs, err := found.all(ctx, b, parameters...)
	if err != nil {
		return nil, err
	}
	arrived, err := registeredArrivals.withAny(ctx, b, "run", runs)
	if err != nil {
		return nil, err
	}
	entered, err := registeredEntries.withAny(ctx, b, "run", runs)
	for at, entry := range entered {
		if entry.MovedTo <= entry.Date {
			entered[at].MovedTo = ""
		}
	}
	byRun := indexBy(append(arrived, entered...), func(r Registered) string { return r.Run })
	return each(runs, func(run string) Registered { return byRun[run] }), err
}

var wildcards = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

func (b Books) conditionsOf(ctx context.Context, filter RegisterFilter) (ofEntries, ofArrivals string, parameters []any, _ error) {
	ofEntries, ofArrivals = stateConditions[filter.State][0], stateConditions[filter.State][1]
	and := func(given, forEntries, forArrivals string, parameter any) {
		if given != "" {
			parameters = append(parameters, parameter)
			filled := strings.NewReplacer("?", fmt.Sprint("$", len(parameters)))
			ofEntries, ofArrivals = ofEntries+" and "+filled.Replace(forEntries), ofArrivals+" and "+filled.Replace(forArrivals)
		}
	}
	has := func(column string) string { return "lower(" + column + `) like lower(?) escape '\'` }
	part := func(text string) string { return "%" + wildcards.Replace(text) + "%" }

	suppliers, err := b.suppliersLike(ctx, filter.Supplier)
	if err != nil {
		return "", "", nil, err
	}
	and(filter.Supplier, suppliers, "("+suppliers+" or "+has("seller")+")", part(filter.Supplier))
	and(filter.Number, has("number"), has("number"), part(filter.Number))
	and(filter.Order, "("+has("named_order")+" or id in (select invoice from further_orders where "+has("named_order")+"))", has("named_order"), part(filter.Order))
	const sameAmount = "abs(cast(total as double precision)) = ?"
	and(string(filter.Amount), sameAmount, sameAmount, filter.Amount.Decimal().Abs().InexactFloat64())
	and(filter.DueFrom, "due >= ?", "false", filter.DueFrom)
	and(filter.DueUntil, "due <= ?", "false", filter.DueUntil)
	return ofEntries, ofArrivals, parameters, nil
}

// suppliersLike returns a condition on the column supplier. Names are compared in Go, since SQLite knows the letter case of ASCII alone.
func (b Books) suppliersLike(ctx context.Context, words string) (string, error) {
	if words == "" {
		return "true", nil
	}
	found, err := b.Suppliers(ctx, Search{words})
	if len(found) == 0 {
		return "false", err
	}
	return "supplier in (" + strings.Join(each(found, func(s Listed) string { return "'" + strings.ReplaceAll(s.ID, "'", "''") + "'" }), ", ") + ")", nil
}
