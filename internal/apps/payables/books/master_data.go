package books

import (
	"context"
	"slices"
	"strconv"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// NewSupplier has no bank account, since that takes a second person.
type NewSupplier struct {
	ID      string     `json:"id,omitempty" doc:"By default the number after the highest."`
	Name    string     `json:"name"`
	VATID   field.Text `json:"vat_id,omitempty"`
	Country field.Text `json:"country,omitempty"`
	Account field.Text `json:"expense_account,omitempty"`
}

const firstCreditor = 70000

// AddSupplier returns the supplier that is there if it has this name and VAT id. It changes none.
func (b Books) AddSupplier(ctx context.Context, s NewSupplier) (Creditor, error) {
	all, err := creditors.all(ctx, b)
	if err != nil {
		return Creditor{}, err
	}
	vatID, highest := field.Text(identifier.VATID(s.VATID, s.Country)), firstCreditor
	for _, c := range all {
		sameVATID := c.vatID == vatID || c.vatID != "" && vatID != "" && IsSameVATID(c.vatID, vatID)
		switch {
		case sameVATID && identifier.Bare(c.Name) == identifier.Bare(s.Name) && (s.ID == "" || s.ID == c.ID):
			return c, nil
		case c.ID == s.ID || sameVATID && vatID != "":
			return Creditor{}, conflict("supplier %s, %s, has that number or VAT id", c.ID, c.Name)
		}
		if number, err := strconv.Atoi(c.ID); err == nil {
			highest = max(highest, number)
		}
	}
	if s.ID == "" {
		s.ID = strconv.Itoa(highest + 1)
	}
	err = b.exec(ctx, "insert into suppliers (id, name, vat_id, ibans, expense_account) values ($1, $2, $3, $4, $5)", s.ID, s.Name, vatID, IBANs{}, s.Account)
	return Creditor{Supplier{ID: s.ID, Name: s.Name, IBANs: IBANs{}, ExpenseAccount: s.Account}, vatID}, err
}

// AccountChanges are what a second person approves.
type AccountChanges struct {
	Changes []AccountChange `json:"changes"`
}

// SetAccounts changes where suppliers' money goes, all or none. It refuses if accounts are no longer as the approver saw them.
func (b Books) SetAccounts(ctx context.Context, request AccountChanges) error {
	stored, err := creditors.withAny(ctx, b, "id", each(request.Changes, func(c AccountChange) string { return c.ID }))
	if err != nil {
		return err
	}
	byID := indexBy(stored, func(c Creditor) string { return c.ID })
	for _, change := range request.Changes {
		supplier := byID[change.ID]
		now, err := validIBANs(change)
		switch {
		case err != nil:
			return err
		case supplier.ID == "":
			return notFound("the books have no supplier %q", change.ID)
		case !slices.Equal(supplier.IBANs, change.Before) && !slices.Equal(supplier.IBANs, now):
			return stale("the accounts of %s have changed meanwhile", change.Supplier)
		}
		if err := b.exec(ctx, "update suppliers set ibans = $2 where id = $1", change.ID, now); err != nil {
			return err
		}
	}
	return nil
}

// validIBANs takes an account that the supplier has as it is.
func validIBANs(change AccountChange) (ibans IBANs, _ error) {
	for _, account := range change.Now {
		if !slices.Contains(change.Before, account) {
			account = identifier.Bare(account)
			if !identifier.CheckDigitsHold(account) {
				return nil, refused("%s is no IBAN, since its check digits do not hold", account)
			}
		}
		if !slices.Contains(ibans, account) {
			ibans = append(ibans, account)
		}
	}
	return ibans, nil
}
