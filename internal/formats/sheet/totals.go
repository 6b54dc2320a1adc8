package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const totalWords = `(grand |sub-?)?totals?|sum|count|(gesamt|zwischen|end)?summen?|gesamt(betrag|wert)?|(gesamt|teil)?ergebnis|insgesamt|übertrag|anzahl`

var (
	// SAP marks its sums with stars.
	totalLabel = regexp.MustCompile(`(?i)^(\*+|[Σ∑]|(` + totalWords + `)(:.*| \(.*\))?)$`)
	// A subtotal names its group, as in "Summe PO-7" or "PO-7 Total".
	subtotalLabel = regexp.MustCompile(`(?i)^\*|^(` + totalWords + `)[ :]|[ ](` + totalWords + `):?$`)
)

// withoutTotals returns the rows that hold data, and the numbers of those that sum up others.
func (h Header) withoutTotals(rows []record) (data []record, totals []int) {
	for i, row := range slices.Backward(rows) {
		if h.isTotal(row, i > 0 && len(data) == 0) {
			totals = append(totals, row.number)
		} else {
			data = append(data, row)
		}
	}
	slices.Reverse(data)
	slices.Reverse(totals)
	return data, totals
}

// isTotal holds for a row that has all its required cells only if the first is a label and the others are numbers.
// So a supplier or an article may be called Total.
func (h Header) isTotal(row record, isBelowData bool) bool {
	isWord := func(c Column) bool {
		return (c.Required || c.Type == Code) && strings.ContainsFunc(h.cell(row, c.Field).text, unicode.IsLetter)
	}
	if totalLabel.MatchString(h.cell(row, h.layout.Columns[0].Field).text) && !slices.ContainsFunc(h.layout.Columns[1:], isWord) {
		return true
	}
	var lacksCell, hasCode, hasNumber bool
	for _, column := range h.layout.Columns {
		text := h.cell(row, column.Field).text
		lacksCell = lacksCell || column.Required && text == "" && !slices.Contains(h.dialect.Carried, column.Field)
		hasCode = hasCode || column.Type == Code && text != ""
		hasNumber = hasNumber || column.Type == Number && text != ""
	}
	first := slices.IndexFunc(row.cells, func(c cell) bool { return c.text != "" })
	switch label := row.cells[first].text; {
	case !lacksCell:
		return false
	case totalLabel.MatchString(label):
		return true
	case subtotalLabel.MatchString(label):
		return h.sumsUp()
	default:
		return isBelowData && !hasCode && (hasNumber || h.sumsUp() && startsWithDigit.MatchString(label))
	}
}

var startsWithDigit = regexp.MustCompile(`^\d`)

// sumsUp reports whether the table has anything to add up.
func (h Header) sumsUp() bool {
	return slices.ContainsFunc(h.layout.Columns, func(c Column) bool { return c.Type == Number })
}
