// Package locale words the pages in a person's language.
//
// A translation is a map with three kinds of key: an English text, a name such as that of a field, and "message." with
// the code of a message. Bridle's own are in the folder of each language, and a project's are laid over them.
package locale

import (
	"cmp"
	"embed"
	"io/fs"
	"maps"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/language"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Language is a code of ISO 639-1.
type Language string

// The languages of the pages.
const (
	English Language = "en"
	German  Language = "de"
)

// Languages has the default first.
var Languages = []Language{English, German}

var matcher = language.NewMatcher([]language.Tag{language.English, language.German})

// Choose returns the language that a person has chosen, or else the one that their browser asks for.
func Choose(chosen, acceptLanguage string) Language {
	_, i := language.MatchStrings(matcher, chosen, acceptLanguage)
	return Languages[i]
}

//go:embed de en
var files embed.FS

var own = map[Language]plan.Translation{English: read(English), German: read(German)}

func read(l Language) plan.Translation {
	all := plan.Translation{}
	names, _ := fs.Glob(files, string(l)+"/*.yaml")
	for _, name := range names {
		content, _ := files.ReadFile(name)
		var part plan.Translation
		if err := yaml.Unmarshal(content, &part); err != nil {
			panic(name + ": " + err.Error())
		}
		maps.Copy(all, part)
	}
	return all
}

// Locale is a language, with a project's texts and time zone.
type Locale struct {
	Language    Language
	zone        *time.Location
	notation    notation
	translation plan.Translation
	patterns    []pattern
	tools       map[string]*plan.Tool
}

// New returns the locale of a project in a language.
func New(l Language, project *plan.Project) *Locale {
	translation := maps.Clone(own[l])
	maps.Copy(translation, project.Translations[string(l)])
	return &Locale{
		Language: l, zone: project.Calendar().Location(), notation: notations[l],
		translation: translation, patterns: patternsOf(translation), tools: project.Tools,
	}
}

// Say translates a text of the pages, and fills its placeholders with the values, in order.
func (l *Locale) Say(text string, values ...any) string {
	return message.Render(cmp.Or(l.translation[text], text), message.New("", text, values...).Params)
}

// Name makes a label of the name of a field, a role, a workflow or a tool.
func (l *Locale) Name(name string) string {
	if translated := l.translation[name]; translated != "" {
		return translated
	}
	if tool := l.tools[name]; tool != nil {
		sentence, _, _ := strings.Cut(strings.TrimSpace(tool.Description), ". ")
		name = cmp.Or(strings.TrimSuffix(sentence, "."), strings.ReplaceAll(strings.ReplaceAll(name, ".", " "), "_", " "))
	}
	if !strings.Contains(name, " ") {
		name = strings.NewReplacer("_", " ", "-", " ").Replace(name)
	}
	return Capital(name)
}

// Option returns the words for one of the values that a field can have, if the translation has them under "field.value".
func (l *Locale) Option(field, option string) (_ string, found bool) {
	translated, found := l.translation[field+"."+option]
	return translated, found
}

var placeholder = regexp.MustCompile(`\{([a-z_]+)(?::([a-z]+))?\}`)

// Message words a message by its code. It reports false, with the English text, if the language has no wording that its parameters fill.
func (l *Locale) Message(m message.Message) (_ string, worded bool) {
	template, worded := l.translation["message."+string(m.Code)]
	text := placeholder.ReplaceAllStringFunc(template, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		param, given := m.Params[parts[1]]
		worded = worded && given
		return l.formatted(param, parts[2])
	})
	if !worded {
		return m.Text, false
	}
	if reason := m.Params[message.Reason]; reason != "" && !strings.Contains(template, "{"+message.Reason) {
		text += ": " + reason
	}
	return text, true
}

func (l *Locale) formatted(param, format string) string {
	switch format {
	case "q":
		return l.notation.opening + l.Text(param) + l.notation.closing
	case "number":
		return l.Number(param)
	case "date":
		return l.Date(param)
	case "name":
		return l.Name(param)
	case "text":
		return l.Text(param)
	default:
		return param
	}
}

// Capital begins a text with a capital letter.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// Sentence gives a text a capital and a full stop, where it lacks them.
func Sentence(text string) string {
	if text != "" && !strings.ContainsAny(text[len(text)-1:], ".?!") {
		text += "."
	}
	return Capital(text)
}
