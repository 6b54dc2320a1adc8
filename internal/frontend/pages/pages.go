// Package pages is what people see in a browser. It works without script.
package pages

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/reload"
)

//go:embed templates assets
var files embed.FS

const (
	maxForm   = 1 << 20
	maxUpload = 500 << 20
)

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"join": strings.Join, "path": url.PathEscape, "words": words, "gist": gist,
}).ParseFS(files, "templates/*"))

type site struct {
	engine  engine.Services
	address string
	log     *slog.Logger
	guesses *guesses
}

// A visit is one request of someone who may have signed in.
type visit struct {
	*site
	w http.ResponseWriter
	r *http.Request

	User    people.Person
	Faults  string // of the project's files
	records *engine.Reader
	project *reload.Snapshot
	zone    *time.Location
}

// routes is all that needs a sign-in.
var routes = map[string]func(*visit) error{
	"GET /{$}":                      (*visit).inbox,
	"GET /tasks/{id}":               (*visit).task,
	"POST /tasks/{id}":              (*visit).decide,
	"GET /runs":                     (*visit).runs,
	"GET /runs/{id}":                (*visit).run,
	"POST /runs/{id}/migrate":       (*visit).migrate,
	"POST /runs/{id}/cancel":        (*visit).cancel,
	"POST /runs/{id}/retry":         (*visit).retry,
	"GET /transcripts/{id}":         (*visit).transcript,
	"GET /report":                   (*visit).report,
	"GET /start":                    (*visit).workflows,
	"GET /start/{id}":               (*visit).startForm,
	"POST /start/{id}":              (*visit).start,
	"GET /files/{id}/{name}":        (*visit).download,
	"GET /files/{id}/pages/{index}": (*visit).pageImage,
	"POST /sign-out":                (*visit).signOut,
	"/":                             func(*visit) error { return wire.Fail(wire.NotFound, "unknown_page", "there is no such page") },
}

// New serves the pages, which people reach at the address.
func New(e engine.Services, address string, log *slog.Logger) http.Handler {
	s, mux := &site{e, address, log, newGuesses()}, http.NewServeMux()
	mux.Handle("GET /assets/{name}", http.FileServerFS(files))
	mux.Handle("GET /sign-in", s.handle((*visit).signInForm))
	mux.Handle("POST /sign-in", s.handle((*visit).signIn))
	for pattern, page := range routes {
		mux.Handle(pattern, s.handle(func(v *visit) error { return v.signedIn(page) }))
	}

	protection := http.NewCrossOriginProtection()
	_ = protection.AddTrustedOrigin(address) // for an old browser behind a proxy that changes Host
	protected := protection.Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "+
			"form-action 'self'; frame-ancestors 'none'; base-uri 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		protected.ServeHTTP(w, r)
	})
}

func (s *site) handle(page func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{site: s, w: w, r: r}
		if err := page(v); err != nil {
			status, message := v.explain(err)
			_ = v.render(status, "error", http.StatusText(status), message)
		}
	}
}

func (v *visit) explain(err error) (status int, sentence string) {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return api.HTTPStatus(failure), words(failure.WithoutHint()) + "."
	}
	v.log.ErrorContext(v.r.Context(), "a page failed", "route", v.r.Pattern, "error", err)
	return http.StatusInternalServerError, "Something went wrong, and the worker's log says what. Look at the run before you try again."
}

// render writes the whole page or nothing.
func (v *visit) render(status int, name, title string, data any) error {
	var page bytes.Buffer
	if err := templates.ExecuteTemplate(&page, name, struct {
		*visit
		Title string
		Data  any
	}{v, title, data}); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = page.WriteTo(v.w)
	return nil
}

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

func (v *visit) id() string { return v.r.PathValue("id") }

func (v *visit) readForm(limit int64) error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	err := v.r.ParseForm()
	if err == nil {
		err = v.r.ParseMultipartForm(maxForm)
	}
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return wire.Fail(wire.Limit, "form_too_large", "that is over {megabytes} MB at once; send less", limit>>20)
	} else if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return wire.Fail(wire.Invalid, "form_incomplete", "the form did not arrive whole; send it again")
	}
	return nil
}

func (v *visit) workflowChoices() []api.CatalogItem { return v.records.Catalog().Workflows }

// Can reports whether the visitor has a permission, so that a page offers only what will work.
func (v *visit) Can(permission people.Permission) bool { return v.User.Can(permission) == nil }

// When writes a time in the project's zone.
func (v *visit) When(t time.Time) string { return t.In(v.zone).Format("2006-01-02 15:04") }

// Clock writes the time of day.
func (v *visit) Clock(t time.Time) string { return t.In(v.zone).Format("Jan 2 15:04:05") }

// Summary says where a run stands.
func (v *visit) Summary(run wire.Run) string { return run.Summary(v.zone) }

// Waiting says what a step waits for.
func (v *visit) Waiting(w wire.Wait) string { return w.Describe(v.zone).Text }

// Query returns a parameter of the address.
func (v *visit) Query(name string) string { return v.r.URL.Query().Get(name) }

// In reports whether the page is of a section.
func (v *visit) In(section string) bool { return strings.HasPrefix(v.r.URL.Path, section) }

// words makes a label of a name.
func words(name any) string {
	text := fmt.Sprint(name)
	if !strings.Contains(text, " ") {
		text = strings.ReplaceAll(text, "_", " ")
	}
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
