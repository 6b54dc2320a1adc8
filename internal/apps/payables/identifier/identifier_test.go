package identifier

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The books store these keys, so their values must not change unnoticed.
func TestStoredKeys(t *testing.T) {
	for number, want := range map[string][3]string{
		"RE-2026/0042": {"RE-2026-42", "RE22642", "RE20260042"},
		"re 2026-42":   {"RE-2026-42", "RE22642", "RE202642"},
		"RE20260042":   {"RE-20260042", "RE22642", "RE20260042"},
		"1-23":         {"1-23", "123", "123"},
		"0047":         {"47", "47", "47"},
		"ü.000":        {"Ü-0", "Ü", "Ü000"},
		"///":          {"///", "///", ""},
	} {
		assert.Equal(t, want, [3]string{Key(number), RoughKey(Key(number)), RoughOrder(number)}, number)
	}
}

func TestCheckDigits(t *testing.T) {
	for account, holds := range map[string]bool{
		"IBAN: de46 9999 0001 0000 0041 00": true,
		"GB82 WEST 1234 5698 7654 32":       true,
		"DE46 9999 0001 0000 0041 01":       false,
		"DE46 9999 0001 0000 0014 00":       false,
		"DE46 9999 0001 0000 0041 0":        false,
		"DE02 1203 0000 0000 2020 51":       true,
		"DE99 1203 0000 0000 2020 51":       false,
		"DE46":                              false,
	} {
		iban, _ := IBAN(account)
		assert.Equal(t, holds, CheckDigitsHold(iban), account)
	}
}

func TestSpellingsOfAVATID(t *testing.T) {
	for stated, want := range map[[2]string]string{
		{"DE 999 000 202", "AT"}: "DE999000202", {"999000202", "DE"}: "DE999000202", {"USt-IdNr.: DE999000202", ""}: "DE999000202",
		{"U99910006", "AT"}: "ATU99910006", {"CHE-999.100.006 MWST", "CH"}: "CHE999100006", {"999100006MVA", "NO"}: "NO999100006",
		{"GR999100006", ""}: "EL999100006", {"BE 999.100.006", ""}: "BE0999100006", {"NL999100006B01", ""}: "NL999100006B01", {"", "DE"}: "",
	} {
		assert.Equal(t, want, VATID(stated[0], stated[1]), stated)
	}
	assert.Equal(t, "GR", VATCountry("EL999100006"))
}

func TestIBANsInAText(t *testing.T) {
	for text, want := range map[string]string{
		"IBAN: DE46 9999 0001 0000 0041 00 BIC MUSTDEFF":                  "DE46999900010000004100",
		"iban de46999900010000004100, AT639999900000000006":               "DE46999900010000004100 AT639999900000000006",
		"IBAN DE46 9999 0001\n0000 0041 00":                               "DE46999900010000004100",
		"Konto DE47 9999 0001 0000 0041 00":                               "DE47999900010000004100",
		"IBAN DE46 9999 0001 (Sparkasse)":                                 "DE4699990001",
		"IBAN DE46 **** **** **** **41 00":                                "",
		"USt-IdNr. DE999000101 Tel. 0431 99990, NL999100006B01, PO 10010": "",
		"Gläubiger-ID DE98ZZZ09999999999":                                 "",
	} {
		assert.Equal(t, want, strings.Join(IBANsIn(text), " "), text)
	}
}

func TestNumbersInASentence(t *testing.T) {
	for text, want := range map[string]string{
		"Best. 4500000116 Hr. Meier": "4500000116", "Bestell-Nr.4711": "4711", "your PO 1001, thanks": "PO 1001", "PO-1001/10": "PO-1001", "4711/4712": "4712",
		"Best.-Nr.4711/Einkauf": "4711", "PO4500000116": "4500000116", "Bestellung-4500000116-Halle-2": "4500000116",
	} {
		assert.Contains(t, NumbersIn(text), want)
	}
	assert.Empty(t, NumbersInProse("Zahlbar binnen 30 Tagen"))
}
