package locale

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

func german(translation plan.Translation) *Locale {
	return New(German, &plan.Project{Timezone: "Europe/Berlin", Translations: map[string]plan.Translation{"de": translation}})
}

func TestAChoiceGoesBeforeTheBrowsersLanguage(t *testing.T) {
	assert.Equal(t, German, Choose("", "de-AT,de;q=0.9,en;q=0.8"))
	assert.Equal(t, English, Choose("en", "de"))
	assert.Equal(t, German, Choose("nonsense!", "fr,de;q=0.5"))
	assert.Equal(t, English, Choose("", "fr"))
}

func TestNumbersAndDates(t *testing.T) {
	de, en := german(nil), New(English, &plan.Project{})
	assert.Equal(t, "-1.234.567,125", de.Number("-1234567.125"))
	assert.Equal(t, "2026", de.Number("2026"))
	assert.Equal(t, "1,190.00\u00a0EUR", en.Money("1190", "EUR"))
	assert.Equal(t, "0,5950", de.Money("0.5950", ""))
	assert.Equal(t, "1,1650", de.Typed("1.165"), "1,165 could be over a thousand")
	assert.Equal(t, "31.03.2026", de.Date("2026-03-31"))
	assert.Equal(t, "01.04.2026, 00:30", de.Date("2026-03-31T22:30:00Z"))
	assert.Equal(t, "31 Mar 2026", en.Date("2026-03-31"))
	assert.Equal(t, "Pay 20,468.00\u00a0EUR for 12.50 PCS", en.Text("Pay 20468.00 EUR for 12.50 PCS"))
}

func TestATextIsTranslatedOnlyIfItFitsInOneWay(t *testing.T) {
	de := german(plan.Translation{
		"Pay ${supplier} for ${thing}": "${thing} an ${supplier} zahlen",
		"Invoice ${number} of ${day}":  "Rechnung ${number} vom ${day}",
		"Refused: ${why}":              "Abgewiesen: ${why}",
		"Rows: ${count}.":              "Zeilen: ${count}.",
		"Warnings: ${count}.":          "Warnungen: ${count}.",
		"${anything} ${at_all}":        "nie",
	})
	for text, want := range map[string]string{
		"Pay Nordrohr for steel":              "steel an Nordrohr zahlen",
		"Pay Tools for You for steel":         "Pay Tools for You for steel",
		"Invoice 2026-01-02 of 2026-03-31":    "Rechnung 2026-01-02 vom 31.03.2026",
		"Refused: rejected by anna: too dear": "Abgewiesen: abgelehnt von anna: too dear",
		"Rows: 3. Warnings: 1.":               "Zeilen: 3. Warnungen: 1.",
		"Something else":                      "Something else",
	} {
		assert.Equal(t, want, de.Text(text))
	}
}

func FuzzText(f *testing.F) {
	f.Add("a ${x} aa ${y}${z} a", "a aaa aa a")
	f.Fuzz(func(t *testing.T, key, text string) {
		same := New(English, &plan.Project{Translations: map[string]plan.Translation{"en": {key: key}}})
		assert.NotPanics(t, func() { same.Text(text) })
	})
}

func TestAMessageIsWordedByItsCode(t *testing.T) {
	de := german(plan.Translation{"message.late": "{amount:number} sind seit {day:date} fällig"})
	text, _ := de.Message(message.Message{Code: "late", Params: message.Params{"amount": "1190.50", "day": "2026-03-31"}}.Because("Urlaub"))
	assert.Equal(t, "1.190,50 sind seit 31.03.2026 fällig: Urlaub", text)

	text, worded := de.Message(message.Message{Code: "late", Text: "It is late."})
	assert.False(t, worded, "it lacks the parameters")
	assert.Equal(t, "It is late.", text)
}

func placeholdersOf(text string) (names []string) {
	for _, parts := range placeholder.FindAllStringSubmatch(text, -1) {
		names = append(names, parts[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func TestGermanHasEachTextOfThePagesAndNoOther(t *testing.T) {
	sources, err := filepath.Glob("../pages/*.go")
	require.NoError(t, err)
	templates, err := filepath.Glob("../pages/templates/*")
	require.NoError(t, err)
	said, used := regexp.MustCompile(`(?:[({]t |\.Say\()("(?:[^"\\]|\\.)*")`), map[string]bool{}
	for _, path := range append(sources, templates...) {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, found := range said.FindAllSubmatch(source, -1) {
			text, _ := strconv.Unquote(string(found[1]))
			used[text] = true
			if assert.NotEmpty(t, own[German][text], "%s: %s", path, text) {
				assert.Equal(t, placeholdersOf(text), placeholdersOf(own[German][text]), text)
			}
		}
	}
	isName := regexp.MustCompile(`^[a-z_.]+$`)
	for key := range own[German] {
		assert.True(t, used[key] || isName.MatchString(key) || strings.Contains(key, "${"), "no page says %q", key)
	}
}

func TestEachWordingFitsItsMessage(t *testing.T) {
	list, err := os.ReadFile("../../../docs/reference/message-codes.txt")
	require.NoError(t, err)
	templates := map[string]string{}
	for line := range strings.Lines(string(list)) {
		code, template, _ := strings.Cut(line, " ")
		templates["message."+code] = template
	}
	for _, translation := range own {
		for key, wording := range translation {
			if strings.HasPrefix(key, "message.") && assert.Contains(t, templates, key) {
				assert.Subset(t, placeholdersOf(templates[key]), placeholdersOf(wording), key)
				assert.NotEmpty(t, own[German][key], key)
			}
		}
	}
}
