package books

import (
	"context"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Candidates are what an open line may be for.
type Candidates struct {
	Findings         []Remark      `json:"findings"`
	SupplierInvoices []Payable     `json:"supplier_invoices" schema:"whole"`
	OurInvoices      []OpenItem    `json:"our_invoices" schema:"whole"`
	PaymentFiles     []AwaitedFile `json:"payment_files" schema:"whole"`
}

// AwaitedFile is a payment file that no statement has shown in full.
type AwaitedFile struct {
	Number string       `json:"number"`
	Day    string       `json:"day"`
	Total  field.Number `json:"total"`
}

const maxCandidates = 50

func (c *Candidates) note(m message.Message) {
	c.Findings = append(c.Findings, Remarks([]message.Message{m})...)
}

// Candidates lists what has the line's party, its amount, or a number that it names.
func (b Books) Candidates(ctx context.Context, of OfBankLine) (Candidates, error) {
	c := Candidates{Findings: []Remark{}, PaymentFiles: []AwaitedFile{}}
	l, err := b.BankLine(ctx, of)
	if err != nil {
		return c, err
	}
	invoices, err := b.invoicesLike(ctx, l, &c)
	if err != nil {
		return c, err
	}
	c.SupplierInvoices = each(invoices[:min(len(invoices), maxCandidates)], payable.shown)

	names, amount := l.Words().Name, l.Amount.Decimal()
	items, err := openItems.where("true order by due desc, number").all(ctx, b)
	if err != nil {
		return c, err
	}
	items = slices.DeleteFunc(items, func(i OpenItem) bool {
		isLike := i.Amount.Decimal().Equal(amount) || l.Name != "" && identifier.Bare(i.Customer) == identifier.Bare(l.Name)
		return !names(i.Number) && (i.Paid || !isLike)
	})
	c.OurInvoices = items[:min(len(items), maxCandidates)]

	files, err := paymentFiles.where("id in (select file from payments where state = 'in_file') order by made").all(ctx, b)
	for _, f := range files {
		if amount.IsNegative() && (l.IBAN == "" || f.Total.Decimal().Equal(amount.Neg())) {
			c.PaymentFiles = append(c.PaymentFiles, AwaitedFile{f.ID, string(f.Day), f.Total})
		}
	}
	return c, err
}

// invoicesLike puts those first that the line names, and notes if one of them has been paid before.
func (b Books) invoicesLike(ctx context.Context, l BankLine, c *Candidates) ([]payable, error) {
	var named, others []payable
	transfers, err := b.transfersNamedBy(ctx, l.Line)
	if err != nil {
		return nil, err
	}
	isDebit := l.Amount.Decimal().IsNegative()
	for _, p := range transfers {
		invoices, err := b.invoicesOf(ctx, p)
		if err != nil {
			return nil, err
		}
		twice, err := b.isPaidTwice(ctx, p)
		if err != nil {
			return nil, err
		}
		named = append(named, invoices...)
		if twice && isDebit {
			c.note(message.New("transfer_paid_twice",
				"The transfer of {amount} to {supplier} was booked before, or was withdrawn and ordered anew. It may have been paid twice.", p.amount, p.name))
		}
	}
	suppliers, err := creditors.all(ctx, b)
	if err != nil || len(transfers) > 0 {
		return named, err
	}
	names, theirs := l.Words().Name, indexBy(suppliersOn(l.Line, suppliers), func(s Creditor) string { return s.ID })
	recent, err := payables.where("i.status = 'posted' and (i.payment in ('open', 'in_file') or i.plain_total = $1) order by i.id desc").all(ctx, b, l.Amount.Decimal().Neg().String())
	for id := range theirs {
		if err != nil {
			return nil, err
		}
		var closed []payable
		closed, err = payables.where("i.supplier = $1 and i.status = 'posted' and coalesce(i.payment, 'paid') = 'paid' order by i.id desc limit 500").all(ctx, b, id)
		recent = append(recent, closed...)
	}
	slices.SortFunc(recent, func(a, b payable) int { return b.entry - a.entry })
	for _, p := range slices.CompactFunc(recent, func(a, b payable) bool { return a.entry == b.entry }) {
		isTheirs, isUnpaid := theirs[p.payee.ID].ID != "", p.state == Open || p.state == Unconfirmed
		fits := p.owed().Equal(l.Amount.Decimal().Neg())
		switch {
		case names(p.number) && (isTheirs || fits || isUnpaid && isDebit):
			named = append(named, p)
			if isDebit && (p.state == Paid || p.state == InFile) {
				c.note(message.New("invoice_paid_twice", "Invoice {number} is paid, or in a payment file. It may have been paid twice.", p.number))
			}
		case p.state != Paid && (isTheirs || fits):
			others = append(others, p)
		}
	}
	return append(named, others...), err
}
