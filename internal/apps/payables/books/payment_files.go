package books

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/payment"
	"github.com/bridle/bridle/internal/language/value"
)

// ProposalRequest says what a payment run is for.
type ProposalRequest struct {
	From  payment.Account `json:"our_account"`
	Day   field.Text      `json:"day" schema:"date" doc:"On which the bank is to pay."`
	Until field.Text      `json:"until" schema:"date"`
}

// Proposal is what a payment run would pay.
type Proposal struct {
	payment.Proposal
	// Unowed counts the entries that SettleUnowed would close.
	Unowed int `json:"unowed"`
	// Unconfirmed counts those that may have been paid elsewhere, and are not looked at.
	Unconfirmed int `json:"unconfirmed"`
}

var unconfirmed = oneColumn[int]("select count(*) from invoices where payment is null and status = 'posted'")

func checkOwnAccount(from payment.Account) error {
	if err := from.Check(); err != nil {
		return refused("the account to pay from cannot be used, since %v; set vars.bank_account in bridle.yaml", err)
	}
	return nil
}

// ProposePayments holds nothing back for the run that asks. Of two runs with one invoice, the first to make its file gets it.
func (b Books) ProposePayments(ctx context.Context, request ProposalRequest) (Proposal, error) {
	if err := checkOwnAccount(request.From); err != nil {
		return Proposal{}, err
	}
	items, err := b.itemsToPay(ctx)
	if err != nil {
		return Proposal{}, err
	}
	count, err := unconfirmed.first(ctx, b, nil)
	return Proposal{payment.Propose(items, request.Day, request.Until), len(payment.Settles(items)), count}, err
}

// NewPaymentFile is a proposal as it was approved.
type NewPaymentFile struct {
	Total     field.Number       `json:"total"`
	Currency  string             `json:"currency"`
	Day       field.Text         `json:"pay_on" schema:"date"`
	From      payment.Account    `json:"our_account"`
	Transfers []payment.Transfer `json:"transfers"`
	Invoices  []payment.Share    `json:"invoices"`
	Run       string             `json:"run"`
}

// PaymentFile is one in a list.
type PaymentFile struct {
	ID        string       `json:"id"`
	Run       string       `json:"run"`
	Day       field.Text   `json:"day"`
	Total     field.Number `json:"total"`
	Transfers int          `json:"transfers"`
	// Booked counts the transfers that a statement has shown, and Awaited those that one should still show.
	Booked    int        `json:"booked"`
	Awaited   int        `json:"awaited"`
	Withdrawn field.Text `json:"withdrawn"`
	made      string
	from      payment.Account
}

var paymentFiles = query[PaymentFile]{
	`select id, run, day, total, withdrawn, made, name, iban, bic, (select count(*) from payments p where p.file = f.id),
		(select count(*) from payments p where p.file = f.id and (p.bank_line is not null or p.state in ('paid', 'returned'))),
		(select count(*) from payments p where p.file = f.id and p.state = 'in_file')
	from payment_files f`,
	func(f *PaymentFile) []any {
		return []any{&f.ID, &f.Run, &f.Day, &f.Total, &f.Withdrawn, &f.made, &f.from.Name, &f.from.IBAN, &f.from.BIC, &f.Transfers, &f.Booked, &f.Awaited}
	},
}

// MakePaymentFile puts invoices into a file, all or none. It is stale unless the books would still propose exactly this for them.
func (b Books) MakePaymentFile(ctx context.Context, f NewPaymentFile, now time.Time) (PaymentFile, error) {
	if err := checkOwnAccount(f.From); err != nil {
		return PaymentFile{}, err
	}
	supplierOf, err := b.confirmProposal(ctx, f)
	if err != nil {
		return PaymentFile{}, err
	}
	id := "PAY-" + f.Day.Day().Format("060102") + "-" + strings.ToUpper(value.Hash(f.Run, f.Transfers)[:8])
	err = b.exec(ctx, "insert into payment_files (id, run, made, day, name, iban, bic, total) values ($1, $2, $3, $4, $5, $6, $7, $8)",
		id, f.Run, now.UTC().Format(time.RFC3339), f.Day, f.From.Name, identifier.Bare(f.From.IBAN), f.From.BIC, cents(f.Total.Decimal()))
	if err != nil {
		return PaymentFile{}, err
	}
	sharesOf := map[string][]payment.Share{}
	for _, share := range f.Invoices {
		sharesOf[supplierOf[share.Entry]] = append(sharesOf[supplierOf[share.Entry]], share)
	}
	for n, t := range f.Transfers {
		made, err := insertTransfer.first(ctx, b, nil, f.Run, t.SupplierID, cents(t.Amount.Decimal()), f.Currency, id, fmt.Sprint(id, "-", n+1), t.Supplier, t.IBAN, t.Purpose)
		if err != nil {
			return PaymentFile{}, err
		}
		if err := b.insertItems(ctx, made, sharesOf[t.SupplierID]); err != nil {
			return PaymentFile{}, err
		}
		if err := b.setStateOfInvoices(ctx, made, InFile); err != nil {
			return PaymentFile{}, err
		}
	}
	return b.PaymentFile(ctx, OfPaymentFile{File: id})
}

var insertTransfer = oneColumn[int](
	"insert into payments (state, run, supplier, amount, currency, file, reference, name, iban, purpose) values ('in_file', $1, $2, $3, $4, $5, $6, $7, $8, $9) returning id",
)

// confirmProposal proposes the approved entries anew, with whatever has reversed them since. It returns the supplier of each.
func (b Books) confirmProposal(ctx context.Context, f NewPaymentFile) (map[int]string, error) {
	items, err := b.itemsToPay(ctx)
	if err != nil {
		return nil, err
	}
	approved, supplierOf := indexBy(f.Invoices, func(s payment.Share) int { return s.Entry }), map[int]string{}
	items = slices.DeleteFunc(items, func(item payment.Item) bool {
		supplierOf[item.Entry] = item.Payee.ID
		return approved[item.Entry].Entry == 0 && approved[item.Reverses].Entry == 0
	})
	now := payment.Propose(items, f.Day, "9999-12-31")
	if len(f.Transfers) == 0 || !value.Equal(asJSON(now.Total, payment.Currency, now.Transfers, now.Invoices), asJSON(f.Total, f.Currency, f.Transfers, f.Invoices)) {
		return nil, stale("an invoice or a bank account has changed since these payments were proposed; propose them again")
	}
	return supplierOf, nil
}

// asJSON lets numbers be compared by their values.
func asJSON(parts ...any) (plain any) {
	_ = value.Convert(parts, &plain) // The parts are made of texts and numbers.
	return plain
}

// OfPaymentFile names a file by its id, or by the run that has made it.
type OfPaymentFile struct {
	File string `json:"file"`
}

// PaymentFile finds a file.
func (b Books) PaymentFile(ctx context.Context, of OfPaymentFile) (PaymentFile, error) {
	return paymentFiles.where("id = $1 or run = $1").first(ctx, b, notFound("the books have no payment file %q; give its id, or that of its run", of.File), of.File)
}

// PaymentFiles lists the files, the newest first.
func (b Books) PaymentFiles(ctx context.Context, _ struct{}) ([]PaymentFile, error) {
	return paymentFiles.where("true order by made desc, id").all(ctx, b)
}

// OrderToTheBank returns a file as it was approved, to be paid on its day or, if that has passed, on the one given.
func (b Books) OrderToTheBank(ctx context.Context, of OfPaymentFile, notBefore field.Text) (payment.File, error) {
	f, err := b.PaymentFile(ctx, of)
	if err != nil {
		return payment.File{}, err
	}
	if f.Awaited < f.Transfers {
		return payment.File{}, refused("payment file %s is not written, since transfers of it are withdrawn or paid", f.ID)
	}
	transfers, err := payments.where("p.file = $1 order by p.id").all(ctx, b, f.ID)
	made, _ := time.Parse(time.RFC3339, f.made) // MakePaymentFile has written it so.
	return payment.File{ID: f.ID, Made: made, Day: max(f.Day, notBefore), From: f.from, Transfers: each(transfers, func(p storedPayment) payment.Ordered {
		transfer := payment.Transfer{Supplier: string(p.name), SupplierID: p.supplier, IBAN: string(p.iban), Amount: p.amount, Purpose: string(p.purpose)}
		return payment.Ordered{Transfer: transfer, Reference: string(p.reference)}
	})}, err
}

// Withdrawal is a person's word that the bank has never got a file.
type Withdrawal struct {
	OfPaymentFile
	Reason field.Text `json:"reason"`
}

// WithdrawPaymentFile leaves a file's invoices to the next run. It refuses once a statement has shown any of its transfers.
func (b Books) WithdrawPaymentFile(ctx context.Context, w Withdrawal) error {
	f, err := b.PaymentFile(ctx, w.OfPaymentFile)
	switch {
	case err != nil || f.Withdrawn != "":
		return err
	case f.Booked > 0:
		return refused("the bank has carried out payment file %s, so it cannot be withdrawn", f.ID)
	case w.Reason == "":
		return refused("payment file %s is withdrawn only with a reason", f.ID)
	}
	unassigned, err := bankLines.where("state = 'open' and (batch = $1 or reference in (select reference from payments where file = $1))").all(ctx, b, f.ID)
	if err != nil {
		return err
	}
	if len(unassigned) > 0 {
		return refused("a bank line of %s names payment file %s, so the bank has got it; assign that line first", unassigned[0].Day, f.ID)
	}
	transfers, err := payments.where("p.file = $1 and p.state = 'in_file'").all(ctx, b, f.ID)
	if err != nil {
		return err
	}
	for _, p := range transfers {
		if err := b.takeBack(ctx, p, paymentWithdrawn, proof{note: w.Reason}); err != nil {
			return err
		}
	}
	return b.exec(ctx, "update payment_files set withdrawn = $2 where id = $1", f.ID, w.Reason)
}
