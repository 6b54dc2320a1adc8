package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestTheDoctorTriesEachConnectionAndWritesNothing(t *testing.T) {
	s, smtp, server := emptySite(t), testkit.NewSMTP(t), testkit.NewMCPServer()
	bank := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer bank.Close()
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, http.MethodGet, r.Method)
		if r.Header.Get("Authorization") != "Bearer right-t0ken" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer api.Close()
	nobody, _ := testkit.FreeAddress(t)
	s.env = []string{"RIGHT=right-t0ken", "WRONG=wrong-t0ken", "PASSWORD=" + testkit.MailPassword}
	testkit.Write(t, s.dir, `-- bridle.yaml --
version: 1
connections:
  api: {http: {base_url: "`+api.URL+`", auth: {bearer: "${env.RIGHT}"}}}
  api_away: {http: {base_url: "http://`+nobody+`"}}
  api_locked: {http: {base_url: "`+api.URL+`", auth: {bearer: "${env.WRONG}"}}}
  api_unset: {http: {base_url: "`+api.URL+`", auth: {bearer: "${env.UNSET}"}}}
  bank: {mcp: {url: "`+bank.URL+`", reads: [payments]}}
  db_missing: {sql: {url: "sqlite:missing.db"}}
  db_new: {sql: {url: "sqlite:new.db", migrations: tables}}
  db_old: {sql: {url: "sqlite:old.db", migrations: tables}}
  folder: {workspace: {dir: work, setup: tables, sandbox: none}}
  mail: {mail: {from: a@example.com, smtp: "`+smtp.Address+`", user: a, password: "${env.PASSWORD}"}}
  mail_locked: {mail: {from: a@example.com, smtp: "`+smtp.Address+`", user: a, password: "${env.WRONG}"}}
-- tables/001_start.sql --
create table orders (id text);
-- old.db --
`)
	s.succeeds("tools")

	doctor := s.execute("starter", "doctor")
	assert.Equal(t, 1, doctor.code)
	expected := []string{
		"ok +connection api: Its base_url answers", "FAULT connection api_away: .*connection refused", "FAULT connection api_locked: .*401",
		"FAULT connection api_unset: .*UNSET", "ok +connection bank: .* has the tools of bridle.lock", "FAULT connection db_missing: .*there is no database",
		"ok +connection db_new: .*will create", "ok +connection db_old: .*will apply tables/001_start.sql", "ok +connection folder: .*will create",
		"ok +connection mail: .*smtp", "FAULT connection mail_locked: cannot sign in",
	}
	assert.Regexp(t, strings.Join(expected, ".*\n"), doctor.out)
	assert.NotContains(t, doctor.out, "t0ken")

	assert.Empty(t, smtp.Mails())
	assert.NoFileExists(t, s.path("new.db"))
	assert.NoDirExists(t, s.path("work"))
	old, err := os.ReadFile(s.path("old.db"))
	require.NoError(t, err)
	assert.Empty(t, old)
}

func TestTheDoctorsQuickLookAsksEachModelOnce(t *testing.T) {
	s := builtInSite(t)
	assert.Contains(t, s.succeeds("doctor", "books", "default"), "to a person")
	assert.Contains(t, s.execute("starter", "doctor", "boks").progress, "books")

	s.env = []string{"MODEL_URL=" + s.model.URL}
	s.model.Decides(func(testkit.Request) testkit.Reply { return testkit.Say("OK") })
	assert.Contains(t, s.succeeds("doctor", "--quick", "default", "small"), "model small: It answers.")
	assert.Len(t, s.model.Requests(), 2)
}
