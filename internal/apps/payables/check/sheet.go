package check

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Sheet is what a person who decides is shown, in this order.
type Sheet struct {
	Findings []books.Remark `json:"findings"`
	Supplier field.Text     `json:"supplier"`
	Invoice  field.Text     `json:"invoice"`
	Date     field.Text     `json:"date"`
	Order    field.Text     `json:"order"`
	Total    Amount         `json:"total"`
	ToPay    Amount         `json:"to_pay"`
	Lines    []Comparison   `json:"lines"`
}

// Amount is money.
type Amount struct {
	Amount   field.Number `json:"amount"`
	Currency field.Text   `json:"currency"`
}

// Comparison is a line of the invoice beside the line of the order that it bills, if there is one.
type Comparison struct {
	Line         field.Text   `json:"line"`
	Item         field.Text   `json:"item"`
	Quantity     field.Number `json:"quantity"`
	Ordered      field.Number `json:"ordered"`
	Received     field.Number `json:"received"`
	BilledBefore field.Number `json:"billed_before"`
	Net          field.Number `json:"net"`
	AtOrderPrice field.Number `json:"at_order_price"`
	OrderLine    field.Text   `json:"order_line"`
}

func (c *checker) sheet() Sheet {
	i := c.Invoice.Invoice
	s := Sheet{
		Findings: []books.Remark{}, Supplier: i.Seller.Name, Invoice: i.Number, Date: i.IssueDate, Order: c.Invoice.Lookup.Order, Lines: []Comparison{},
		Total: Amount{field.NumberOf(i.Total()), i.Currency}, ToPay: Amount{field.NumberOf(i.Owed()), i.Currency},
	}
	if c.Supplier != nil {
		s.Supplier = field.Text(c.Supplier.Name)
	}
	var orders []string
	for _, order := range c.Claim.Orders {
		orders = append(orders, string(order.Number))
	}
	if c.Claim.Standing != nil {
		orders = []string{c.Claim.Standing.Order}
	}
	s.Order = cmp.Or(field.Text(strings.Join(orders, ", ")), s.Order)

	remark := func(m message.Message) {
		s.Findings = append(s.Findings, books.Remark{Text: m.Text, Code: m.Code, Params: m.Params})
	}
	for _, f := range c.Findings {
		remark(message.Message{Text: f.Text, Code: f.Code, Params: f.Params})
		if f.Needs != "" {
			remark(message.New("field_needed", "To post it, fill in {field:q}.", f.Needs))
		}
	}
	for n, line := range i.Lines[:min(len(i.Lines), linesShown)] {
		if !line.Informative {
			s.Lines = append(s.Lines, compared(i, line, c.matched[n]))
		}
	}
	if more := len(i.Lines) - linesShown; more > 0 {
		remark(message.New("more_lines", "The invoice has {count} more lines than are shown here.", more))
	}
	return s
}

func compared(i invoice.Invoice, line invoice.Line, ordered *slot) Comparison {
	row := Comparison{Line: line.ID, Item: cmp.Or(line.Name, line.Article), Quantity: field.NumberOf(i.Signed(line.Quantity)), Net: field.Number(field.Money(i.Signed(line.Net)))}
	if ordered == nil {
		return row
	}
	row.OrderLine = field.Text(fmt.Sprintf("%s / %s", ordered.order.Number, ordered.Line))
	row.Ordered, row.BilledBefore = ordered.Quantity, field.NumberOf(ordered.before.quantity)
	if !ordered.TwoWay {
		row.Received = field.NumberOf(ordered.delivered)
	}
	if quantity, converted := ordered.InOwnUnit(i.Signed(line.Quantity), line.Unit); converted {
		row.AtOrderPrice = field.Number(field.Money(ordered.Worth(quantity)))
	}
	return row
}
