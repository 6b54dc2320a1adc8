package pages

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"sync"

	"github.com/bridle/bridle/internal/frontend/locale"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/service/reload"
)

const languageCookie = "bridle-language"

// A look is the pages in one language, for one version of the project.
type look struct {
	*locale.Locale
	templates *template.Template
	project   *plan.Project
}

// looks has the latest look in each language.
type looks struct {
	mu     sync.Mutex
	latest map[locale.Language]*look
}

var parsed = template.Must(template.New("").Funcs(functions(nil)).ParseFS(files, "templates/*"))

func functions(l *locale.Locale) template.FuncMap {
	return template.FuncMap{
		"t": l.Say, "text": l.Text, "date": l.Date, "time": l.Time, "clock": l.Clock,
		"name":   func(name any) string { return l.Name(fmt.Sprint(name)) },
		"number": func(number any) string { return l.Number(fmt.Sprint(number)) },
		"join":   strings.Join, "path": url.PathEscape,
	}
}

func (all *looks) of(snapshot *reload.Snapshot, language locale.Language) *look {
	all.mu.Lock()
	defer all.mu.Unlock()
	if known := all.latest[language]; known != nil && known.project == snapshot.Project {
		return known
	}
	if all.latest == nil {
		all.latest = map[locale.Language]*look{}
	}
	l := locale.New(language, snapshot.Project)
	all.latest[language] = &look{l, template.Must(parsed.Clone()).Funcs(functions(l)), snapshot.Project}
	return all.latest[language]
}

func (v *visit) chooseLanguage() error {
	v.remember(languageCookie, string(locale.Choose(v.id(), "")))
	if next := v.Query("next"); ownPath.MatchString(next) {
		return v.redirect(next)
	}
	return v.redirect("/")
}

// Here is the address of the page.
func (v *visit) Here() string { return v.r.URL.RequestURI() }
