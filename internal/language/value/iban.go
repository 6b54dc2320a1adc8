package value

import "regexp"

// IBANShape is that of an IBAN in capitals and without separators.
var IBANShape = regexp.MustCompile(`^[A-Z]{2}\d{2}[A-Z0-9]{11,30}$`)

// IsIBAN applies the test of ISO 13616, which an IBAN with one wrong character or two swapped digits fails.
func IsIBAN(iban string) bool {
	if !IBANShape.MatchString(iban) {
		return false
	}
	remainder := 0
	for _, character := range iban[4:] + iban[:4] {
		if character >= 'A' {
			remainder = (remainder*100 + int(character-'A') + 10) % 97
		} else {
			remainder = (remainder*10 + int(character-'0')) % 97
		}
	}
	// 00, 01 and 99 leave the same remainders as 97, 98 and 02, but are never issued.
	return remainder == 1 && iban[2:4] >= "02" && iban[2:4] <= "98"
}
