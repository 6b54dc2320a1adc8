// Package payables is the built-in application for accounts payable. The engine does not know
// it: the commands hand it in as tools, and the built-in project's YAML has the steps and the policy.
//
// This package only declares the tools. The work is done below it:
//
//	intake      finds the invoices among the files of a mail
//	invoice     reads electronic invoices
//	check       compares an invoice with the law, its supplier and its order
//	booking     works out its amounts, accounts and tax keys
//	books       owns the tables, their migrations and their queries
//	imports     reads suppliers, orders and receipts from an ERP's exports
//	export      writes what accounting takes over
//	payment     works out what is paid, and writes SEPA files
//	bank        reads statements
//	identifier  says when two spellings mean the same
//	field       has the exact numbers and the texts that all of them use
package payables

import (
	"context"
	"slices"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/check"
	"github.com/bridle/bridle/internal/language/plan"
)

// Tools returns the application's tools.
func Tools() []activities.GoTool {
	return slices.Concat(fileTools(), booksTools(), paymentTools(), accountingTools())
}

// fileTools are in every project. They reach no database.
func fileTools() []activities.GoTool {
	return []activities.GoTool{
		fileTool("invoice.read", readInvoice,
			"Read an invoice as it is stated: XRechnung or Peppol XML, a ZUGFeRD or Factur-X PDF, or the text or pages of any other PDF."),
		fileTool("invoice.sort", sortFiles, "Tell the invoices among some files from what comes along, such as terms and conditions."),
		fileTool("invoice.form", pure(stated.form), "Give what the form for keying in holds for an invoice."),
		fileTool("invoice.enter", pure(check.Keyed.Document), "Make an invoice of what was read off a PDF, and compare it with the PDF's text."),
		fileTool("invoice.check", pure(check.Invoice), "Check an invoice against the law, the supplier, earlier invoices and its order."),
		fileTool("invoice.code", pure(check.Approval.Coding), "Add a person's answer to what was said of an invoice before, and tell whether it must be checked again."),
		fileTool("invoice.export", exportBatch, "Write posted invoices as plain CSV and, given its settings, as DATEV batches."),
		fileTool("table.read_list", readList, "Read accounts, cost centres, tax keys or standing orders from a CSV or xlsx file."),
		fileTool("table.read", readTable, "Read suppliers, order lines or goods receipts from a CSV or xlsx file."),
	}
}

// booksTools exist only where a project declares them with go: true. So a project
// can have a tool of its own under any of these names, in SQL or for an ERP.
func booksTools() []activities.GoTool {
	return []activities.GoTool{
		booksRead("books.supplier", books.Books.Supplier, usual,
			"Find a supplier by VAT id or, if the invoice or the books have none, by a name that no other has."),
		booksRead("books.suppliers", books.Books.Suppliers, usual, "List the suppliers."),
		booksRead("books.similar_invoices", books.Books.SimilarInvoices, usual,
			"List a supplier's invoices with a like number or the same total, those that are cited, and open advances, drafts included."),
		booksRead("books.orders", books.Books.Orders, usual, "Read those of a supplier's purchase orders that have one of the numbers."),
		booksRead("books.order", books.Books.Order, usual, "Read a purchase order, with what was received and what other invoices have billed."),
		booksRead("books.correspondence", books.Books.Correspondence, usual, "Read what purchasing has noted about a supplier, such as agreed price changes."),
		booksRead("books.entry", books.Books.Entry, usual, "Find the entry that a run has made, or one by its id."),
		booksWrite("books.draft", books.Books.Draft, short, "Enter an invoice as a draft. It is a conflict if another has taken its number or billed its orders meanwhile."),
		booksWrite("books.release", withoutResult(books.Books.Release), short, "Give up a draft, so that its number and quantities are free again."),
		booksTool("books.post", plan.Write, post, short, "Post an invoice for payment."),
		booksRead("books.history", books.Books.History, usual, "Find earlier rejections of an invoice, and its supplier's standing orders."),
		booksRead("books.register", books.Books.Register, usual, "List invoices in every state, the newest first."),
		booksRead("books.open_orders", books.Books.OpenOrders, usual, "List the lines of orders of which more can still be billed."),
		booksWrite("books.note_arrival", withoutResult(books.Books.NoteArrival), short, "Keep an invoice that has no entry in the register."),

		booksWrite("books.add_supplier", books.Books.AddSupplier, short, "Add a supplier, without a bank account."),
		booksWrite("books.set_accounts", withoutResult(books.Books.SetAccounts), long, "Change the bank accounts to which suppliers are paid."),
		booksRead("books.list", books.Books.List, usual, "List the accounts, the cost centres or the tax keys."),
		booksWrite("books.set_list", withoutResult(books.Books.SetList), long, "Put a list in place of the one that the books have."),

		booksTool("books.read_table", plan.Read, readTableForBooks, long,
			"Read suppliers, bank accounts, order lines or goods receipts from a CSV or xlsx file, with the layouts that the books remember."),
		booksTool("books.rank_table", plan.Read, rankTable, long, "Say when a file is imported among others: suppliers have the lowest number, and receipts the highest."),
		booksWrite("books.remember_layout", withoutResult(books.Books.RememberLayout), short, "Keep what a person has said of a file for all files with its header."),
		booksTool("books.review_import", plan.Read, reviewImport, long, "List the rows of an import that do not fit the books, and the accounts and blocks that it would change."),
		booksRead("books.import_faults", books.Books.ImportFaults, long, "List the rows of an import that do not fit the books."),
		booksRead("books.changing_accounts", books.Books.ChangingAccounts, usual, "List the suppliers whose bank accounts an import would change."),
		booksTool("books.import", plan.Write, importRows, long,
			"Add or update suppliers, orders and receipts, all or none. What a row leaves out stays as it is. It lists the orders whose receipts have changed."),
		booksWrite("books.begin_export", withoutResult(books.Books.BeginExport), short, "Put the posted invoices that no batch has taken into this one, up to 10,000."),
		booksWrite("books.cancel_export", withoutResult(books.Books.CancelExport), short, "Leave the invoices of a batch to the next one."),
		booksRead("books.exported", books.Books.Exported, usual, "List the invoices of a batch."),

		booksRead("books.overdue_items", books.Books.OverdueItems, usual, "List our invoices that are unpaid and were due before a day."),
		booksRead("books.open_item", books.Books.OpenItem, usual, "Read one of our invoices."),
		booksRead("books.reminder", books.Books.Reminder, usual, "Find a reminder that was written."),
		booksWrite("books.remind", books.Books.Remind, short, "Put a payment reminder in the outbox."),
	}
}

func post(ctx context.Context, call activities.Call, b books.Books, posting books.NewPosting) (books.Entry, error) {
	return b.Post(ctx, posting, time.Now().In(call.Location()))
}
