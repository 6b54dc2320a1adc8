package veil

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// distinctive is the length from which a text is hidden even inside a word. A shorter one would be found everywhere.
const distinctive = 4

var (
	word    = regexp.MustCompile(`[\pL\d]+`)
	numeral = regexp.MustCompile(`\d+(?:[.,'’\x{a0}\x{202f}]\d+)*`)
	// Both read a numeral, one with a decimal point and one with a decimal comma.
	byPoint = strings.NewReplacer(",", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")
	byComma = strings.NewReplacer(".", "", ",", ".", "'", "", "’", "", "\u00a0", "", "\u202f", "")
)

// secrets are the texts and numbers to hide. A yes or no is none, since it could not be told from any other.
type secrets struct {
	texts, numbers map[string]bool
	// replacer is made of the texts when it is first needed.
	replacer *strings.Replacer
}

func newSecrets() secrets { return secrets{texts: map[string]bool{}, numbers: map[string]bool{}} }

func (s *secrets) add(leaf any) {
	switch leaf := leaf.(type) {
	case json.Number:
		s.numbers[magnitude(string(leaf))] = true
	case string:
		for _, spelling := range spellings(leaf) {
			s.texts[spelling] = true
		}
		s.numbers[magnitude(leaf)], s.replacer = true, nil
	}
	delete(s.numbers, "")
	delete(s.texts, "")
}

// spellings lists how a text may stand in a message, an address or JSON.
func spellings(text string) []string {
	unquoted := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	parts := strings.Fields(text)
	return []string{
		text, strings.ToUpper(text), strings.ToLower(text), strings.Join(parts, " "), strings.Join(parts, ""),
		url.QueryEscape(text), url.PathEscape(text), unquoted(strconv.Quote(text)), unquoted(value.JSON(text)),
	}
}

// magnitude spells a number in one way and without its sign. It is empty for anything else.
func magnitude(text string) string {
	number, err := value.ParseNumber(text)
	if err != nil {
		return ""
	}
	return number.Abs().String()
}

func (s *secrets) has(leaf any) bool {
	number, ok := leaf.(json.Number)
	return ok && s.numbers[magnitude(string(number))]
}

// blot returns a text without the secrets in it.
func (s *secrets) blot(text string) string {
	if s.texts[text] {
		return Hidden
	}
	text = s.blotCutOff(s.longTexts().Replace(text))
	text = numeral.ReplaceAllStringFunc(text, s.blotNumeral)
	return word.ReplaceAllStringFunc(text, func(found string) string {
		if s.texts[found] {
			return Hidden
		}
		return found
	})
}

func (s *secrets) longTexts() *strings.Replacer {
	if s.replacer == nil {
		texts := value.Keys(s.texts)
		slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may begin with another
		var pairs []string
		for _, text := range texts {
			if len(text) >= distinctive {
				pairs = append(pairs, text, Hidden)
			}
		}
		s.replacer = strings.NewReplacer(pairs...)
	}
	return s.replacer
}

func (s *secrets) blotNumeral(found string) string {
	// Commas may also part the items of a list.
	readings := append(strings.Split(found, ","), byPoint.Replace(found), byComma.Replace(found))
	if slices.ContainsFunc(readings, func(reading string) bool { return s.numbers[magnitude(reading)] }) {
		return Hidden
	}
	return found
}

// blotCutOff hides the beginning of a secret where a text was shortened in the middle of it.
func (s *secrets) blotCutOff(text string) string {
	const cut = "…"
	pieces := strings.Split(text, cut)
	for i, piece := range pieces[:len(pieces)-1] {
		longest := 0
		for secret := range s.texts {
			for n := min(len(secret), len(piece)); n > longest && n >= distinctive; n-- {
				if strings.HasSuffix(piece, secret[:n]) {
					longest = n
				}
			}
		}
		if longest > 0 {
			pieces[i] = piece[:len(piece)-longest] + Hidden
		}
	}
	return strings.Join(pieces, cut)
}
