package books

import (
	"context"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/protocol/message"
)

// RecodingRequest names a posting. Without a change, it asks only how that is booked.
type RecodingRequest struct {
	OfPayable
	Change     *booking.Change  `json:"change,omitempty"`
	Accounting booking.Settings `json:"accounting" schema:"open"`
}

// RecodingReview is what a change would make of a posting.
type RecodingReview struct {
	Subject
	Before Bookings `json:"before"`
	After  Bookings `json:"after"`
	// Faults say what is wrong with the change.
	Faults []Remark `json:"faults"`
}

func (c correctable) obstaclesToRecoding() []message.Message {
	if obstacles := c.obstacles(); obstacles != nil || c.export == "" {
		return obstacles
	}
	return []message.Message{message.New("exported_before", "Accounting has it already (export {export}). Reverse it, and check it again.", c.export)}
}

// ReviewRecoding holds a change to the imported lists, and to the rules of a posting.
func (b Books) ReviewRecoding(ctx context.Context, request RecodingRequest) (RecodingReview, error) {
	c, err := b.correctableNamed(ctx, request.OfPayable)
	if err != nil {
		return RecodingReview{}, err
	}
	review := RecodingReview{Subject: c.subject(c.obstaclesToRecoding()), Before: c.booked(request.Accounting), After: Bookings{}, Faults: []Remark{}}
	if request.Change == nil {
		return review, nil
	}
	after, gaps := request.Accounting.Recoded(c.stated.Invoice(), c.Bookings, *request.Change)
	if c.Bookings == nil {
		after, gaps = request.Accounting.FirstCoded(c.stated.Invoice(), booking.Use{Account: c.Account, CostCentre: c.CostCentre}, *request.Change)
	}
	faults, err := b.notInLists(ctx, *request.Change)
	faults = append(faults, each(gaps, func(gap booking.Gap) message.Message { return gap.Message })...)
	if len(faults) == 0 && sameBookings(review.Before, after) {
		faults = append(faults, message.New("nothing_changes", "That is how it is booked already."))
	}
	review.After, review.Faults = append(review.After, after...), Remarks(faults)
	return review, err
}

// notInLists allows anything where a list was never imported.
func (b Books) notInLists(ctx context.Context, change booking.Change) (faults []message.Message, _ error) {
	shares := append([]booking.Share{{Account: change.Account, CostCentre: change.CostCentre, TaxKey: change.TaxKey}}, change.Split...)
	for _, list := range []struct {
		name, field string
		code        func(booking.Share) field.Text
	}{
		{Accounts, "account", func(s booking.Share) field.Text { return s.Account }},
		{CostCentres, "cost_centre", func(s booking.Share) field.Text { return s.CostCentre }},
		{TaxKeys, "tax_key", func(s booking.Share) field.Text { return s.TaxKey }},
	} {
		known, err := items.all(ctx, b, list.name)
		if err != nil {
			return nil, err
		}
		for _, code := range slices.Compact(slices.Sorted(slices.Values(each(shares, list.code)))) {
			isGiven := code != "" && (code != booking.None || list.name != TaxKeys)
			if isGiven && len(known) > 0 && !slices.ContainsFunc(known, func(i Item) bool { return i.Code == string(code) }) {
				faults = append(faults, message.New("not_in_list", "The list for {field:q} does not have {code}.", list.field, code))
			}
		}
	}
	return faults, nil
}

// Recoding is a change as it was approved.
type Recoding struct {
	Reason field.Text `json:"reason"`
	Before Bookings   `json:"booked_so_far"`
	After  Bookings   `json:"booked_anew"`
	Entry  int        `json:"entry"`
	Run    string     `json:"run"`
}

var recodingsOfRun = oneColumn[int]("select count(*) from recodings where run = $1")

// Recode puts other bookings in place of a posting's, and keeps both. It is stale if an export or another correction has got there first.
// A run recodes once, so to ask again changes nothing.
func (b Books) Recode(ctx context.Context, r Recoding, now time.Time) error {
	done, err := recodingsOfRun.first(ctx, b, nil, r.Run)
	if err != nil || done > 0 {
		return err
	}
	c, err := b.correctable(ctx, r.Entry)
	if err != nil {
		return err
	}
	owed := payable{stated: c.stated, bookings: c.Bookings}.owed()
	first := slices.IndexFunc(r.After, func(b booking.Booking) bool { return b.Part == booking.Supply })
	switch {
	case c.obstaclesToRecoding() != nil || c.Bookings != nil && !sameBookings(c.Bookings, r.Before):
		return stale("invoice %s was exported or corrected meanwhile; look at it again", c.Number)
	case r.Reason == "":
		return refused("invoice %s is recoded only with a reason", c.Number)
	case first < 0 || !booking.Sum(r.After).Equal(owed):
		return refused("the bookings of invoice %s must have a supply and come to %s; to change the amount, reverse it", c.Number, cents(owed))
	}
	err = b.exec(ctx, "insert into recodings (run, invoice, day, reason, bookings_before, bookings_after) values ($1, $2, $3, $4, $5, $6)",
		r.Run, c.id, now.Format(time.DateOnly), r.Reason, append(Bookings{}, r.Before...), r.After)
	if err != nil {
		return err
	}
	return b.exec(ctx, "update invoices set bookings = $2, account = $3, cost_centre = $4 where id = $1", c.id, r.After, r.After[first].Account, r.After[first].CostCentre)
}
