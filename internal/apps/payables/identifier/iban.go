package identifier

import (
	"regexp"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// IBAN returns an account in capitals, without its label and separators, and reports whether it has the shape of an IBAN.
func IBAN[S ~string](account S) (string, bool) {
	iban := strings.TrimPrefix(Bare(account), "IBAN")
	return iban, value.IBANShape.MatchString(iban)
}

// CheckDigitsHold reports whether an account in capitals and without separators is an IBAN.
func CheckDigitsHold(iban string) bool { return value.IsIBAN(iban) }

// ibanLengths has the countries whose IBANs have each length.
var ibanLengths = map[int]string{
	15: "NO", 16: "BE", 18: "DK FI FO GL NL", 19: "MK SI", 20: "AT BA EE KZ LT LU XK", 21: "CH HR LI LV", 22: "BG BH CR DE GB GE IE ME RS VA",
	23: "AE GI IL IQ", 24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "PT", 26: "IS TR", 27: "FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HU LB PL SV",
	29: "BR EG PS QA UA", 30: "JO KW MU", 31: "MT",
}

func ibanLength(country string) int {
	for length, countries := range ibanLengths {
		if strings.Contains(countries, country) {
			return length
		}
	}
	return 0
}

var (
	ibanStart = regexp.MustCompile(`(?i)(\bIBAN\b[^\pL\d]{0,4}|\bIBAN|\b)([A-Z]{2}) ?\d ?\d`)
	// printedRun is what may be an account: digits and capitals, with single separators.
	printedRun  = regexp.MustCompile(`^[A-Za-z]{2}(?:[ \x{A0}.-]?[A-Z\d*])+`)
	mostlyDigit = regexp.MustCompile(`^[A-Z]{2}\d{2}([A-Z]{4})?\d{11,}$`)
)

// maxIBANsInText is more than any letterhead has.
const maxIBANsInText = 100

// IBANsIn finds the IBANs in a text, however they are spaced. It includes those with a wrong digit or length, but none that is masked.
func IBANsIn(text string) (found []string) {
	readUpTo := 0
	for _, at := range ibanStart.FindAllStringSubmatchIndex(text, -1) {
		labelled, start := at[3] > at[2], at[4]
		length, rest := ibanLength(strings.ToUpper(text[start:at[5]])), text[start:min(len(text), start+80)]
		if length == 0 || start < readUpTo || len(found) == maxIBANsInText {
			continue
		}
		whole, run := Bare(rest), printedRun.FindString(rest)
		switch {
		case len(whole) >= length && CheckDigitsHold(whole[:length]) && (labelled || len(Bare(run)) >= length):
			found, readUpTo = append(found, whole[:length]), start+length
		case strings.Contains(run, "**") || strings.Contains(run, "XXX"):
		case labelled || mostlyDigit.MatchString(Bare(run)) && len(Bare(run)) >= length-1 && len(Bare(run)) <= length+1:
			found, readUpTo = append(found, Bare(run)), start+len(run)
		}
	}
	return found
}
