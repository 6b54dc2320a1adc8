package locale

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
)

// A pattern is a key with expressions. Runs store their texts filled in, so a pattern has to recognise them.
type pattern struct {
	plain       []string // before, between and after the expressions
	expressions []expr.Expr
	translated  []expr.Piece
}

// patternsOf puts those first that say the most.
func patternsOf(translation plan.Translation) (patterns []pattern) {
	for text, translated := range translation {
		p := pattern{plain: []string{""}}
		pieces, _ := expr.Text(text).Pieces()
		for _, piece := range pieces {
			p.plain[len(p.plain)-1] += piece.Plain
			if piece.Expr != "" {
				p.plain, p.expressions = append(p.plain, ""), append(p.expressions, piece.Expr)
			}
		}
		p.translated, _ = expr.Text(translated).Pieces()
		if len(p.expressions) > 0 && strings.TrimSpace(strings.Join(p.plain, "")) != "" {
			patterns = append(patterns, p)
		}
	}
	slices.SortFunc(patterns, func(a, b pattern) int {
		return cmp.Or(len(strings.Join(b.plain, ""))-len(strings.Join(a.plain, "")), slices.Compare(a.plain, b.plain))
	})
	return patterns
}

// Text translates a text of the project, such as a title. It stays as it is if no key fits it in just one way.
func (l *Locale) Text(text string) string {
	const deepest = 3
	translated, _ := l.translate(text, deepest)
	return l.withMoney(translated)
}

func (l *Locale) translate(text string, depth int) (_ string, found bool) {
	if translated, found := l.translation[text]; found {
		return translated, true
	}
	if depth == 0 {
		return text, false
	}
	if translated, found := l.bySentence(text, depth); found {
		return translated, true
	}
	for _, p := range l.patterns {
		values := p.match(text)
		if values == nil {
			continue
		}
		for i, v := range values {
			if strings.Contains(v, " ") {
				values[i], _ = l.translate(v, depth-1)
			} else if !NamesCode(string(p.expressions[i])) {
				values[i] = l.Date(v)
			}
		}
		return p.fill(values), true
	}
	return text, false
}

func (l *Locale) bySentence(text string, depth int) (_ string, found bool) {
	sentences := strings.SplitAfter(text, ". ")
	if len(sentences) == 1 {
		return text, false
	}
	for i, sentence := range sentences {
		sentences[i], found = l.translate(strings.TrimSpace(sentence), depth-1)
		if !found {
			return text, false
		}
	}
	return strings.Join(sentences, " "), true
}

// match returns what the expressions gave. A value may itself hold the words that part it from the next,
// so the text is cut from either end, and both must lead to the same translation.
func (p pattern) match(text string) []string {
	last := len(p.expressions)
	text, begins := strings.CutPrefix(text, p.plain[0])
	text, ends := strings.CutSuffix(text, p.plain[last])
	if !begins || !ends {
		return nil
	}
	fromLeft, fromRight := make([]string, last), make([]string, last)
	fromLeft[0], fromRight[last-1] = text, text
	for i := 1; i < last; i++ {
		var found bool
		fromLeft[i-1], fromLeft[i], found = strings.Cut(fromLeft[i-1], p.plain[i])
		if !found {
			return nil
		}
	}
	for i := last - 1; i > 0; i-- {
		at := strings.LastIndex(fromRight[i], p.plain[i])
		fromRight[i-1], fromRight[i] = fromRight[i][:at], fromRight[i][at+len(p.plain[i]):]
	}
	if p.fill(fromLeft) != p.fill(fromRight) {
		return nil
	}
	return fromLeft
}

func (p pattern) fill(values []string) (text string) {
	for _, piece := range p.translated {
		text += piece.Plain
		if i := slices.Index(p.expressions, piece.Expr); i >= 0 {
			text += values[i]
		}
	}
	return text
}
