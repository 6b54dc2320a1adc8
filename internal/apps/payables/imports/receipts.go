package imports

import (
	"cmp"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// movements has the sign of each of SAP's movement types, whose quantities carry none. Blocked stock is not yet accepted.
var movements = map[string]int64{"101": 1, "102": -1, "103": 0, "104": 0, "105": 1, "106": -1, "122": -1, "123": 1, "124": 0, "125": 0}

func (i *importer) receipt(row sheet.Row) {
	f := row.Fields
	unit := cmp.Or(f["unit"], f["entry_unit"])
	if f["entry_unit"] != "" && sheet.IsOneOf(i.header.Of("quantity"), entryQuantityHeaders) {
		unit = f["entry_unit"]
	}
	r := books.ReceiptRow{
		Row: row.Number, Receipt: identifier.Unpadded(f["receipt"]), Order: f["order"], Line: identifier.Unpadded(f["line"]), Quantity: f["quantity"],
		Date: field.Text(f["date"]), Unit: i.unit(unit), Movement: f["movement"], Assumed: f["movement"] == "",
	}
	if r.Movement == "" && (number(r.Quantity).IsNegative() || sheet.IsOneOf(f["debit_credit"], "H,Haben,credit")) {
		r.Movement = books.PlainReturn
	}
	r.Movement = cmp.Or(r.Movement, books.PlainReceipt)
	sign, known := movements[r.Movement]
	if !known {
		i.faults.Add("unknown_movement", "row {row}: the movement type {movement} is not a goods receipt or its reversal; remove the row", r.Row, r.Movement)
	}
	if sheet.IsOneOf(f["status"], undoneStates) {
		sign = 0
		i.note(receiptsNotDone, row)
	}
	if stated := number(r.Quantity); sign == 0 || stated.IsPositive() { // A negative quantity stays negative, whatever the movement.
		r.Quantity = stated.Mul(decimal.NewFromInt(sign)).String()
	}
	if other, seen := i.earlier(r.Row, r.Receipt, r.Order, r.Line, r.Movement); seen {
		i.faults.Add("receipt_twice", "row {row}: receipt {receipt} has line {line} of order {order} in row {other} too; remove one, or add them up", r.Row, r.Receipt, r.Line, r.Order, other)
	}
	i.Receipts = append(i.Receipts, r)
}
