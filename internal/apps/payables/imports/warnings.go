package imports

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/formats/sheet"
	"github.com/bridle/bridle/internal/protocol/message"
)

// A rowWarning is given once, for all the rows that it is about.
type rowWarning int

const (
	amountDiffers rowWarning = iota
	takenForPercent
	groupedCode
	accountsRunOut
	receiptsNotDone
	customersLeftOut
	otherDocumentsLeftOut
	totalsLeftOut
	rowWarnings // how many there are
)

func (i *importer) note(warning rowWarning, row sheet.Row) {
	if rows := i.noted[warning]; len(rows) == 0 || rows[len(rows)-1] != row.Number {
		i.noted[warning] = append(rows, row.Number)
	}
}

var groupedDigits = regexp.MustCompile(`^[1-9]\d{0,2}([.,' ]\d{3})+$`)

// doubtCodes changes none, since 440.100 may well be an account.
func (i *importer) doubtCodes(row sheet.Row, codes ...string) {
	if slices.ContainsFunc(codes, groupedDigits.MatchString) {
		i.note(groupedCode, row)
	}
}

func (i *importer) warnOfRows() {
	for warning := range rowWarnings {
		if rows := i.noted[warning]; len(rows) > 0 {
			i.warnings = append(i.warnings, i.word(warning, listRows(rows)))
		}
	}
}

func (i *importer) word(warning rowWarning, rows string) message.Message {
	switch warning {
	case amountDiffers:
		return message.New("amount_differs", "{rows}: {column} is not the quantity times the price, less the discount; the file may lack a discount or a price unit", rows, i.header.Of("amount"))
	case takenForPercent:
		return message.New("taken_for_percent", "{rows}: {column} was taken for a percentage; if it is an amount, map it to discount_amount", rows, i.header.Of("discount"))
	case groupedCode:
		return message.New("grouped_code", "{rows}: an id or an account is written like an amount, and was kept so; if a spreadsheet has grouped its digits, export the column as text", rows)
	case accountsRunOut:
		return message.New("account_run_out", "{rows}: a bank account that is no longer valid was left out", rows)
	case receiptsNotDone:
		return message.New("receipt_not_done", "{rows}: by its {column}, the receipt has brought nothing, and counts as zero", rows, i.header.Of("status"))
	case customersLeftOut:
		return message.New("customers_left_out", "{rows}: left out as the account of a customer", rows)
	case otherDocumentsLeftOut:
		return message.New("other_documents_left_out", "{rows}: left out, since the document is not an order", rows)
	default:
		return message.New("totals_left_out", "{rows}: left out as a total", rows)
	}
}

func listRows(rows []int) string {
	const shown = 5
	if len(rows) == 1 {
		return fmt.Sprint("row ", rows[0])
	}
	var numbers []string
	for _, row := range rows[:min(len(rows), shown)] {
		numbers = append(numbers, strconv.Itoa(row))
	}
	if len(rows) > shown {
		return fmt.Sprintf("rows %s and %d more", strings.Join(numbers, ", "), len(rows)-shown)
	}
	return "rows " + strings.Join(numbers, ", ")
}

var (
	looksLikeBlock = regexp.MustCompile(`(?i)sperr|^sper[a-z]$|^loevm|block|\bhold\b|_hold|stop|storn|cancel|lösch|loesch|delet|insolv|inaktiv|inactive|freigabe|freigegeben|released|approved|frozen|suspend`)
	looksLikeMoney = regexp.MustCompile(`(?i)rabatt|\brab\b|nachl(ass|\.)|skonto|bonus|zuschlag|abschlag|aufschlag|fracht|gebühr|preis|betrag|wert\b|summe|anzahlung|fakturiert|berechnet|` +
		`disc|rebate|surcharge|freight|\bfee|price|amount|value|total|\bcosts?\b|prepay|invoiced|billed|[%\p{Sc}]|\b(EUR|USD|CHF|GBP)\b`)
	hasDigit = regexp.MustCompile(`\d`)
)

// warnOfUnused passes over a column that is empty or zero throughout, since nothing of it was lost.
func (i *importer) warnOfUnused(columns []sheet.UnusedColumn) {
	for _, c := range columns {
		i.UnusedColumns = append(i.UnusedColumns, c.Header)
		switch {
		case c.Example == "":
		case looksLikeBlock.MatchString(c.Header):
			i.warnings = append(i.warnings, message.New("unused_block_column",
				"the column {column:q} looks like a block, with values such as {example:q}, but was not read; if it is one, map it to blocked", c.Header, c.Example))
		case looksLikeMoney.MatchString(c.Header) && hasDigit.MatchString(c.Example) || looksLikeAmount.MatchString(c.Example):
			i.warnings = append(i.warnings, message.New("unused_money_column",
				"the column {column:q} looks like money, with values such as {example:q}, but was not read; if it bears on what may be billed, map it", c.Header, c.Example))
		}
	}
}

var looksLikeAmount = regexp.MustCompile(`^[-\d.,' ]*\d[-\d.,' ]*(%|\p{Sc}|EUR|USD|CHF|GBP)$|^(\p{Sc}|EUR|USD|CHF|GBP)[-\d.,' ]+$`)
