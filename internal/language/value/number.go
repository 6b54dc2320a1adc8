package value

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// maxDigits keeps a number such as 1e999999999 from filling memory.
const maxDigits = 400

// ParseNumber reads an exact decimal.
func ParseNumber(text string) (decimal.Decimal, error) {
	if len(text) > maxDigits {
		return decimal.Zero, fmt.Errorf("the number %s has more than %d digits", Shorten(text, 20), maxDigits)
	}
	d, err := decimal.NewFromString(text)
	if err != nil || strings.Contains(text, ".-") || strings.Contains(text, ".+") { // The library accepts a sign after the point.
		return decimal.Zero, fmt.Errorf("%q is not a number; write it like 1234.56", text)
	}
	if d.Exponent() > maxDigits || d.Exponent() < -maxDigits {
		return decimal.Zero, fmt.Errorf("the number %s has more than %d digits", text, maxDigits)
	}
	return d, nil
}

// Number writes d with the decimal places it carries: 12.50 stays 12.50.
func Number(d decimal.Decimal) json.Number {
	return json.Number(d.StringFixed(max(0, -d.Exponent())))
}

// Whole writes n as a JSON number.
func Whole(n int) json.Number { return json.Number(strconv.Itoa(n)) }
