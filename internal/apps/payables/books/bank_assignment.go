package books

import (
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Assignment is what a person or an agent says that an open line is for.
type Assignment struct {
	Line     string   `json:"line"`
	For      string   `json:"is_for" doc:"supplier_invoices, our_invoices, payment_file, returned_payment or other."`
	Numbers  []string `json:"numbers,omitempty"`
	Supplier string   `json:"supplier,omitempty"`
	// Difference says what it is, if the amounts differ: a discount, still_open, or other.
	Difference string     `json:"difference,omitempty"`
	Currency   field.Text `json:"currency,omitempty" doc:"Of our own invoices."`
}

// AssignmentReview is what an assignment would do.
type AssignmentReview struct {
	// Faults has why it cannot be booked.
	Faults           []Remark   `json:"faults"`
	SupplierInvoices []Payable  `json:"supplier_invoices" schema:"whole"`
	OurInvoices      []OpenItem `json:"our_invoices" schema:"whole"`
	// Difference is what is owed, less what is paid.
	Difference field.Number `json:"difference"`
}

// An assigner works an assignment out. Its steps write to the books, and are run only for one that is approved.
type assigner struct {
	Books
	Assignment
	line   BankLine
	by     proof
	review AssignmentReview
	steps  []func() error
}

func (b Books) workOut(ctx context.Context, assignment Assignment, run string, note field.Text) (*assigner, error) {
	l, err := b.BankLine(ctx, OfBankLine{assignment.Line})
	if err != nil {
		return nil, err
	}
	a := &assigner{Books: b, Assignment: assignment, line: l, by: proof{run, l.Day, field.Text(l.ID), note}}
	a.review = AssignmentReview{Faults: []Remark{}, SupplierInvoices: []Payable{}, OurInvoices: []OpenItem{}, Difference: "0.00"}
	a.Numbers = slices.Clone(a.Numbers)
	slices.SortStableFunc(a.Numbers, func(x, y string) int { return strings.Compare(identifier.Key(x), identifier.Key(y)) })
	a.Numbers = slices.CompactFunc(a.Numbers, func(x, y string) bool { return identifier.Key(x) == identifier.Key(y) })
	work, known := map[string]func(context.Context) error{
		"supplier_invoices": a.supplierInvoices, "our_invoices": a.ourInvoices, "payment_file": a.paymentFile, "returned_payment": a.returnedPayment,
	}[a.For]
	switch {
	case a.For == "other":
		return a, nil
	case !known:
		return nil, refused("a line cannot be for %q; give supplier_invoices, our_invoices, payment_file, returned_payment or other", a.For)
	case len(a.Numbers) == 0:
		return a, a.fault(message.New("numbers_needed", "Give the numbers of what it is for."))
	}
	return a, work(ctx)
}

// fault returns no error, since whoever answered is asked again.
func (a *assigner) fault(m message.Message) error {
	a.review.Faults = append(a.review.Faults, Remarks([]message.Message{m})...)
	return nil
}

func (a *assigner) differs(owed, paid decimal.Decimal) bool {
	a.review.Difference = cents(owed.Sub(paid))
	return !owed.Equal(paid)
}

func unexplained(owed, paid decimal.Decimal) message.Message {
	return message.New("difference_unexplained", "That comes to {owed}, but the line has {paid}. Change the numbers, or say what the difference is.", cents(owed), cents(paid))
}

// isDiscount holds a cash discount to a tenth.
func (a *assigner) isDiscount(owed, paid decimal.Decimal) bool {
	off := owed.Sub(paid)
	return a.Difference == "discount" && off.IsPositive() && off.LessThanOrEqual(owed.Shift(-1))
}

func (a *assigner) invoicesIn(ctx context.Context, number string, states ...PaymentState) ([]payable, error) {
	found, err := a.payablesNamed(ctx, OfPayable{Invoice: number, Supplier: a.Assignment.Supplier})
	return slices.DeleteFunc(found, func(p payable) bool { return !slices.Contains(states, p.state) }), err
}

func ofSeveralSuppliers(invoices []payable) bool {
	return slices.ContainsFunc(invoices, func(p payable) bool { return p.payee.ID != invoices[0].payee.ID || p.currency != invoices[0].currency })
}

var severalSuppliers = message.New("several_suppliers", "These invoices are of several suppliers or currencies. Give the supplier.")

func (a *assigner) supplierInvoices(ctx context.Context) error {
	var invoices []payable
	for _, number := range a.Numbers {
		found, err := a.invoicesIn(ctx, number, Open, Unconfirmed)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return a.fault(message.New("no_unpaid_invoice", "No invoice {number} is unpaid and outside a payment file.", number))
		}
		invoices = append(invoices, found...)
	}
	if ofSeveralSuppliers(invoices) {
		return a.fault(severalSuppliers)
	}
	a.review.SupplierInvoices = each(invoices, payable.shown)
	owed, paid, discount := owedOn(invoices), a.line.Amount.Decimal().Neg(), decimal.Zero
	switch {
	case owed.Sign() != paid.Sign():
		return a.fault(wrongWay)
	case invoices[0].currency != a.line.Currency || !a.differs(owed, paid) || a.Difference == "other":
	case a.isDiscount(owed, paid):
		discount = owed.Sub(paid)
	case a.Difference == "still_open":
		return a.fault(message.New("no_part_payment", "A supplier's invoice is paid whole or not at all. Block it, and mark it as paid once the rest is."))
	default:
		return a.fault(unexplained(owed, paid))
	}
	a.steps = append(a.steps, func() error { return a.payOutsideAFile(ctx, invoices, discount, a.by) })
	return nil
}

var wrongWay = message.New("money_goes_other_way", "The money on this line goes the other way.")

// ourInvoices pays the oldest first, so that a rest stays on the newest.
func (a *assigner) ourInvoices(ctx context.Context) error {
	open, err := openItems.where("not paid order by due, number").all(ctx, a.Books)
	if err != nil {
		return err
	}
	keys := each(a.Numbers, identifier.Key[string])
	items := slices.DeleteFunc(open, func(i OpenItem) bool { return !slices.Contains(keys, identifier.Key(i.Number)) })
	for n, key := range keys {
		if !slices.ContainsFunc(items, func(i OpenItem) bool { return identifier.Key(i.Number) == key }) {
			return a.fault(message.New("no_open_item", "We have no open invoice {number}.", a.Numbers[n]))
		}
	}
	a.review.OurInvoices = items
	owed, left := amountOf(items), a.line.Amount.Decimal()
	staysOpen := a.Difference == "still_open" && left.LessThan(owed) && left.GreaterThan(amountOf(items[:len(items)-1]))
	switch {
	case owed.Sign() != left.Sign():
		return a.fault(wrongWay)
	case a.Currency != "" && a.Currency != a.line.Currency && a.Difference != "other":
		return a.fault(message.New("line_in_other_currency", "The line is in {currency}, and our invoices are in {ours}. To close them all the same, give other as the difference.", a.line.Currency, a.Currency))
	case a.differs(owed, left) && !staysOpen && !a.isDiscount(owed, left) && a.Difference != "other":
		return a.fault(unexplained(owed, left))
	}
	for n, item := range items {
		p := itemPayment{line: a.line.ID, item: item.Number, amount: item.Amount}
		if n == len(items)-1 {
			p.amount, p.part = cents(left), staysOpen
		}
		left = left.Sub(item.Amount.Decimal())
		a.steps = append(a.steps, func() error { return a.receive(ctx, item, p) })
	}
	return nil
}

// paymentFile takes a whole file, or one supplier's transfer in it.
func (a *assigner) paymentFile(ctx context.Context) error {
	var transfers []storedPayment
	for _, number := range a.Numbers {
		found, err := payments.where("p.file = $1 and p.state = 'in_file' order by p.id").all(ctx, a.Books, strings.ToUpper(number))
		if err != nil {
			return err
		}
		found = slices.DeleteFunc(found, func(p storedPayment) bool {
			return a.Assignment.Supplier != "" && a.Assignment.Supplier != p.supplier && identifier.Bare(a.Assignment.Supplier) != identifier.Bare(p.name)
		})
		if len(found) == 0 {
			return a.fault(message.New("no_awaited_transfer", "No such transfer of a payment file {number} waits for the bank.", number))
		}
		transfers = append(transfers, found...)
	}
	a.steps = append(a.steps, func() error { return a.confirmAll(ctx, transfers, a.by) })
	return a.showPayments(ctx, transfers, a.line.Amount.Decimal().Neg())
}

func (a *assigner) showPayments(ctx context.Context, all []storedPayment, paid decimal.Decimal) error {
	for _, p := range all {
		invoices, err := a.invoicesOf(ctx, p)
		if err != nil {
			return err
		}
		a.review.SupplierInvoices = append(a.review.SupplierInvoices, each(invoices, payable.shown)...)
	}
	return a.compare(sumOf(all), paid)
}

func (a *assigner) compare(owed, paid decimal.Decimal) error {
	switch {
	case owed.Sign() != paid.Sign():
		return a.fault(wrongWay)
	case a.differs(owed, paid) && a.Difference != "other":
		return a.fault(unexplained(owed, paid))
	}
	return nil
}

// returnedPayment takes back the payments of the invoices that are named: ours to a supplier if money comes in, and else a customer's.
func (a *assigner) returnedPayment(ctx context.Context) error {
	if a.line.Amount.Decimal().IsNegative() {
		return a.returnedToCustomer(ctx)
	}
	var invoices []payable
	var made []storedPayment
	for _, number := range a.Numbers {
		found, err := a.invoicesIn(ctx, number, Paid, InFile)
		if err != nil {
			return err
		}
		before := len(made)
		for _, invoice := range found {
			paying, err := paymentOfInvoice.all(ctx, a.Books, invoice.entry)
			if err != nil {
				return err
			}
			invoices, made = append(invoices, invoice), append(made, paying...)
		}
		if len(made) == before {
			return a.fault(noPayment(number))
		}
	}
	if ofSeveralSuppliers(invoices) {
		return a.fault(severalSuppliers)
	}
	slices.SortFunc(made, func(x, y storedPayment) int { return x.id - y.id })
	made = slices.Compact(made)
	for _, p := range made {
		a.steps = append(a.steps, func() error { return a.comeBack(ctx, p, a.by) })
	}
	return a.showPayments(ctx, made, a.line.Amount.Decimal())
}

func noPayment(number string) message.Message {
	return message.New("no_payment_to_return", "The books have no payment of invoice {number}.", number)
}

// returnedToCustomer takes back the newest payment on each item.
func (a *assigner) returnedToCustomer(ctx context.Context) error {
	var sum decimal.Decimal
	for _, number := range a.Numbers {
		received, err := itemPayments.where("item = $1 and live order by (select day from bank_lines l where l.id = bank_line) desc, part").all(ctx, a.Books, number)
		if err != nil {
			return err
		}
		if len(received) == 0 {
			return a.fault(noPayment(number))
		}
		item, err := a.OpenItem(ctx, OfItem{number})
		if err != nil {
			return err
		}
		a.review.OurInvoices, sum = append(a.review.OurInvoices, item), sum.Add(received[0].amount.Decimal())
		a.steps = append(a.steps, func() error { return a.giveBack(ctx, received[0]) })
	}
	return a.compare(sum, a.line.Amount.Decimal().Neg())
}

// ReviewAssignment says what an assignment would do, or why it cannot be booked.
func (b Books) ReviewAssignment(ctx context.Context, assignment Assignment) (AssignmentReview, error) {
	a, err := b.workOut(ctx, assignment, "", "")
	if err != nil {
		return AssignmentReview{}, err
	}
	return a.review, nil
}

// ApprovedAssignment repeats the difference that its approver has seen.
type ApprovedAssignment struct {
	Assignment
	DiffersBy field.Number `json:"differs_by"`
	Reason    field.Text   `json:"reason"`
	Run       string       `json:"run"`
}

// AssignBankLine books an open line. It is stale if that no longer does what its review has said.
func (b Books) AssignBankLine(ctx context.Context, approved ApprovedAssignment) (BankLine, error) {
	a, err := b.workOut(ctx, approved.Assignment, approved.Run, approved.Reason)
	switch {
	case err != nil:
		return BankLine{}, err
	case a.line.State != lineOpen && string(a.line.Assigner) == approved.Run:
		return a.line, nil
	case a.line.State != lineOpen || len(a.review.Faults) > 0 || !a.review.Difference.Decimal().Equal(approved.DiffersBy.Decimal()):
		return BankLine{}, stale("the line or its invoices have changed meanwhile; assign it again")
	}
	for _, step := range a.steps {
		if err := step(); err != nil {
			return BankLine{}, err
		}
	}
	if err := b.exec(ctx, "update bank_lines set state = 'assigned', assigner = $2, note = $3 where id = $1", a.line.ID, approved.Run, approved.Reason); err != nil {
		return BankLine{}, err
	}
	return b.BankLine(ctx, OfBankLine{a.line.ID})
}
