package check

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// supersedes reports whether the invoice reverses or deducts that of a run.
func (c *checker) supersedes(run string) bool {
	return run == string(c.Claim.Reverses) || slices.Contains(c.Claim.Deducts, run)
}

// stands reports whether an earlier invoice can be reversed or deducted. An advance can be again if what has deducted it is reversed now.
func (c *checker) stands(earlier books.Earlier) bool {
	return earlier.Kind != "" && earlier.Status == books.Posted && earlier.Currency == c.Invoice.Currency &&
		(earlier.SupersededBy == "" || earlier.SupersededBy == c.Claim.Reverses)
}

// yearOf is the year that a number belongs to. A correction or a cancellation that bears its original's number may be written in a later one.
func (c *checker) yearOf(e books.Earlier) int {
	for range c.Earlier { // An ERP's entries could supersede each other in a circle.
		original := slices.IndexFunc(c.Earlier, func(other books.Earlier) bool {
			return string(other.SupersededBy) == e.Run && identifier.Key(other.Number) == identifier.Key(e.Number)
		})
		if original < 0 || e.Run == "" {
			break
		}
		e = c.Earlier[original]
	}
	return e.IssueDate.Day().Year()
}

// ownYear is yearOf for the invoice that is checked.
func (c *checker) ownYear() int {
	for _, e := range c.Earlier {
		if e.Run != "" && e.Run == string(c.Claim.Reverses) && identifier.Key(e.Number) == identifier.Key(c.Invoice.Number) {
			return c.yearOf(e)
		}
	}
	return c.Invoice.IssueDate.Day().Year()
}

// cited finds the invoice that a citation means. Of several with its number it prefers one that stands, and then the newest.
func (c *checker) cited(citation invoice.Citation) (books.Earlier, bool) {
	named := slices.DeleteFunc(slices.Clone(c.Earlier), func(e books.Earlier) bool {
		return identifier.Key(e.Number) != identifier.Key(citation.Number) || e.Total.Decimal().IsNegative()
	})
	if citation.IssueDate != "" {
		year := citation.IssueDate.Day().Year()
		if exact := slices.IndexFunc(named, func(e books.Earlier) bool { return e.IssueDate == citation.IssueDate }); exact >= 0 {
			year = c.yearOf(named[exact])
		}
		named = slices.DeleteFunc(named, func(e books.Earlier) bool { return c.yearOf(e) != year })
	}
	if len(named) == 0 {
		return books.Earlier{}, false
	}
	return slices.MaxFunc(named, func(a, b books.Earlier) int {
		return cmp.Or(compare(a.SupersededBy == "", b.SupersededBy == ""), cmp.Compare(a.IssueDate, b.IssueDate))
	}), true
}

// compare puts false before true.
func compare(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

// original finds the invoice that this one corrects or cancels.
func (c *checker) original() {
	i, told := c.Invoice, c.Coding.Replaces
	if told == booking.None || told == "" && !i.IsCredit() && c.Claim.Kind != books.Correction {
		return
	}
	citations := i.Cites
	if told != "" || len(citations) == 0 {
		citations = []invoice.Citation{{Number: cmp.Or(told, i.Number)}}
	}
	var originals []books.Earlier
	for _, citation := range citations {
		// The correction of a final invoice cites its advances too.
		if earlier, found := c.cited(citation); found && (len(citations) == 1 || earlier.Kind != books.Advance && earlier.SupersededBy == "") {
			originals = append(originals, earlier)
		}
	}
	sure := len(originals) == 1 && c.stands(originals[0])
	switch {
	case sure && !i.IsCredit():
		c.correction(originals[0])
	case sure && originals[0].Total.Decimal().Neg().Equal(i.Total()):
		c.cancellation(originals[0])
	case told != "":
		c.need("correction", "replaces", message.New("cannot_replace",
			"Invoice {number} is not posted, was reversed before, is in another currency, or is not what this credit takes back in full.", told))
	case !i.IsCredit():
		c.need("correction", "replaces", message.New("original_unknown",
			"It corrects invoice {number}, which the books cannot reverse; see that the two are not both paid.", citations[0].Number))
	}
}

func (c *checker) reverse(original books.Earlier) {
	c.Claim.Reverses, c.booking.Reverses = field.Text(original.Run), new(c.booked(original))
}

// correction asks a person, since some suppliers send only the difference under the same type.
func (c *checker) correction(original books.Earlier) {
	c.reverse(original)
	if c.Claim.Kind != books.Advance {
		c.Claim.Kind = books.Correction
	}
	if total := field.Money(original.Total.Decimal()); c.Coding.Replaces == "" {
		c.note("correction", Person, total, field.Money(c.Invoice.Total()), message.New("replaces_invoice",
			"It replaces invoice {number} over {total}, which will be reversed. If it only bills a difference, it replaces none.", original.Number, total))
	}
}

var saysCancelled = regexp.MustCompile(`(?i)storn|cancel|annul`)

// cancellation frees the original's quantities. So a person confirms one that may as well be a rebate of the whole price.
func (c *checker) cancellation(original books.Earlier) {
	i, verdict := c.Invoice, Person
	c.reverse(original)
	c.Claim.Kind, c.booking.Cancels = books.Cancellation, true
	if c.Coding.Replaces != "" || i.TypeCode == "384" || identifier.Key(i.Number) == identifier.Key(original.Number) || slices.ContainsFunc(i.Notes, saysCancelled.MatchString) {
		verdict = Post
	}
	c.note("cancellation", verdict, "", field.Text(original.Number),
		message.New("cancels_invoice", "It cancels invoice {number}, whose goods can then be billed again.", original.Number))
}

// booked gives a posting that has no bookings those that the export writes for it.
func (c *checker) booked(earlier books.Earlier) booking.Booked {
	bookings := []booking.Booking(earlier.Bookings)
	if bookings == nil && earlier.Stated != nil {
		bookings, _ = c.settings().Afterwards(earlier.Stated.Invoice(), earlier.Account, earlier.CostCentre)
	}
	return booking.Booked{Number: field.Text(earlier.Number), Bookings: bookings}
}
