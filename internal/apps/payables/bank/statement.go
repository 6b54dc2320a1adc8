// Package bank reads statements in the format camt.053.
package bank

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Line is one payment that the bank has booked.
type Line struct {
	// ID is the same in each statement that has the line.
	ID      string     `json:"id"`
	Account string     `json:"account"`
	Day     field.Text `json:"day"`
	// Amount is negative for money that leaves.
	Amount   field.Number `json:"amount"`
	Currency field.Text   `json:"currency"`
	// Name and IBAN are the other side's.
	Name    field.Text `json:"name"`
	IBAN    field.Text `json:"iban"`
	Purpose field.Text `json:"purpose"`
	// Reference names a transfer from end to end, and Batch the file that it was in.
	Reference field.Text `json:"reference"`
	Batch     field.Text `json:"batch"`
	// Returned is set if the line takes an earlier one back, and has the bank's reason.
	Returned field.Text `json:"returned"`
}

// Words are a line's own, in which a document's number is found in any spelling.
type Words string

// Words returns the purpose and the reference.
func (l Line) Words() Words { return Words("-" + identifier.Key(l.Purpose+" "+l.Reference) + "-") }

// Name reports whether they have a number.
func (w Words) Name(number string) bool { return w.NameKey(identifier.Key(number)) }

// NameKey is Name for a number whose identifier.Key is at hand.
func (w Words) NameKey(key string) bool { return strings.Contains(string(w), "-"+key+"-") }

// Read returns the lines of all statements in a file, and what a person should know of them.
func Read(content []byte) (lines []Line, warnings []message.Message, _ error) {
	d, err := parse(content)
	if err != nil {
		return nil, nil, err
	}
	seen := map[[2]string]int{}
	for _, s := range d.Statements {
		var sum decimal.Decimal
		pending := 0
		for n, e := range s.Entries {
			if !e.Status.isBooked() {
				pending++
				continue
			}
			found, err := e.lines(identifier.Bare(s.Account.number()))
			if err != nil {
				return nil, nil, fmt.Errorf("entry %d of statement %s %w", n+1, words(s.ID), err)
			}
			for _, l := range found {
				// Two lines of one statement may be alike in everything.
				likeness := [2]string{s.ID, e.likeness(l)}
				seen[likeness]++
				l.ID = value.Hash(likeness[1], seen[likeness])[:20]
				lines, sum = append(lines, l), sum.Add(l.Amount.Decimal())
			}
		}
		if pending > 0 {
			warnings = append(warnings, message.New("entries_not_booked", "Statement {statement} has entries that the bank has not booked, and these are left for a later one: {count}.", words(s.ID), pending))
		}
		if change, known := s.change(); known && !change.Equal(sum) {
			warnings = append(warnings, message.New("balances_differ",
				"The entries of statement {statement} come to {sum}, but its balance changes by {change}; a page may be missing.", words(s.ID), field.Money(sum), field.Money(change)))
		}
	}
	return lines, warnings, nil
}

// likeness goes by the bank's own reference where there is one, since the words may differ from one format to the next.
func (e entry) likeness(l Line) string {
	if own := reference(e.Reference); own != "" {
		return value.JSON([]any{l.Account, l.Day, l.Amount, l.Currency, own})
	}
	return value.JSON([]any{l.Account, l.Day, l.Amount, l.Currency, l.IBAN, l.Reference, l.Batch, identifier.Bare(l.Purpose)})
}

// change is that of the booked balance.
func (s statement) change() (_ decimal.Decimal, known bool) {
	opening := slices.IndexFunc(s.Balances, func(b balance) bool { return b.Kind == "OPBD" || b.Kind == "PRCD" })
	closing := slices.IndexFunc(s.Balances, func(b balance) bool { return b.Kind == "CLBD" })
	if opening < 0 || closing < 0 || s.Balances[opening].Amount.Currency != s.Balances[closing].Amount.Currency {
		return decimal.Zero, false
	}
	before, readBefore := s.Balances[opening].Amount.signed(s.Balances[opening].Side)
	after, readAfter := s.Balances[closing].Amount.signed(s.Balances[closing].Side)
	return after.Sub(before), readBefore && readAfter
}

var amountShape = regexp.MustCompile(`^(\d{1,18}(\.\d{0,5})?|\.\d{1,5})$`)

func (m money) signed(side string) (_ decimal.Decimal, ok bool) {
	text, side := words(m.Value), words(side)
	if !amountShape.MatchString(text) || m.Currency == "" || side != "CRDT" && side != "DBIT" {
		return decimal.Zero, false
	}
	amount, err := decimal.NewFromString(text)
	if side == "DBIT" {
		amount = amount.Neg()
	}
	return amount, err == nil
}

// lines splits a batch into its payments if these add up to it.
func (e entry) lines(account string) ([]Line, error) {
	amount, ok := e.Amount.signed(e.Side)
	whole := Line{
		Account: account, Day: field.Text(cmp.Or(e.Booked.day(), e.Valued.day())), Amount: field.Number(field.Money(amount)),
		Currency: field.Text(e.Amount.Currency), Purpose: field.Text(words(e.Text)), Batch: field.Text(cmp.Or(reference(e.Batch), reference(e.Message))),
	}
	if e.Reversal {
		whole.Returned = "reversal"
	}
	switch {
	case !ok:
		return nil, fmt.Errorf("has no amount with a currency and a side, but %q; get the statement from the bank again", words(e.Amount.Value, e.Amount.Currency, e.Side))
	case whole.Day.Day().IsZero():
		return nil, fmt.Errorf("has no date, but %q; get the statement from the bank again", whole.Day)
	case len(e.Transactions) == 1:
		return []Line{e.Transactions[0].line(whole)}, nil
	}
	var parts []Line
	var purposes []string
	left := amount
	for _, t := range e.Transactions {
		stated := cmp.Or(t.Amount, t.DetailedAmount)
		share, read := stated.signed(cmp.Or(t.Side, e.Side))
		part := whole
		part.Amount = field.Number(field.Money(share))
		part = t.line(part)
		ok, left = ok && read && stated.Currency == e.Amount.Currency, left.Sub(share)
		parts, purposes = append(parts, part), append(purposes, string(part.Name), string(part.Purpose))
	}
	if ok && len(parts) > 0 && left.IsZero() {
		return parts, nil
	}
	whole.Purpose = field.Text(words(append(purposes, e.Text)...))
	return []Line{whole}, nil
}

// line adds the transaction's details to what the entry says.
func (t transaction) line(l Line) Line {
	l.Reference, l.Batch = field.Text(reference(t.EndToEnd)), cmp.Or(field.Text(reference(t.Batch)), l.Batch)
	l.Purpose = cmp.Or(field.Text(words(slices.Concat(t.Purpose, t.Documents, t.References)...)), field.Text(words(t.Text)), l.Purpose)
	if t.Return != nil {
		l.Returned = cmp.Or(field.Text(words(t.Return.Code, words(t.Return.Text...))), "return")
	}
	// A return keeps the roles of the payment that it takes back, though not at every bank.
	isCreditor := l.Amount.Decimal().IsNegative() == (l.Returned == "")
	if isCreditor && identifier.Bare(t.CreditorAccount.number()) == l.Account && l.Returned != "" {
		isCreditor = false
	} else if identifier.Bare(t.DebtorAccount.number()) == l.Account && l.Returned != "" {
		isCreditor = true
	}
	other, account := t.Debtor, t.DebtorAccount
	if isCreditor {
		other, account = t.Creditor, t.CreditorAccount
	}
	l.Name, l.IBAN = field.Text(other.name()), field.Text(identifier.Bare(account.number()))
	return l
}
