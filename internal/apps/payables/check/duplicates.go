package check

import (
	"fmt"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/protocol/message"
)

func (c *checker) duplicates() {
	for _, earlier := range c.Earlier {
		switch {
		case earlier.Reversed:
			c.reversedBefore(earlier)
		case identifier.Key(earlier.Number) == identifier.Key(c.Invoice.Number) && earlier.Total.Decimal().IsNegative() == c.Invoice.IsCredit():
			c.sameNumber(earlier)
		case earlier.Run == "" || !c.supersedes(earlier.Run):
			c.otherNumber(earlier)
		}
	}
}

func (c *checker) noteEarlier(earlier books.Earlier, check string, verdict Verdict, m message.Message) {
	c.note(check, verdict, "a new invoice", field.Text(fmt.Sprintf("%s (%s, run %s)", earlier.Number, earlier.Status, earlier.Run)), m)
}

func (c *checker) duplicateOf(earlier books.Earlier) {
	c.IsCopy = c.IsCopy || earlier.Total.Decimal().Equal(c.Invoice.Total())
	c.noteEarlier(earlier, "duplicate", Refuse,
		message.New("duplicate_invoice", "It is a duplicate of {number} ({status}, run {run}).", earlier.Number, earlier.Status, earlier.Run))
}

func (c *checker) sameTotal(earlier books.Earlier) {
	c.noteEarlier(earlier, "possible_duplicate", Person,
		message.New("same_total", "It may be a duplicate of {number} ({status}, run {run}), which has the same total.", earlier.Number, earlier.Status, earlier.Run))
}

// reversedBefore frees the number, and asks a person, since the supplier may only have sent the wrong invoice again.
func (c *checker) reversedBefore(earlier books.Earlier) {
	if identifier.Key(earlier.Number) == identifier.Key(c.Invoice.Number) || identifier.Bare(earlier.Number) == identifier.Bare(c.Invoice.Number) {
		c.noteEarlier(earlier, "possible_duplicate", Person,
			message.New("reversed_before", "Invoice {number} was posted before, and we have reversed it (run {run}).", earlier.Number, earlier.SupersededBy))
		c.Claim.Besides = append(c.Claim.Besides, earlier.Run)
	}
}

// sameNumber lets a number be used again by a correction, after a cancellation, and in another year.
func (c *checker) sameNumber(earlier books.Earlier) {
	i := c.Invoice
	sameTotal, corrects := earlier.Total.Decimal().Equal(i.Total()), books.KindOf(i.Invoice) == books.Correction
	sameDocument := sameTotal && earlier.IssueDate == i.IssueDate && (!corrects || earlier.Kind == books.Correction)
	otherYear := c.yearOf(earlier) != c.ownYear()
	switch {
	case earlier.Kind == "" || sameDocument || !corrects && !otherYear && earlier.SupersededBy == "":
		c.duplicateOf(earlier)
		return
	case corrects:
	case !otherYear:
		c.noteEarlier(earlier, "possible_duplicate", Person,
			message.New("number_used_again", "It has the number of an invoice that was reversed or deducted (run {run}).", earlier.Run))
	case sameTotal:
		c.sameTotal(earlier)
	}
	c.Claim.Besides = append(c.Claim.Besides, earlier.Run)
}

func (c *checker) otherNumber(earlier books.Earlier) {
	i := c.Invoice
	sameTotal := earlier.Total.Decimal().Equal(i.Total())
	sameCharacters := identifier.Bare(earlier.Number) == identifier.Bare(i.Number)
	// The quantities do not show a supply that is billed twice while its order has another open.
	sameSupply := i.SupplyDate != "" && earlier.SupplyDate == i.SupplyDate
	switch {
	case sameTotal && sameCharacters && (earlier.Kind == "" || earlier.IssueDate == i.IssueDate):
		c.duplicateOf(earlier)
	case earlier.SupersededBy != "" && !sameCharacters:
	case sameTotal && (identifier.Resemble(earlier.Number, string(i.Number)) || earlier.IssueDate == i.IssueDate || sameSupply):
		c.sameTotal(earlier)
	case sameCharacters && earlier.Total.Decimal().IsNegative() == i.IsCredit(): // 1-23 and 12-3 may well be two invoices.
		c.noteEarlier(earlier, "possible_duplicate", Person, message.New("similar_number",
			"It may be a duplicate of {number} ({status}, run {run}), whose number differs only in its separators.", earlier.Number, earlier.Status, earlier.Run))
	}
}
