package payables

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/frontend/drawing"
)

// Drawers returns what shows the application's files on the pages.
func Drawers() []drawing.Drawer { return []drawing.Drawer{drawInvoice} }

const linesDrawn = 1000

// drawInvoice shows what an electronic invoice states, as a printed one would.
func drawInvoice(content []byte) (drawing.Drawing, bool) {
	i, attachments, err := invoice.ReadWithAttachments(content)
	if err != nil {
		return drawing.Drawing{}, false
	}
	p := paper{i}
	d := drawing.Drawing{Title: p.title(), Sections: []drawing.Section{
		party("Seller", i.Seller), party("Buyer", i.Buyer), p.heading(), p.lines(), p.taxes(), p.totals(), p.payment(), p.notes(),
	}}
	for _, attachment := range attachments {
		d.Attachments = append(d.Attachments, drawing.Attachment(attachment))
	}
	return d, true
}

type paper struct{ invoice.Invoice }

func text[T ~string](t T) drawing.Cell   { return drawing.Cell{Value: string(t)} }
func date(t field.Text) drawing.Cell     { return drawing.Cell{Kind: drawing.Date, Value: string(t)} }
func number(n field.Number) drawing.Cell { return drawing.Cell{Kind: drawing.Number, Value: string(n)} }
func amount(n field.Number) drawing.Cell { return drawing.Cell{Kind: drawing.Money, Value: string(n)} }
func labelled(label string, cell drawing.Cell) drawing.Field {
	return drawing.Field{Label: label, Cell: cell}
}

func (p paper) money(n field.Number) drawing.Cell {
	return drawing.Cell{Kind: drawing.Money, Value: string(n), Currency: string(p.Currency)}
}

func (p paper) moneyUnlessZero(n field.Number) drawing.Cell {
	if n.Decimal().IsZero() {
		return drawing.Cell{}
	}
	return p.money(n)
}

func (p paper) title() string {
	switch {
	case p.IsCredit():
		return "Credit note"
	case p.IsAdvance():
		return "Advance invoice"
	case p.TypeCode == "384":
		return "Corrected invoice"
	default:
		return "Invoice"
	}
}

func party(title string, p invoice.Party) drawing.Section {
	return drawing.Section{Title: title, Fields: []drawing.Field{
		labelled("Name", text(p.Name)), labelled("Trading name", text(p.TradingName)), labelled("Address", text(p.Address)),
		labelled("VAT id", text(p.VATID)), labelled("Tax number", text(p.TaxNumber)),
	}}
}

func (p paper) heading() drawing.Section {
	s := drawing.Section{Fields: []drawing.Field{
		labelled("Number", text(p.Number)), labelled("Date", date(p.IssueDate)), labelled("Supplied", date(p.SupplyDate)),
		labelled("Order", text(p.OrderReference)), labelled("Reference", text(p.BuyerReference)),
	}}
	for _, cited := range p.Cites {
		s.Fields = append(s.Fields, labelled("Refers to", text(cited.Number)))
	}
	return s
}

// unitSigns has the codes of UN/ECE that most invoices use.
var unitSigns = map[field.Text]field.Text{
	"C62": "×", "H87": "×", "EA": "×", "XPP": "×", "MTR": "m", "MTK": "m²", "MTQ": "m³", "KGM": "kg", "TNE": "t", "LTR": "l", "HUR": "h", "KWH": "kWh", "KMT": "km",
}

func (p paper) lines() drawing.Section {
	s := drawing.Section{Columns: []string{"Line", "Item", "Quantity", "Unit", "Price", "VAT %", "Net"}}
	for _, line := range p.Lines[:min(len(p.Lines), linesDrawn)] {
		item, unit := strings.TrimSpace(strings.Join(slices.Compact([]string{string(line.Name), string(line.Article), string(line.Note)}), "\n")), cmp.Or(unitSigns[line.Unit], line.Unit)
		if per := line.BaseQuantity.Decimal(); !per.IsZero() && per.String() != "1" {
			unit += field.Text(" (/" + per.String() + ")")
		}
		s.Rows = append(s.Rows, []drawing.Cell{text(line.ID), text(item), number(line.Quantity), text(unit), amount(line.Price), number(line.TaxRate), amount(line.Net)})
	}
	if len(p.Lines) > linesDrawn {
		s.Title = "The first 1000 lines"
	}
	return s
}

func (p paper) taxes() drawing.Section {
	s := drawing.Section{Columns: []string{"VAT %", "Category", "Net", "Tax"}}
	for _, tax := range p.Taxes {
		s.Rows = append(s.Rows, []drawing.Cell{number(tax.Rate), text(tax.Category + " " + tax.Exemption), amount(tax.Base), amount(tax.Amount)})
	}
	return s
}

func (p paper) totals() drawing.Section {
	return drawing.Section{Title: "Totals", Fields: []drawing.Field{
		labelled("Allowances", p.moneyUnlessZero(p.AllowanceTotal)), labelled("Charges", p.moneyUnlessZero(p.ChargeTotal)),
		labelled("Net", p.money(p.NetTotal)), labelled("Tax", p.money(p.TaxTotal)), labelled("Gross", p.money(p.GrossTotal)),
		labelled("For others", p.moneyUnlessZero(p.ThirdParty)), labelled("Paid before", p.moneyUnlessZero(p.Prepaid)),
		labelled("Rounding", p.moneyUnlessZero(p.Rounding)), labelled("To pay", p.money(p.Payable)),
	}}
}

// codedTerms are those of XRechnung that are drawn as a cash discount.
var codedTerms = regexp.MustCompile(`#SKONTO#TAGE=\d+#PROZENT=[\d.]+#(\s|$)`)

func (p paper) payment() drawing.Section {
	accounts := strings.Join(slices.Concat(p.IBANs, p.OtherAccounts), "\n")
	s := drawing.Section{Title: "Payment", Fields: []drawing.Field{
		labelled("Due", date(p.DueDate)), labelled("Payee", text(p.Payee)), labelled("Bank account", text(accounts)),
		labelled("Debited from", text(p.DebitedAccount)), labelled("Reference", text(p.PaymentReference)),
		labelled("Terms", text(strings.TrimSpace(codedTerms.ReplaceAllString(string(p.PaymentTerms), "")))),
	}}
	for _, discount := range p.CashDiscounts {
		s.Fields = append(s.Fields, labelled("Cash discount %", number(discount.Percent)), labelled("If paid by", date(p.DaysAfterIssue(discount.Days))))
	}
	return s
}

func (p paper) notes() drawing.Section {
	s := drawing.Section{Columns: []string{"Remarks"}}
	for _, note := range p.Notes {
		s.Rows = append(s.Rows, []drawing.Cell{text(note)})
	}
	return s
}
