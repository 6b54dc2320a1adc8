// Package field has the two kinds of value that invoices and the books are made of.
// Both can be missing, which is null in JSON and in SQL.
package field

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/value"
)

// Text is missing if it is empty. A date is Text too, written like 2026-03-31.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) {
	if t == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(t))
}

// Value implements driver.Valuer.
func (t Text) Value() (driver.Value, error) {
	if t == "" {
		return nil, nil
	}
	return string(t), nil
}

// Scan implements sql.Scanner.
func (t *Text) Scan(cell any) error {
	switch cell := cell.(type) {
	case nil:
		*t = ""
	case []byte:
		*t = Text(cell)
	case time.Time:
		*t = Text(cell.Format(time.DateOnly))
	default:
		*t = Text(fmt.Sprint(cell))
	}
	return nil
}

// Day is the zero time unless t is a date.
func (t Text) Day() time.Time {
	day, _ := time.Parse(time.DateOnly, string(t))
	return day
}

// Number is an exact decimal that keeps its digits, so 12.50 stays 12.50. It is missing if it is empty.
type Number string

// NumberOf writes d with the decimal places that it carries.
func NumberOf(d decimal.Decimal) Number { return Number(value.Number(d)) }

// Decimal is zero for a number that is missing.
func (n Number) Decimal() decimal.Decimal {
	d, _ := value.ParseNumber(string(n))
	return d
}

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}
	return []byte(n), nil
}

// UnmarshalJSON implements json.Unmarshaler. It also takes a number in quotes, as some ERPs send them.
func (n *Number) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, (*json.Number)(n))
}

// Value implements driver.Valuer. A number goes to the database as text, which keeps its digits.
func (n Number) Value() (driver.Value, error) {
	if n == "" {
		return nil, nil
	}
	_, err := value.ParseNumber(string(n))
	return string(n), err
}

// Scan implements sql.Scanner. A cell that holds no number is an error, and is never taken for zero.
func (n *Number) Scan(cell any) error {
	var text Text
	if err := text.Scan(cell); err != nil || text == "" {
		*n = ""
		return err
	}
	d, err := value.ParseNumber(string(text))
	*n = NumberOf(d)
	return err
}

// Sum adds numbers up.
func Sum(numbers []Number) (sum decimal.Decimal) {
	for _, n := range numbers {
		sum = sum.Add(n.Decimal())
	}
	return sum
}

// Money shows at least two decimal places, and all that matter.
func Money(d decimal.Decimal) Text {
	if d.Equal(d.Round(2)) {
		return Text(d.StringFixed(2))
	}
	return Text(d.Round(6).String())
}

// Percent is a share of an amount, to the cent.
func Percent(amount, percent decimal.Decimal) decimal.Decimal {
	return amount.Mul(percent).Shift(-2).Round(2)
}
