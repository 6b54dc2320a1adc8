package compiler

import (
	"path"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

const translationsFolder = "translations"

var languages = []string{"de", "en"}

// decodeTranslations reads translations/LANGUAGE.yaml. A translation may leave out an expression of its text, but cannot have another.
func (c *compilation) decodeTranslations() {
	for _, file := range c.parseFolder(translationsFolder) {
		name := path.Base(file.at.file.name)
		language := strings.TrimSuffix(name, path.Ext(name))
		if !slices.Contains(languages, language) {
			c.warn(file.at, message.New("ignored_file", "this file is not read, since the pages have only the languages {languages}", value.Choices(languages)))
			continue
		}
		var translation plan.Translation
		c.decode(file, &translation, "a translation")
		for text, n := range file.entries() {
			c.checkTranslation(text, n)
		}
		if c.project.Translations == nil {
			c.project.Translations = map[string]plan.Translation{}
		}
		c.project.Translations[language] = translation
	}
}

func (c *compilation) checkTranslation(text string, translated *node) {
	own, _ := expr.Text(text).Pieces()
	pieces, invalid := expr.Text(translated.text).Pieces()
	if invalid != nil {
		c.fault(translated.inside(invalid.Offset), invalid.Message)
	}
	for _, piece := range pieces {
		if piece.Expr != "" && !slices.ContainsFunc(own, func(p expr.Piece) bool { return p.Expr == piece.Expr }) {
			c.fault(translated.inside(piece.Offset), message.New("invalid_expression", "the text that this translates has no {expression}; copy its expressions as they are", piece.Expr.Quote()))
		}
	}
}
