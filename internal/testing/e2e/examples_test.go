package e2e_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/formats/eml"
	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/golden"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func exampleSite(tb testing.TB, name string) *site {
	tb.Helper()
	s := emptySite(tb)
	require.NoError(tb, os.CopyFS(s.dir, os.DirFS(filepath.Join(testkit.Root(tb), "examples", name))))
	return s
}

func (s *site) checksClean() {
	s.tb.Helper()
	assert.Equal(s.tb, ended{progress: "0 faults, 0 warnings.\n"}, s.execute("starter", "check"))
}

func TestTheExamplesPassTheirOwnCases(t *testing.T) {
	for _, name := range []string{"onboarding", "mail-refund", "reconciliation"} {
		t.Run(name, func(t *testing.T) {
			s := exampleSite(t, name)
			s.checksClean()
			s.succeeds("tools")
			s.succeeds("test")
		})
	}
}

func (s *site) tools() map[string]*plan.Tool {
	project, err := definitions.Load(os.DirFS(s.dir))
	require.NoError(s.tb, err)
	return compiler.ProjectOf(project).Tools
}

func TestOnboardingRunsOnImportedToolsAndGiteasOwnWebhook(t *testing.T) {
	s := exampleSite(t, "onboarding")
	gitea, smtp := testkit.NewGitea(t), testkit.NewSMTP(t)

	whole := &site{tb: t, dir: t.TempDir()}
	testkit.Write(t, whole.dir, "-- bridle.yaml --\nversion: 1\n-- gitea.json --\n"+gitea.Do("GET", "/swagger.v1.json", ""))
	whole.succeeds("tools", "import", "gitea.json", "--connection", "gitea")
	whole.checksClean()
	imported := whole.tools()
	for name, tool := range s.tools() {
		if tool.HTTP != nil {
			tool.HTTP.Pages = nil
			assert.Equal(t, imported[name].HTTP, tool.HTTP, name)
		}
	}

	s.env = []string{"GITEA_URL=" + gitea.URL, "GITEA_TOKEN=" + gitea.Token, "GITEA_SECRET=" + hookSecret, "SMTP_SERVER=" + smtp.Address}
	s.startWorker()
	gitea.Do("POST", "/api/v1/admin/users", `{"username": "anna", "email": "anna@example.test", "password": "a long password"}`)
	gitea.Do("POST", "/api/v1/orgs", `{"username": "acme"}`)
	gitea.Do("POST", "/api/v1/orgs/acme/repos", `{"name": "people"}`)
	team := golden.Parse[struct{ ID int }](t, gitea.Do("POST", "/api/v1/orgs/acme/teams", `{"name": "sales", "permission": "read", "units": ["repo.code"]}`))
	gitea.Do("POST", "/api/v1/repos/acme/people/hooks", fmt.Sprintf(
		`{"type": "gitea", "active": true, "events": ["issues"], "config": {"url": "%s/hooks/gitea", "content_type": "json", "secret": %q}}`, s.api.URL, hookSecret))
	gitea.Do("POST", "/api/v1/repos/acme/people/issues", `{"title": "Anna starts", "body": "Login: @anna\r\nTeam: sales\r\nStart: 2026-01-05"}`)

	s.until("the webhook", func() bool { return len(s.runs("")) > 0 })
	id := s.runs("")[0].ID
	s.succeeds("approve", s.task(id).ID)
	completed(t, s.end(id), `{"summary":"anna joined sales"}`)
	assert.Contains(t, gitea.Do("GET", fmt.Sprintf("/api/v1/teams/%d/members", team.ID), ""), `"login":"anna"`)
	assert.Len(t, golden.Parse[[]any](t, gitea.Do("GET", "/api/v1/repos/acme/people/issues/1/comments", "")), 1)
	require.Len(t, smtp.Mails(), 1)
	assert.Equal(t, []string{"anna@example.test"}, smtp.Mails()[0].To)
}

func TestGitHubsDescriptionImportsAndPassesCheck(t *testing.T) {
	s := emptySite(t)
	description := testkit.NeedEnv(t, "BRIDLE_TEST_GITHUB_API", "GitHub's description of its API")
	testkit.Write(t, s.dir, "-- bridle.yaml --\nversion: 1")
	assert.Regexp(t, `Wrote \d{3,} reads and \d{3,} writes to tools/github.yaml`, s.succeeds("tools", "import", description, "--connection", "github"))
	s.checksClean()
}

// strictStripe takes refunds as Stripe does: as a form, in whole cents. It loses each reply to one.
func strictStripe(t *testing.T) (url string, refunds func() []any) {
	var mu sync.Mutex
	made := []any{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		cents, err := strconv.Atoi(r.PostFormValue("amount"))
		switch {
		case r.Method == http.MethodGet:
			fmt.Fprint(w, value.JSON(value.Object{"data": made, "has_more": false}))
		case err != nil || r.PostForm.Has("metadata"):
			http.Error(w, `{"error": {"type": "invalid_request_error"}}`, http.StatusBadRequest)
		default:
			made = append(made, value.Object{"id": "re_1", "amount": cents, "metadata": value.Object{"order": r.PostFormValue("metadata[order]")}})
			panic(http.ErrAbortHandler)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []any {
		mu.Lock()
		defer mu.Unlock()
		return made
	}
}

func TestTwoMailsAboutOneOrderGetOneRefund(t *testing.T) {
	s := exampleSite(t, "mail-refund")
	o := office{s, testkit.NewSMTP(t), testkit.NewDovecot(t)}
	stripe, refunds := strictStripe(t)
	s.env = []string{
		"SMTP_SERVER=" + o.smtp.Address, "IMAP_SERVER=" + o.imap.Address, "MAIL_USER=" + testkit.MailUser, "MAIL_PASSWORD=" + testkit.MailPassword,
		"STRIPE_URL=" + stripe, "STRIPE_KEY=sk_test_1234",
	}
	s.edit("bridle.yaml", "mailbox: mail", "mailbox: {connection: mail, every: 1s}")
	s.edit("bridle.yaml", "    key: ${args.order}", "    timeout: 2s\n    settle: 0s\n    key: ${args.order}")
	o.imap.Deliver("From: anna@example.com\nSubject: My money\n\nWhere is it?")
	s.startWorker()
	o.imap.Deliver(replyTo(o.sent(1).ID, "", "It is A-1001."))
	assert.Contains(t, o.sent(2).Text, "22.99 EUR")
	o.imap.Deliver("From: anna@example.com\nSubject: A-1001 again\n\nHello?")
	assert.Contains(t, o.sent(3).Text, "22.99 EUR")
	assert.JSONEq(t, `[{"id": "re_1", "amount": 2299, "metadata": {"order": "A-1001"}}]`, value.JSON(refunds()))
}

// reconcile runs the example on so many payments on each side, of which every hundredth differs.
func (s *site) reconcile(payments int) (seconds, megabytes float64) {
	tb, shopURL := s.tb, testkit.Postgres(s.tb)
	shop, err := sql.Open("pgx", shopURL)
	require.NoError(tb, err)
	defer shop.Close()
	_, err = shop.ExecContext(tb.Context(), fmt.Sprintf(`create table payments as
		select lpad(n::text, 8, '0') as ref, round(n / 100.0 + 1000, 2) as amount, date '2027-03-01' as paid_on from generate_series(1, %d) n`, payments))
	require.NoError(tb, err)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "Reference;Amount;Method\r\n")
		for n := payments; n > 0; n-- {
			fmt.Fprintf(w, "%08d;%d,%02d;card\r\n", n, 1000+n/100, max(n%100, 1))
		}
	}))
	defer provider.Close()
	smtp := testkit.NewSMTP(tb)
	s.env = []string{"PROVIDER_URL=" + provider.URL, "PROVIDER_TOKEN=" + testkit.Token, "SHOP_URL=" + shopURL, "SMTP_SERVER=" + smtp.Address}
	s.startWorker()
	began := time.Now()
	run := s.end(s.start("reconcile", `{"day": "2027-03-01"}`))
	seconds = time.Since(began).Seconds()
	s.stop()

	require.Equal(tb, wire.Completed, run.Status, run.Error)
	require.Len(tb, smtp.Mails(), 1)
	mail, err := eml.Read([]byte(smtp.Mails()[0].Content))
	require.NoError(tb, err)
	workbook, err := excelize.OpenReader(bytes.NewReader(mail.Attachments[0].Content))
	require.NoError(tb, err)
	rows, err := workbook.GetRows("Sheet1")
	require.NoError(tb, err)
	require.Len(tb, rows, 1+payments/100)
	assert.Equal(tb, [][]string{{"ref", "shop", "provider"}, {"00000100", "1001", "1001.01"}}, rows[:2])
	return seconds, peakMB(s.worker)
}

func TestTheReconciliationJoinsFiftyThousandRows(t *testing.T) {
	exampleSite(t, "reconciliation").reconcile(50_000)
}

func BenchmarkReconciliation(b *testing.B) {
	for b.Loop() {
		few, little := exampleSite(b, "reconciliation").reconcile(5_000)
		many, much := exampleSite(b, "reconciliation").reconcile(50_000)
		b.ReportMetric(many, "s")
		b.ReportMetric(much, "MB")
		b.ReportMetric(many/few, "time-ratio")
		b.ReportMetric(much/little, "memory-ratio")
	}
}
