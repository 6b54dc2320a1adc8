package books

import (
	"context"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/bank"
	"github.com/bridle/bridle/internal/apps/payables/field"
)

// BankLine is a line of a statement that the books have.
type BankLine struct {
	bank.Line
	// State is open until the line has been matched exactly, or assigned by a person.
	State string     `json:"state"`
	Note  field.Text `json:"note"`
	// Run has imported it, and Assigner has assigned it.
	Run      string     `json:"run"`
	Assigner field.Text `json:"assigned_in"`
	// Settles has our invoices that it has paid in full. It is missing in a list.
	Settles []string `json:"settles,omitempty"`
}

const lineOpen, lineMatched = "open", "matched"

var bankLines = query[BankLine]{
	"select id, account, day, amount, currency, name, iban, purpose, reference, batch, returned, state, note, run, assigner from bank_lines",
	func(l *BankLine) []any {
		return []any{&l.ID, &l.Account, &l.Day, &l.Amount, &l.Currency, &l.Name, &l.IBAN, &l.Purpose, &l.Reference, &l.Batch, &l.Returned, &l.State, &l.Note, &l.Run, &l.Assigner}
	},
}

var settledItems = oneColumn[string]("select item from item_payments where bank_line = $1 and live and not part order by item")

// OfBankLine names a line.
type OfBankLine struct {
	Line string `json:"line"`
}

// BankLine finds a line.
func (b Books) BankLine(ctx context.Context, of OfBankLine) (BankLine, error) {
	l, err := bankLines.where("id = $1").first(ctx, b, notFound("the books have no bank line %q", of.Line), of.Line)
	if err == nil {
		l.Settles, err = settledItems.all(ctx, b, l.ID)
	}
	return l, err
}

// OpenBankLines lists the lines that nobody has assigned, the oldest first.
func (b Books) OpenBankLines(ctx context.Context, _ struct{}) ([]BankLine, error) {
	return bankLines.where("state = 'open' order by day, id").all(ctx, b)
}

// NewStatement has the lines of a file.
type NewStatement struct {
	Run      string      `json:"run"`
	Lines    []bank.Line `json:"lines"`
	Currency field.Text  `json:"currency" doc:"Of our own invoices."`
}

// ImportedStatement is the same if a run sends its statement twice.
type ImportedStatement struct {
	// Known counts the lines that another run has imported, and Matched those of this one that have matched exactly.
	Known   int `json:"known"`
	Matched int `json:"matched"`
	// Open has the ids of those that nobody has assigned, whichever run has imported them.
	Open    []string `json:"open"`
	Settles []string `json:"settles"`
	// Returned has the lines of this run that have taken a payment back.
	Returned []bank.Line `json:"returned"`
}

// ImportStatement keeps each line once, and books those that match exactly.
func (b Books) ImportStatement(ctx context.Context, s NewStatement) (ImportedStatement, error) {
	result := ImportedStatement{Open: []string{}, Settles: []string{}, Returned: []bank.Line{}}
	m, err := b.newMatcher(ctx, s)
	if err != nil {
		return result, err
	}
	// A return must meet the payment that it takes back, also where a bank lists the newest first.
	lines := slices.Clone(s.Lines)
	slices.SortStableFunc(lines, func(a, b bank.Line) int { return min(len(a.Returned), 1) - min(len(b.Returned), 1) })
	for _, line := range lines {
		if err := m.take(ctx, line); err != nil {
			return result, err
		}
		stored, err := b.BankLine(ctx, OfBankLine{line.ID})
		if err != nil {
			return result, err
		}
		if stored.State == lineOpen {
			result.Open = append(result.Open, line.ID)
		}
		switch {
		case stored.Run != s.Run:
			result.Known++
		case stored.State == lineMatched:
			result.Matched, result.Settles = result.Matched+1, append(result.Settles, stored.Settles...)
			if stored.Returned != "" {
				result.Returned = append(result.Returned, stored.Line)
			}
		}
	}
	return result, nil
}

var insertBankLine = oneColumn[string](
	`insert into bank_lines (id, run, account, day, amount, currency, name, iban, purpose, reference, batch, returned, state)
	values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, 'open') on conflict (id) do nothing returning id`,
)

// take leaves a line alone that the books have.
func (m *matcher) take(ctx context.Context, l bank.Line) error {
	added, err := insertBankLine.all(ctx, m.Books, l.ID, m.run, l.Account, l.Day, l.Amount, l.Currency, l.Name, l.IBAN, l.Purpose, l.Reference, l.Batch, l.Returned)
	if err != nil || len(added) == 0 {
		return err
	}
	matched, err := m.match(ctx, l)
	if err != nil || !matched {
		return err
	}
	return m.exec(ctx, "update bank_lines set state = 'matched' where id = $1", l.ID)
}

// An itemPayment is what a customer has paid on one of our invoices.
type itemPayment struct {
	line, item string
	amount     field.Number
	// part is set if the rest stays open.
	part bool
	// live is unset once the money has gone back.
	live bool
}

var itemPayments = query[itemPayment]{
	"select bank_line, item, amount, part, live from item_payments",
	func(p *itemPayment) []any { return []any{&p.line, &p.item, &p.amount, &p.part, &p.live} },
}

func (b Books) receive(ctx context.Context, item OpenItem, p itemPayment) error {
	if err := b.exec(ctx, "insert into item_payments (bank_line, item, amount, part) values ($1, $2, $3, $4)", p.line, p.item, p.amount, p.part); err != nil {
		return err
	}
	if p.part {
		return b.exec(ctx, "update open_items set amount = $2 where number = $1", item.Number, cents(item.Amount.Decimal().Sub(p.amount.Decimal())))
	}
	return b.exec(ctx, "update open_items set paid = true where number = $1", item.Number)
}

// giveBack undoes receive.
func (b Books) giveBack(ctx context.Context, p itemPayment) error {
	item, err := b.OpenItem(ctx, OfItem{p.item})
	if err != nil {
		return err
	}
	if err := b.exec(ctx, "update item_payments set live = false where bank_line = $1 and item = $2", p.line, p.item); err != nil {
		return err
	}
	others, err := itemPayments.where("item = $1 and bank_line <> $2").all(ctx, b, p.item, p.line)
	if err != nil {
		return err
	}
	// An item keeps the amount that its last payment has closed, until a part that goes back opens it anew.
	partWentBack := slices.ContainsFunc(others, func(other itemPayment) bool { return other.part && !other.live })
	closedByOther := slices.ContainsFunc(others, func(other itemPayment) bool { return !other.part && other.live })
	amount := item.Amount
	switch reopened := partWentBack && (!item.Paid || closedByOther); {
	case !p.part && !reopened:
	case item.Paid: // The rest has come since.
		amount = p.amount
	default:
		amount = cents(amount.Decimal().Add(p.amount.Decimal()))
	}
	return b.exec(ctx, "update open_items set paid = false, amount = $2 where number = $1", item.Number, amount)
}
