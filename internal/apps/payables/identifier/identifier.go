// Package identifier says when two spellings mean the same invoice, order, account or unit.
//
// These rules exist here alone. The books store the keys that they give, so a change
// to a key needs a migration that has the stored ones worked out again.
package identifier

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// Bare keeps letters and digits, in capitals. Names, VAT ids and articles are compared so.
func Bare[S ~string](s S) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, string(s))
}

var lettersOrDigits = regexp.MustCompile(`\pL+|\d+`)

// Key is equal for two spellings of an invoice's or a line's number, such as
// "RE-2026/0042" and "re 2026-42". It keeps 1-23 apart from 12-3.
func Key[S ~string](number S) string {
	parts := lettersOrDigits.FindAllString(strings.ToUpper(string(number)), -1)
	for i, part := range parts {
		parts[i] = cmp.Or(strings.TrimLeft(part, "0"), "0")
	}
	return cmp.Or(strings.Join(parts, "-"), string(number))
}

var separatorsAndZeros = strings.NewReplacer("-", "", "0", "")

// RoughKey is equal for all Keys that can be one number with its separators moved or left out.
// It is also equal for some that are not, so it only finds candidates.
func RoughKey(key string) string { return separatorsAndZeros.Replace(key) }

// Resemble reports whether one number may be the other with something added, as is done to get a copy past a check for duplicates.
func Resemble(a, b string) bool {
	stem := func(number string) string { return strings.TrimRightFunc(Bare(number), unicode.IsLetter) }
	partsOfA, partsOfB := "-"+Key(a)+"-", "-"+Key(b)+"-"
	return stem(a) == stem(b) || strings.Contains(partsOfA, partsOfB) || strings.Contains(partsOfB, partsOfA)
}

// Order is equal for two spellings of one order's number, which may differ only in case.
func Order(number string) string { return strings.ToUpper(number) }

// RoughOrder is equal for all numbers that a supplier may have written for one order, such as "po 9" for PO-9.
func RoughOrder[S ~string](number S) string { return strings.TrimLeft(Bare(number), "0") }

// DifferInZeros reports whether two orders' numbers differ only in leading zeros, which a spreadsheet drops.
func DifferInZeros(a, b string) bool {
	return Order(a) != Order(b) && Order(strings.TrimLeft(a, "0")) == Order(strings.TrimLeft(b, "0"))
}

var padded = regexp.MustCompile(`^0*(\d+?)(?:[.,]00?)?$`)

// Unpadded makes 00010, 10.0 and 10 the same, since a spreadsheet does.
func Unpadded(code string) string { return padded.ReplaceAllString(code, "$1") }
