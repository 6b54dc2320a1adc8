package imports

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/formats/sheet"
)

var (
	one     = decimal.NewFromInt(1)
	hundred = decimal.NewFromInt(100)
)

func number(text string) decimal.Decimal { return field.Number(text).Decimal() }

// factor is one where a cell is empty or zero, as ERPs leave it for units that are the same.
func factor(text string) decimal.Decimal {
	if number(text).IsZero() {
		return one
	}
	return number(text)
}

// Odoo writes a product as [code] name.
var codeAndName = regexp.MustCompile(`^\[([^\]]+)\]\s*(.*)$`)

func (i *importer) order(row sheet.Row) {
	f := row.Fields
	i.doubtCodes(row, f["account"])
	if i.header.Dialect() == businessCentral && sheet.IsOneOf(f["document_type"], otherDocuments) {
		i.note(otherDocumentsLeftOut, row)
		return
	}
	if sheet.IsOneOf(i.header.Of("supplier"), supplierWithNameHeaders) {
		f["supplier"], _, _ = strings.Cut(f["supplier"], " ")
	}
	if parts := codeAndName.FindStringSubmatch(f["article"]); parts != nil {
		f["article"], f["description"] = parts[1], cmp.Or(f["description"], parts[2])
	}
	o := books.OrderRow{
		Row: row.Number, Order: f["order"], Line: identifier.Unpadded(f["line"]), Supplier: identifier.Unpadded(f["supplier"]),
		Currency: i.currency(row), Article: field.Text(f["article"]), Description: field.Text(f["description"]),
		Quantity: f["quantity"], Unit: i.unit(f["unit"]), Price: f["price"], Per: field.Text(f["per"]),
		TwoWay: flag(row, "two_way"), Deleted: flag(row, "deleted"), Blocks: lineBlocks(row), Billed: billed(f),
		BaseUnit: i.unit(f["base_unit"]), Account: field.Text(f["account"]), CostCentre: field.Text(f["cost_centre"]), Requester: field.Text(f["requester"]),
	}
	if per, given := f["per"]; given && per == "" {
		o.Per = "1"
	}
	if number(f["base_units"]).IsPositive() {
		o.BaseUnits = field.Text(identifier.Ratio(number(f["base_units"]), factor(f["base_units_per"]).Abs()).String())
	}
	if at, seen := i.earlier(len(i.Orders), "order", o.Order); seen && (i.Orders[at].Supplier != o.Supplier || i.Orders[at].Currency != o.Currency) {
		i.faults.Add("order_differs", "row {row}: order {order} is in row {other} with another supplier or currency", o.Row, o.Order, i.Orders[at].Row)
	}
	if other, seen := i.earlier(o.Row, "line", o.Order, o.Line); seen {
		i.faults.Add("line_twice", "row {row}: line {line} of order {order} is also in row {other}; remove one", o.Row, o.Line, o.Order, other)
	}
	if o.Per != "" && !number(string(o.Per)).IsPositive() || number(o.Quantity).IsNegative() {
		i.faults.Add("negative_quantity", "row {row}: the quantity cannot be negative, and the price unit must be over zero", o.Row)
	} else {
		i.priceInOwnUnit(&o, f)
		i.discount(&o, row)
		i.compareAmount(o, row)
	}
	i.Orders = append(i.Orders, o)
}

// billed is empty if the row does not say.
func billed(f map[string]string) field.Text {
	quantity := number(f["billed"])
	if f["billed"] == "" && f["to_bill"] == "" {
		return ""
	} else if f["billed"] == "" {
		quantity = number(f["quantity"]).Sub(number(f["to_bill"]))
	}
	return field.Text(decimal.Max(quantity, decimal.Zero).String())
}

var (
	currencyCode  = regexp.MustCompile(`^([A-Z]{3})?$`)
	currencySigns = strings.NewReplacer("€", "EUR", "£", "GBP")
)

// currency is in its own column, or beside the price.
func (i *importer) currency(row sheet.Row) field.Text {
	named, beside := currencySigns.Replace(strings.ToUpper(row.Fields["currency"])), currencySigns.Replace(row.Signs["price"])
	code := cmp.Or(named, beside)
	if !currencyCode.MatchString(code) {
		i.faults.Add("not_a_currency", "row {row}: {currency:q} is not a currency's code; give one such as USD in a column named currency", row.Number, code)
	} else if beside != "" && beside != code && currencyCode.MatchString(beside) {
		i.faults.Add("two_currencies", "row {row}: the price is in {beside}, but the currency is {currency}; correct one", row.Number, beside, code)
	}
	return field.Text(code)
}

// priceInOwnUnit is for a line that is ordered in one unit and priced in another, such as sheets by the kilogram.
func (i *importer) priceInOwnUnit(o *books.OrderRow, f map[string]string) {
	priced := field.Text(f["price_per_unit"])
	if priced == "" || identifier.Unit(priced) == identifier.Unit(o.Unit) {
		return
	}
	// So many of the price's unit are so many of the line's.
	inPriceUnit, inOwnUnit := number(f["price_units"]), factor(f["price_units_per"]).Abs()
	if !inPriceUnit.IsPositive() {
		var fits bool
		inPriceUnit, fits = identifier.Convert(one, o.Unit, priced)
		if !fits && o.BaseUnits != "" {
			inPriceUnit, fits = identifier.Convert(number(string(o.BaseUnits)), o.BaseUnit, priced)
		}
		if !fits {
			i.faults.Add("price_in_other_unit", "row {row}: the price is for {priced}, but the quantity is in {unit:q}; export the conversion too, which SAP calls BPUMZ and BPUMN",
				o.Row, priced, f["unit"])
			return
		}
		inOwnUnit = one
	}
	o.Price, o.Per = number(o.Price).Mul(inPriceUnit).String(), field.Text(factor(string(o.Per)).Mul(inOwnUnit).String())
}

// listValue is what a line costs before its discount.
func listValue(o books.OrderRow) decimal.Decimal {
	return number(o.Quantity).Mul(number(o.Price)).Div(factor(string(o.Per)))
}

func less(amount, percent decimal.Decimal) decimal.Decimal {
	return amount.Mul(hundred.Sub(percent)).Shift(-2)
}

var saysPercent = regexp.MustCompile(`(?i)%|prozent|percent|satz|rate|^order_line`)

// discount makes one percentage of all that the row takes off its price. SAP writes a discount as a negative number, so signs do not count.
func (i *importer) discount(o *books.OrderRow, row sheet.Row) {
	if i.header.Of("discount")+i.header.Of("second_discount")+i.header.Of("discount_amount") == "" {
		return
	}
	first, second, amount := number(row.Fields["discount"]).Abs(), number(row.Fields["second_discount"]).Abs(), number(row.Fields["discount_amount"]).Abs()
	switch sign := row.Signs["discount"]; {
	case sign != "" && sign != "%":
		first, amount = decimal.Zero, first
	case sign == "" && !first.IsZero() && !saysPercent.MatchString(i.header.Of("discount")) && !agrees(*o, first, row):
		i.note(takenForPercent, row)
	}
	// Where there are both, the amount only restates the percentage.
	if list := listValue(*o).Abs(); first.IsZero() && second.IsZero() && list.IsPositive() {
		first = amount.Mul(hundred).DivRound(list, 10)
	}
	if first.GreaterThan(hundred) || second.GreaterThan(hundred) {
		i.faults.Add("discount_too_large", "row {row}: the discount is more than the price; if its column holds amounts, name it discount_amount", o.Row)
	}
	o.Discount = field.Text(hundred.Sub(less(less(hundred, first), second)).String())
}

// agrees reports whether a row states the amount that its quantity, its price and a discount give, but for rounding.
func agrees(o books.OrderRow, discount decimal.Decimal, row sheet.Row) bool {
	worth := less(listValue(o), discount)
	return row.Fields["amount"] != "" && worth.Sub(number(row.Fields["amount"])).Abs().LessThanOrEqual(worth.Abs().Shift(-3).Add(one.Shift(-2)))
}

// compareAmount notices a discount or a price unit that the file has left out.
func (i *importer) compareAmount(o books.OrderRow, row sheet.Row) {
	if !number(row.Fields["amount"]).IsZero() && !agrees(o, number(string(o.Discount)), row) {
		i.note(amountDiffers, row)
	}
}
