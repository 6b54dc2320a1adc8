package books

import (
	"cmp"
	"context"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/bank"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/payment"
)

// A matcher books the lines that leave no doubt: a reference or a number must fit, and the amount to the cent.
type matcher struct {
	Books
	run       string
	currency  field.Text
	suppliers []Creditor
	// itemKeys has the key of each number of our unpaid invoices.
	itemKeys map[string]string
}

func (b Books) newMatcher(ctx context.Context, s NewStatement) (*matcher, error) {
	suppliers, err := creditors.all(ctx, b)
	if err != nil {
		return nil, err
	}
	m := &matcher{b, s.Run, s.Currency, suppliers, map[string]string{}}
	items, err := openItems.where("not paid").all(ctx, b)
	for _, item := range items {
		m.itemKeys[item.Number] = identifier.Key(item.Number)
	}
	return m, err
}

func (m *matcher) proof(l bank.Line) proof {
	return proof{run: m.run, day: l.Day, line: field.Text(l.ID), note: l.Returned}
}

func (m *matcher) match(ctx context.Context, l bank.Line) (bool, error) {
	transfers, err := m.transfersNamedBy(ctx, l)
	switch {
	case err != nil:
		return false, err
	case len(transfers) > 0:
		return m.matchTransfers(ctx, l, transfers)
	case l.Returned != "":
		return m.matchEarlierLine(ctx, l)
	}
	if matched, err := m.matchSupplier(ctx, l); matched || err != nil {
		return matched, err
	}
	return m.matchOurItems(ctx, l)
}

// transfersNamedBy returns one transfer of our files, or all of one file.
func (b Books) transfersNamedBy(ctx context.Context, l bank.Line) ([]storedPayment, error) {
	if l.Reference != "" && l.Reference != l.Batch {
		return payments.where("p.reference = $1").all(ctx, b, l.Reference)
	}
	return payments.where("p.file = $1 order by p.id").all(ctx, b, l.Batch)
}

func (m *matcher) matchTransfers(ctx context.Context, l bank.Line, transfers []storedPayment) (bool, error) {
	amount := l.Amount.Decimal()
	if !amount.Abs().Equal(sumOf(transfers)) { // The bank may have turned some down.
		transfers = slices.DeleteFunc(transfers, func(p storedPayment) bool { return p.state == paymentWithdrawn })
	}
	if len(transfers) == 0 || !amount.Abs().Equal(sumOf(transfers)) || l.Currency != payment.Currency || string(transfers[0].from) != l.Account {
		return false, nil
	}
	if amount.IsPositive() {
		return m.matchReturn(ctx, l, transfers)
	}
	if l.Returned != "" || len(transfers) == 1 && l.IBAN != "" && l.IBAN != transfers[0].iban {
		return false, nil
	}
	for _, p := range transfers {
		if twice, err := m.isPaidTwice(ctx, p); twice || err != nil {
			return false, err
		}
	}
	return true, m.confirmAll(ctx, transfers, m.proof(l))
}

// isPaidTwice reports whether the bank has booked a transfer before, or its invoices were paid anew after it was withdrawn.
func (b Books) isPaidTwice(ctx context.Context, p storedPayment) (bool, error) {
	if p.line != "" || p.state != paymentWithdrawn {
		return p.line != "", nil
	}
	invoices, err := b.invoicesOf(ctx, p)
	return slices.ContainsFunc(invoices, func(i payable) bool { return i.state != Open }), err
}

// confirmAll also takes a transfer whose return was imported first, and one that was withdrawn and yet carried out.
func (b Books) confirmAll(ctx context.Context, transfers []storedPayment, by proof) (err error) {
	for _, p := range transfers {
		if p.state == paymentReturned {
			err = b.exec(ctx, "update payments set paid_on = $2, bank_line = $3 where id = $1", p.id, by.day, by.line)
		} else {
			err = b.confirm(ctx, p, by)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *matcher) matchReturn(ctx context.Context, l bank.Line, taken []storedPayment) (bool, error) {
	if slices.ContainsFunc(taken, func(p storedPayment) bool { return p.state != paymentPaid && p.state != paymentInFile }) {
		return false, nil
	}
	by := m.proof(l)
	by.note = cmp.Or(by.note, "return")
	for _, p := range taken {
		if err := m.comeBack(ctx, p, by); err != nil {
			return false, err
		}
	}
	return true, m.exec(ctx, "update bank_lines set returned = $2 where id = $1", l.ID, by.note)
}

// matchEarlierLine undoes what the one line has done that has the opposite amount, and the same reference or words.
func (m *matcher) matchEarlierLine(ctx context.Context, l bank.Line) (bool, error) {
	earlier, err := bankLines.where(`account = $1 and day <= $2 and (reference = $3 or purpose = $4) and (
		id in (select bank_line from payments where state = 'paid') or id in (select bank_line from item_payments where live))`).
		all(ctx, m.Books, l.Account, l.Day, l.Reference, l.Purpose)
	earlier = slices.DeleteFunc(earlier, func(e BankLine) bool {
		return e.Currency != l.Currency || !e.Amount.Decimal().Equal(l.Amount.Decimal().Neg()) || e.IBAN != "" && l.IBAN != "" && e.IBAN != l.IBAN
	})
	if err != nil || len(earlier) != 1 {
		return false, err
	}
	received, err := itemPayments.where("bank_line = $1 and live").all(ctx, m.Books, earlier[0].ID)
	if err != nil {
		return false, err
	}
	for _, p := range received {
		if err := m.giveBack(ctx, p); err != nil {
			return false, err
		}
	}
	made, err := payments.where("p.bank_line = $1 and p.state = 'paid'").all(ctx, m.Books, earlier[0].ID)
	if err != nil {
		return false, err
	}
	return m.matchReturn(ctx, l, made)
}

// suppliersOn returns those whose account or name a line has.
func suppliersOn(l bank.Line, all []Creditor) []Creditor {
	name := identifier.Bare(l.Name)
	return slices.DeleteFunc(slices.Clone(all), func(c Creditor) bool { return !c.hasAccount(l.IBAN) && (name == "" || name != identifier.Bare(c.Name)) })
}

func (c Creditor) hasAccount(iban field.Text) bool {
	return iban != "" && slices.ContainsFunc(c.IBANs, func(known string) bool { return identifier.Bare(known) == string(iban) })
}

// matchSupplier is for a direct debit, a transfer made by hand, and a refund. A name is enough only for what the supplier collects.
func (m *matcher) matchSupplier(ctx context.Context, l bank.Line) (bool, error) {
	suppliers := suppliersOn(l, m.suppliers)
	if len(suppliers) != 1 {
		return false, nil
	}
	unpaid, err := payables.where(unpaidOf).all(ctx, m.Books, suppliers[0].ID)
	names := l.Words().Name
	named := slices.DeleteFunc(unpaid, func(p payable) bool {
		reference := p.stated.Invoice().PaymentReference
		return !names(p.number) && (reference == "" || !names(string(reference)))
	})
	unsure := func(p payable) bool {
		return p.currency != l.Currency || !suppliers[0].hasAccount(l.IBAN) && !p.stated.Invoice().IsCollected()
	}
	if err != nil || len(named) == 0 || slices.ContainsFunc(named, unsure) || !owedOn(named).Equal(l.Amount.Decimal().Neg()) {
		return false, err
	}
	return true, m.payOutsideAFile(ctx, named, decimal.Zero, m.proof(l))
}

func (m *matcher) matchOurItems(ctx context.Context, l bank.Line) (bool, error) {
	if !l.Amount.Decimal().IsPositive() || l.Currency != m.currency {
		return false, nil
	}
	var numbers []string
	words := l.Words()
	for number, key := range m.itemKeys {
		if words.NameKey(key) {
			numbers = append(numbers, number)
		}
	}
	named, err := openItems.withAny(ctx, m.Books, "not paid and number", numbers)
	if err != nil || !amountOf(named).Equal(l.Amount.Decimal()) {
		return false, err
	}
	for _, item := range named {
		if err := m.receive(ctx, item, itemPayment{line: l.ID, item: item.Number, amount: item.Amount}); err != nil {
			return false, err
		}
	}
	return true, nil
}

func amountOf(items []OpenItem) decimal.Decimal {
	return field.Sum(each(items, func(item OpenItem) field.Number { return item.Amount }))
}
