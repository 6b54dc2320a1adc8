package identifier

import (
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
