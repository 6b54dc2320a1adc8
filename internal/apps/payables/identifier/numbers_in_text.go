package identifier

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	word = regexp.MustCompile(`[\pL\d]+(?:[-/._][\pL\d]+)*`)
	// labelled matches a number with its label grown on, as in Nr.4711.
	labelled = regexp.MustCompile(`^(?:\pL+[-.])*\pL+\.(.+)$`)
	// A run of so many digits is a number whatever has grown on to it, as in PO4500000116.
	manyDigits = regexp.MustCompile(`\d{6,}`)
)

// NumbersIn lists what may be a document's number in a field that is meant for one, such as "Best. 4711 Hr. Meier". The whole text comes first.
func NumbersIn[S ~string](reference S) []string {
	if reference == "" {
		return nil
	}
	return append([]string{string(reference)}, numbersIn(string(reference))...)
}

// NumbersInProse leaves out the shortest, which any sentence may have for another reason.
func NumbersInProse(text string) []string {
	return slices.DeleteFunc(numbersIn(text), func(number string) bool { return len(RoughOrder(number)) < 3 })
}

func numbersIn(text string) (numbers []string) {
	words := word.FindAllString(text, -1)
	for at, w := range words {
		if !strings.ContainsFunc(w, unicode.IsDigit) {
			continue
		}
		numbers = append(numbers, w)
		if at > 0 && len(words[at-1]) <= 3 && !strings.ContainsFunc(words[at-1], unicode.IsDigit) { // as in PO 4711
			numbers = append(numbers, words[at-1]+" "+w)
		}
		numbers = append(numbers, partsOf(w)...)
		if number := labelled.FindStringSubmatch(w); number != nil {
			numbers = append(append(numbers, number[1]), partsOf(number[1])...)
		}
		if digits := manyDigits.FindAllString(w, -1); !slices.Contains(digits, w) {
			numbers = append(numbers, digits...)
		}
	}
	return numbers
}

// partsOf finds the number in 4711/10, which has its line, and both in 4711/4712.
func partsOf(word string) []string {
	last := strings.LastIndexAny(word, "/-")
	switch {
	case last <= 0 || !strings.ContainsFunc(word[:last], unicode.IsDigit):
		return nil
	case len(word[last+1:]) == last:
		return []string{word[:last], word[last+1:]}
	default:
		return []string{word[:last]}
	}
}
