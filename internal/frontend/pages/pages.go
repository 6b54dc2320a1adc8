// Package pages is what people see in a browser. It works without script.
package pages

import (
	"bytes"
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/frontend/drawing"
	"github.com/bridle/bridle/internal/frontend/locale"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/service/sso"
)

//go:embed templates assets
var files embed.FS

const (
	maxForm   = 1 << 20
	maxUpload = 500 << 20
)

type site struct {
	engine  engine.Services
	address string
	log     *slog.Logger
	guesses *guesses
	sso     *sso.Client
	drawers []drawing.Drawer
	looks   looks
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
	*look
}

// routes is all that needs a sign-in.
var routes = map[string]func(*visit) error{
	"GET /{$}":                      (*visit).inbox,
	"GET /tasks/{id}":               (*visit).task,
	"POST /tasks/{id}":              (*visit).decide,
	"GET /stand-ins":                (*visit).standIns,
	"POST /stand-ins":               (*visit).changeStandIns,
	"GET /runs":                     (*visit).runs,
	"GET /runs/{id}":                (*visit).run,
	"POST /runs/{id}/migrate":       (*visit).migrate,
	"POST /runs/{id}/cancel":        (*visit).cancel,
	"POST /runs/{id}/retry":         (*visit).retry,
	"GET /transcripts/{id}":         (*visit).transcript,
	"GET /report":                   (*visit).report,
	"GET /views/{id}":               (*visit).view,
	"GET /start":                    (*visit).workflows,
	"GET /start/{id}":               (*visit).startForm,
	"POST /start/{id}":              (*visit).start,
	"GET /files/{id}/{name}":        (*visit).download,
	"GET /files/{id}/pages/{index}": (*visit).pageImage,
	"GET /account":                  (*visit).account,
	"POST /account":                 (*visit).changePassword,
	"POST /sign-out":                (*visit).signOut,
	"/":                             func(*visit) error { return noSuchPage() },
}

// New serves the pages, which people reach at the address.
func New(e engine.Services, address string, log *slog.Logger, drawers ...drawing.Drawer) http.Handler {
	s, mux := &site{engine: e, address: address, log: log, guesses: newGuesses(), drawers: drawers}, http.NewServeMux()
	mux.Handle("GET /assets/{name}", http.FileServerFS(files))
	s.sso = sso.NewClient(strings.TrimSuffix(address, "/") + ssoPath + "/callback")
	for pattern, page := range openRoutes {
		mux.Handle(pattern, s.handle(page))
	}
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
		v.look = s.looks.of(s.engine.Project.Current(), locale.Choose(v.cookie(languageCookie), r.Header.Get("Accept-Language")))
		if err := page(v); err != nil {
			status, problem := v.explain(err)
			_ = v.render(status, "error", v.Say("That did not work"), problem)
		}
	}
}

// render writes the whole page or nothing.
func (v *visit) render(status int, name, title string, data any) error {
	var page bytes.Buffer
	if err := v.templates.ExecuteTemplate(&page, name, struct {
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

// Query returns a parameter of the address.
func (v *visit) Query(name string) string { return v.r.URL.Query().Get(name) }

// In reports whether the page is of a section.
func (v *visit) In(section string) bool { return strings.HasPrefix(v.r.URL.Path, section) }

func (v *visit) cookie(name string) string {
	if cookie, err := v.r.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// remember keeps a person's choice in their browser.
func (v *visit) remember(name, choice string) {
	const year = 365 * 24 * 60 * 60
	v.setCookie(name, choice, "/", year)
}

func (v *visit) setCookie(name, content, path string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{Name: name, Value: content, Path: path, MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: !v.isLocal()})
}
