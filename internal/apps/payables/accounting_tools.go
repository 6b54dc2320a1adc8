package payables

import (
	"context"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/language/plan"
)

// accountingTools correct postings, and end a month.
func accountingTools() []activities.GoTool {
	return []activities.GoTool{
		booksRead("books.review_recoding", books.Books.ReviewRecoding, usual, "Say how a posting is booked, and what a change would make of it."),
		booksTool("books.recode", plan.Write, recode, usual, "Put other bookings in place of those of a posting that is not yet exported."),
		booksRead("books.review_reversal", books.Books.ReviewReversal, usual, "Say what reversing a posting would do, or why it cannot be reversed."),
		booksRead("books.reversal", books.Books.Entry, usual, "Find the reversal that a run has made."), // books.entry may be an ERP's.
		booksTool("books.reverse", plan.Write, reverse, usual, "Post an entry that takes another back."),

		booksRead("books.preview_export", books.Books.PreviewExport, usual, "List what an export would take."),
		booksRead("books.review_closing", books.Books.ReviewClosing, usual, "Say whether a month can be closed, and which of its invoices are undecided."),
		booksWrite("books.close_period", withoutResult(books.Books.ClosePeriod), usual, "Close a month, and all before it."),
		booksRead("books.unbilled", books.Books.Unbilled, long, "List what was received by a day, and not billed by then."),
	}
}

func recode(ctx context.Context, call activities.Call, b books.Books, r books.Recoding) ([]struct{}, error) {
	return []struct{}{}, b.Recode(ctx, r, time.Now().In(call.Location()))
}

func reverse(ctx context.Context, call activities.Call, b books.Books, r books.NewReversal) (books.Entry, error) {
	return b.Reverse(ctx, r, time.Now().In(call.Location()))
}
