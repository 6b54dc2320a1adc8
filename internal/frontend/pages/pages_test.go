package pages

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const password = "a long password"

// An office has the pages on a store, with no real Temporal behind them.
type office struct {
	tb       testing.TB
	pages    http.Handler
	store    *store.Store
	people   *people.Directory
	temporal *faltering
	session  *http.Cookie
}

func newOffice(tb testing.TB) *office {
	tb.Helper()
	return newOfficeWith(tb, map[string]string{"bridle.yaml": "version: 1", "workflows/filed.yaml": "{name: filed, input: {file: file}, steps: [{id: over, finish: 1}]}"})
}

func newOfficeWith(tb testing.TB, files map[string]string) *office {
	tb.Helper()
	dir, log := tb.TempDir(), slog.New(slog.DiscardHandler)
	for name, content := range files {
		testkit.Write(tb, dir, "-- "+name+" --\n"+content)
	}
	records, err := engine.Open(tb.Context(), engine.Home{Dir: datadir.Dir(dir)})
	require.NoError(tb, err)
	project, err := records.Load(reload.Source{Dir: dir, Load: func() (*definitions.Project, error) {
		return definitions.Load(os.DirFS(dir))
	}}, nil, log)
	require.NoError(tb, err)
	db, err := store.Open(tb.Context(), filepath.Join(dir, "bridle.db"))
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, errors.Join(project.Close(), records.Close(), db.Close())) })

	temporal := &faltering{}
	services := engine.Services{People: records.People(), Records: records, Project: project, Runner: project.Runner(temporal)}
	o := &office{tb: tb, pages: New(services, "https://bridle.test", log), store: store.New(db), people: services.People, temporal: temporal}
	o.add("anna", "controller")
	return o
}

func (o *office) add(name string, roles ...string) {
	_, err := o.people.Add(o.tb.Context(), people.Named("test", wire.Admin), people.Account{Person: people.Named(name, roles...), Password: password})
	require.NoError(o.tb, err)
}

func (o *office) visit(method, path string, form url.Values, header ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(o.tb.Context(), method, "https://bridle.test"+path, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	if o.session != nil {
		request.AddCookie(o.session)
	}
	response := httptest.NewRecorder()
	o.pages.ServeHTTP(response, request)
	return response
}

func (o *office) get(path string) string {
	o.tb.Helper()
	response := o.visit(http.MethodGet, path, nil)
	require.Equal(o.tb, http.StatusOK, response.Code, path)
	return response.Body.String()
}

func (o *office) signIn(password, next string) *httptest.ResponseRecorder {
	return o.signInAs("Anna", password, next)
}

func (o *office) signInAs(name, password, next string) *httptest.ResponseRecorder {
	response := o.visit(http.MethodPost, "/sign-in", url.Values{"name": {name}, "password": {password}, "next": {next}})
	o.session, _ = http.ParseSetCookie(response.Header().Get("Set-Cookie"))
	return response
}

// waiting stores a run with a task.
func (o *office) waiting(id, text, role string, entries ...wire.Entry) {
	require.NoError(o.tb, o.store.Record(o.tb.Context(), wire.Progress{
		Run: id, Part: wire.Part{Idle: true}, Entries: entries,
		State: &wire.Run{ID: id, Workflow: "pay", Status: wire.Running, Input: value.Object{"note": text}, StartedAt: time.Now()},
		Tasks: []wire.Task{{
			ID: "t-" + id, Run: id, Kind: wire.ApprovalTask, State: wire.TaskOpen, Title: text, Roles: []string{role},
			Tool: "erp.pay", Args: value.Object{"note": text}, Show: value.Object{text: text}, Actions: []wire.Action{wire.Approve},
		}},
	}))
}

func TestEveryPageRefusesAStranger(t *testing.T) {
	o := newOffice(t)
	for pattern := range routes {
		method, path, _ := strings.Cut(regexp.MustCompile(`{\w+}`).ReplaceAllString(strings.TrimSuffix(pattern, "{$}"), "x"), " ")
		if method == http.MethodPost {
			assert.Equal(t, http.StatusUnauthorized, o.visit(method, path, nil).Code, pattern)
		} else {
			assert.Regexp(t, `^/sign-in`, o.visit(http.MethodGet, "/"+strings.TrimPrefix(path, "/"), nil).Header().Get("Location"), pattern)
		}
	}
}

func TestPagesThatChangeSomethingNeedARole(t *testing.T) {
	o := newOffice(t)
	o.add("auditor")
	o.waiting("a", "Steel", "controller")
	refusals := map[string]map[string]string{
		"POST /tasks/{id}":        {"auditor": "has no role"},
		"POST /start/{id}":        {"auditor": "has no role"},
		"POST /runs/{id}/cancel":  {"auditor": "needs the role operator", "anna": "needs the role operator"},
		"POST /runs/{id}/retry":   {"auditor": "needs the role operator", "anna": "needs the role operator"},
		"POST /runs/{id}/migrate": {"auditor": "needs the role operator", "anna": "needs the role operator"},
		"POST /account":           {},
		"POST /stand-ins":         {"auditor": "has no role"},
		"POST /sign-out":          {},
	}
	for pattern := range routes {
		path, changes := strings.CutPrefix(pattern, "POST ")
		if !changes {
			continue
		}
		require.Contains(t, refusals, pattern)
		for name, refusal := range refusals[pattern] {
			o.signInAs(name, password, "")
			response := o.visit(http.MethodPost, strings.Replace(path, "{id}", "t-a", 1), url.Values{"action": {"approve"}})
			assert.Equal(t, http.StatusForbidden, response.Code, "%s as %s", pattern, name)
			assert.Contains(t, response.Body.String(), refusal)
		}
	}
}

func TestAPageLeavesOutAdviceForATerminal(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	page := o.visit(http.MethodGet, "/runs/"+url.PathEscape("a; it should look like b"), nil).Body.String()
	assert.Contains(t, page, "There is no run &#34;a; it should look like b&#34;.")
	assert.NotContains(t, page, "starter list")
}

func TestSigningInAndOut(t *testing.T) {
	o := newOffice(t)
	assert.Equal(t, "/", o.signIn(password, "//elsewhere.test").Header().Get("Location"))
	assert.Equal(t, "/runs?status=failed", o.signIn(password, "/runs?status=failed").Header().Get("Location"))
	assert.True(t, o.session.Secure && o.session.HttpOnly)
	assert.Contains(t, o.visit(http.MethodGet, "/", nil).Header().Get("Content-Security-Policy"), "script-src 'self'")

	assert.Equal(t, http.StatusForbidden, o.visit(http.MethodPost, "/sign-out", nil, "Sec-Fetch-Site", "cross-site").Code)
	o.get("/")
	o.visit(http.MethodPost, "/sign-out", nil)
	assert.Equal(t, http.StatusSeeOther, o.visit(http.MethodGet, "/", nil).Code)
}

func TestGuessesAreLimited(t *testing.T) {
	o := newOffice(t)
	for range 5 {
		require.Equal(t, http.StatusUnauthorized, o.signIn("guess", "").Code)
	}
	assert.Equal(t, http.StatusTooManyRequests, o.signIn(password, "").Code)
}

func TestMarkupShowsAsText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	o := newOffice(t)
	o.signIn(password, "")
	o.waiting("a", markup, "controller", wire.Entry{ID: "1", Kind: wire.EntryTurn, Text: value.JSON(value.Object{"note": markup})})
	for _, path := range []string{"/", "/tasks/t-a", "/runs", "/runs/a"} {
		assert.NotContains(t, o.get(path), "<img src=x", path)
		assert.Contains(t, o.get(path), "&lt;img src=x", path)
	}
	assert.Contains(t, o.get("/tasks/t-a"), `model</span> <span class="text">&lt;img`)

	const prose = `Pay "now".`
	o.waiting("b", prose, "controller", wire.Entry{ID: "2", Kind: wire.EntryTurn, Text: prose})
	assert.Contains(t, o.get("/tasks/t-b"), `model</span> <span class="text">Pay &#34;now&#34;.</span></span></dd>`)

	hash, err := o.store.PutBlob(t.Context(), []byte("<html><script>alert(1)</script>"))
	require.NoError(t, err)
	header := o.visit(http.MethodGet, "/files/"+hash+"/a.html", nil).Header()
	assert.Equal(t, "application/octet-stream", header.Get("Content-Type"))
	assert.Contains(t, header.Get("Content-Security-Policy"), "sandbox")
}

func TestTheInboxIsMine(t *testing.T) {
	o := newOffice(t)
	o.signIn(password, "")
	o.waiting("a", "Müller steel", "controller")
	o.waiting("b", "Nordrohr", "sales")
	tasks := func(path string) []string { return regexp.MustCompile(`t-[ab]\b`).FindAllString(o.get(path), -1) }
	assert.Equal(t, []string{"t-a"}, tasks("/"))
	assert.Equal(t, []string{"t-a", "t-b"}, tasks("/?whose=all"))
	assert.Equal(t, []string{"t-a"}, tasks("/?whose=all&search=steel+M%C3%9CLLER"))
	assert.Contains(t, o.get("/tasks/t-b"), "which anna does not hold")
}
