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
		if number := labelled.FindStringSubmatch(w); number != nil {
			numbers = append(numbers, number[1])
		}
		if last := strings.LastIndexAny(w, "/-"); last > 0 && strings.ContainsFunc(w[:last], unicode.IsDigit) { // as in 4711/10, with its line
			numbers = append(numbers, w[:last])
			if len(w[last+1:]) == last { // or two numbers of one kind
				numbers = append(numbers, w[last+1:])
			}
		}
	}
	return numbers
}
