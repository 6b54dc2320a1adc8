package payables

import (
	"context"
	"fmt"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/bank"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/language/plan"
)

// paymentTools pay invoices, and read what the bank has booked.
func paymentTools() []activities.GoTool {
	return []activities.GoTool{
		booksRead("books.propose_payments", books.Books.ProposePayments, long, "Work out the transfers for what is due until a day, and what is left out."),
		booksTool("books.make_payment_file", plan.Write, makePaymentFile, long, "Put these transfers into a payment file."),
		booksTool("books.sepa_file", plan.Read, writeSEPAFile, usual, "Write a payment file as SEPA credit transfers, in the format pain.001.001.09."),
		booksWrite("books.settle_unowed", withoutResult(books.Books.SettleUnowed), long, "Close the invoices that were prepaid, or cancelled before they were paid."),
		booksRead("books.payment_file", books.Books.PaymentFile, usual, "Find a payment file by its id or its run."),
		booksRead("books.payment_files", books.Books.PaymentFiles, usual, "List the payment files."),
		booksWrite("books.withdraw_payment_file", withoutResult(books.Books.WithdrawPaymentFile), usual, "Withdraw a payment file, so that its invoices are proposed again."),
		booksRead("books.payable", books.Books.Payable, usual, "Find a posted invoice, with what is owed on it and how far it is paid."),
		booksWrite("books.mark_payment", withoutResult(books.Books.MarkPayment), usual, "Mark an invoice as blocked, unblocked, paid or unpaid."),
		booksRead("books.review_cutover", books.Books.ReviewCutover, long, "Count the unpaid invoices that were due by a day, and list the unconfirmed ones that are due later."),
		booksWrite("books.cut_over", withoutResult(books.Books.CutOver), long, "Mark the invoices that were due by a day as paid, and let the others be paid."),

		fileTool("bank.read_statement", readStatement, "Read the lines of a bank statement in the format camt.053."),
		booksWrite("books.import_statement", books.Books.ImportStatement, long, "Keep each line of a statement once, and book those that match exactly."),
		booksRead("books.bank_line", books.Books.BankLine, usual, "Read a line of a statement."),
		booksRead("books.open_bank_lines", books.Books.OpenBankLines, usual, "List the lines of statements that nobody has assigned."),
		booksRead("books.candidates", books.Books.Candidates, usual, "List the invoices and payment files that a line of a statement may be for."),
		booksRead("books.review_assignment", books.Books.ReviewAssignment, usual, "Say what an assignment of a line would do, or why it cannot be booked."),
		booksWrite("books.assign_bank_line", books.Books.AssignBankLine, usual, "Book a line of a statement."),
	}
}

func makePaymentFile(ctx context.Context, _ activities.Call, b books.Books, f books.NewPaymentFile) (books.PaymentFile, error) {
	return b.MakePaymentFile(ctx, f, time.Now())
}

type sepaRequest struct {
	books.OfPaymentFile
	NotBefore field.Text `json:"not_before" schema:"date"`
}

func writeSEPAFile(ctx context.Context, call activities.Call, b books.Books, request sepaRequest) (activities.File, error) {
	order, err := b.OrderToTheBank(ctx, request.OfPaymentFile, request.NotBefore)
	if err != nil {
		return activities.File{}, err
	}
	content, err := order.XML()
	if err != nil {
		return activities.File{}, err
	}
	return call.WriteFile(ctx, order.ID+".xml", content)
}

type statementFile struct {
	File activities.File `json:"file"`
}

type statement struct {
	Lines    []bank.Line    `json:"lines"`
	Warnings []books.Remark `json:"warnings"`
}

func readStatement(ctx context.Context, call activities.Call, args statementFile) (statement, error) {
	content, err := call.ReadFile(ctx, args.File)
	if err != nil {
		return statement{}, err
	}
	lines, warnings, err := bank.Read(content)
	if err != nil {
		return statement{}, fmt.Errorf("nothing of %s was imported: %w", args.File.Name, err)
	}
	return statement{append([]bank.Line{}, lines...), books.Remarks(warnings)}, nil
}
