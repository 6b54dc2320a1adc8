package check

import (
	"cmp"

	"github.com/bridle/bridle/internal/apps/payables/booking"
)

// settings are the defaults where the case has none.
func (c *checker) settings() booking.Settings { return *cmp.Or(c.Accounting, &booking.Settings{}) }

// bookings settles the accounts and the tax keys. Where those are left to the export, it still notes a tax that is not sure.
func (c *checker) bookings() {
	i := c.Invoice.Invoice
	if c.Accounting == nil {
		for _, tax := range i.Taxes {
			if _, doubt := c.settings().TaxName(i, tax); doubt != nil {
				c.note("tax_key", Person, "", tax.Category, *doubt)
			}
		}
		return
	}
	c.booking.Invoice, c.booking.Choice, c.booking.Account = i, c.Coding.Choice, cmp.Or(c.Supplier.ExpenseAccount, c.Case.Account)
	c.booking.Split = c.Coding.Split
	plan := c.Accounting.Plan(c.booking)
	c.Report.Account, c.Bookings = plan.Account, plan.Bookings
	for _, gap := range plan.Gaps {
		c.need(gap.Needs, gap.Needs, gap.Message)
	}
}
