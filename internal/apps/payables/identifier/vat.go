package identifier

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	vatLabel = regexp.MustCompile(`^(USTIDENTNR|USTIDNR|USTID|UIDNR|UID|VATREGNO|VATNUMBER|VATNO|VATID|VAT|MWSTNR|TVA|BTW|PIVA|NIP|NIF|CIF)(.{8,})$`)
	// Switzerland and Norway write the name of the tax after the number.
	vatSuffix = regexp.MustCompile(`(\d{9})(MWST|TVA|IVA|MVA|VAT)+$`)
	// A national number may begin with one letter, as in Austria or Spain, but not with two.
	vatPrefix = regexp.MustCompile(`^[A-Z]{2}`)
)

// VATID is equal for two spellings of one VAT id. It adds the country's prefix to an id that lacks one.
func VATID[S ~string](id, country S) string {
	plain := vatSuffix.ReplaceAllString(vatLabel.ReplaceAllString(Bare(id), "$2"), "$1")
	if plain != "" && !vatPrefix.MatchString(plain) {
		plain = Bare(country) + plain
	}
	switch national := plain[min(2, len(plain)):]; {
	case strings.HasPrefix(plain, "GR"):
		return "EL" + national
	case strings.HasPrefix(plain, "AT"):
		return "ATU" + strings.TrimPrefix(national, "U")
	case strings.HasPrefix(plain, "CH"):
		return "CHE" + strings.TrimPrefix(national, "E")
	case strings.HasPrefix(plain, "BE") && len(national) == 9:
		return "BE0" + national
	default:
		return plain
	}
}

// VATSpellings lists the ways in which master data may hold a VAT id, the surest first.
func VATSpellings[S ~string](id, country S) []string {
	plain := VATID(id, country)
	if plain == "" {
		return nil
	}
	spellings := []string{Bare(id), plain}
	for _, suffix := range []string{"MWST", "TVA", "IVA", "MVA"} {
		spellings = append(spellings, plain+suffix)
	}
	if vatPrefix.MatchString(plain) {
		spellings = append(spellings, VATCountry(plain)+plain[2:], plain[2:])
	}
	return slices.Compact(spellings)
}

// VATCountry returns the country that has issued a VAT id, or nothing if the id does not say.
func VATCountry[S ~string](id S) string {
	prefix := vatPrefix.FindString(VATID(id, ""))
	return cmp.Or(map[string]string{"EL": "GR"}[prefix], prefix)
}
