package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/veil"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestOnlyItsRolesStartAWorkflow(t *testing.T) {
	s := emptyPersonnelSite(t)
	s.open()
	_, _, err := s.otto.Start(t.Context(), api.StartRequest{Workflow: "raise"})
	assert.EqualError(t, err, `workflow raise is started by the role "hr", which otto does not hold`)
	_, _, err = s.otto.Start(t.Context(), api.StartRequest{Workflow: "dismissal"})
	assert.ErrorContains(t, err, `"farewell", "raise"`)

	s.begin("dismissal", "d")
	_, _, err = s.otto.Start(t.Context(), api.StartRequest{Workflow: "farewell", ID: "d", Input: value.Object{"who": "Otto"}})
	assert.EqualError(t, err, "the id d cannot be used; choose another")
	run, _, err := s.otto.Start(t.Context(), api.StartRequest{Workflow: "farewell", Input: value.Object{"who": "Otto"}})
	require.NoError(t, err)
	runs, err := s.otto.Runs(t.Context(), api.RunFilter{Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, run.ID, runs[0].ID)
	assert.Equal(t, http.StatusForbidden, s.asker(http.DefaultClient, "", http.Header{"Authorization": {"Bearer " + s.otto.Token}})(http.MethodGet, "/metrics").status)
}

func TestSomeoneApprovesAWriteWithoutSeeingOrChangingItsSensitiveValues(t *testing.T) {
	s := emptyPersonnelSite(t)
	s.open()
	id := s.decide(s.begin("raise", "r"), wire.Answer, value.Object{"sure": true}).Tasks[0].ID
	runs, err := s.otto.Runs(t.Context(), api.RunFilter{Search: "raise erika", Limit: 10})
	require.NoError(t, err)
	require.Len(t, runs, 1)
	assert.Equal(t, "Raise of Erika to •••", runs[0].Title)
	seen := runs[0].Tasks[0]
	assert.Equal(t, value.Object{"who": "Erika", "amount": veil.Hidden, "note": "to •••"}, seen.Args)
	assert.Equal(t, []string{"amount", "note"}, seen.Fixed)

	for _, edit := range []value.Object{{"amount": value.Whole(1)}, {"note": "to me"}, {"who": veil.Hidden}} {
		_, err = s.otto.Decide(t.Context(), wire.Decision{Task: id, Action: wire.Approve, Input: edit})
		assert.ErrorContains(t, err, "hidden from you")
	}
	_, err = s.otto.Decide(t.Context(), wire.Decision{Task: id, Action: wire.Approve, Input: value.Merge(seen.Args, value.Object{"who": "Erika M."})})
	require.NoError(t, err)
	assert.JSONEq(t, `{"who": "Erika M.", "amount": `+salary+`, "note": "to `+iban+`"}`, <-s.saved)
	for _, request := range s.model.Requests() {
		assert.NotContains(t, value.JSON(request.Tools), "sensitive")
	}
}

func TestThePagesOfferOnlyWhatSomeoneMayStartOrChange(t *testing.T) {
	s, b := emptyPersonnelSite(t), newBrowser(t)
	s.open()
	asked := s.begin("raise", "r")
	b.do(chromedp.Navigate(s.api.URL + "/start/raise"))
	b.signIn("otto")
	assert.Contains(t, b.text(), "Only these roles can start it: Hr")

	b.do(chromedp.Navigate(s.api.URL + "/tasks/" + asked.ID))
	assert.Contains(t, b.text(), "Pay ••• to •••?")
	assert.Empty(t, b.holds("f.bonus"))
	b.inspect("veiled-question")
	b.enter("f.sure", "true")
	b.press("Answer")

	b.do(chromedp.Navigate(s.api.URL + "/tasks/" + s.task("r").ID))
	b.click(".instead summary")
	b.inspect("veiled-approval")
	b.enter("f.who", "Erika M.")
	b.press("Approve with these changes")
	assert.JSONEq(t, `{"who": "Erika M.", "amount": `+salary+`, "note": "to `+iban+`"}`, <-s.saved)
}

func TestRunsStayConfidentialWhenTheirWorkflowIsGone(t *testing.T) {
	s := emptyPersonnelSite(t)
	s.open()
	s.begin("dismissal", "d")
	s.begin("raise", "r")
	s.stop()
	s.edit("bridle.yaml", "workflow: dismissal", "workflow: farewell")
	require.NoError(t, os.Remove(s.path("workflows/dismissal.yaml")))
	require.NoError(t, os.Remove(s.path("workflows/raise.yaml")))
	s.startWorker()

	otto := s.caller(s.otto.Token)
	assert.Equal(t, http.StatusNotFound, otto(http.MethodGet, "/runs/d").status)
	assert.Contains(t, otto(http.MethodGet, "/runs/r").body, "Erika")
	assert.NotRegexp(t, secret, otto(http.MethodGet, "/runs").body)
}

func TestAnEditHidesAndShowsTheRunsThatThereAre(t *testing.T) {
	s := emptyPersonnelSite(t)
	s.open()
	s.begin("raise", "r")
	otto := s.caller(s.otto.Token)
	s.edit("workflows/raise.yaml", "{start: [hr]}", "{see: [hr, controller]}")
	s.edit("workflows/raise.yaml", "number, sensitive: [hr]}, slip", "number}, slip")
	s.edit("workflows/raise.yaml", "optional: true, sensitive: [hr]", "optional: true")
	s.until("the salary to show", func() bool { return strings.Contains(otto(http.MethodGet, "/runs/r").body, salary) })
	s.edit("workflows/raise.yaml", "[hr, controller]", "[hr]")
	s.until("the run to go", func() bool { return otto(http.MethodGet, "/runs/r").status == http.StatusNotFound })
}

func TestANoticeSaysNoMoreThanItsReaderMaySee(t *testing.T) {
	posts := make(chan string, 100)
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- string(body)
	}))
	defer chat.Close()
	s, smtp := emptyPersonnelSite(t), testkit.NewSMTP(t)
	s.edit("bridle.yaml", "policy:", fmt.Sprintf(`notify: [{smtp: {server: "%s", from: bridle@example.test, to: [all@example.test]}}, {webhook: "%s"}]`+"\npolicy:", smtp.Address, chat.URL))
	s.open()
	asked := s.begin("dismissal", "d")
	s.begin("raise", "r")
	mailsTo := func(name string) (mails []string) {
		for _, mail := range smtp.Mails() {
			if mail.To[0] == name+"@example.test" {
				mails = append(mails, mail.Content)
			}
		}
		return mails
	}
	s.until("the notices of three tasks", func() bool { return len(posts) == 3 && len(mailsTo("hanna")) == 3 && len(mailsTo("otto")) > 0 })
	s.decide(asked, wire.Answer, value.Object{"sure": false})
	s.until("the notices of a failure", func() bool { return len(posts) == 4 && len(mailsTo("all")) == 4 })

	assert.Regexp(t, `(?s)Dismiss `+dismissed+`.*Pay `+salary, strings.Join(mailsTo("hanna"), ""))
	assert.Len(t, mailsTo("otto"), 1)
	assert.Contains(t, mailsTo("all")[3], "A confidential run has failed")
	for _, notice := range append(append(mailsTo("otto"), mailsTo("all")...), <-posts, <-posts, <-posts, <-posts) {
		assert.NotRegexp(t, secret, notice)
	}
}

func TestAnImportIsAuditedWithThePersonWhoStartedIt(t *testing.T) {
	s := builtInSite(t)
	s.startWorker()
	anna := s.as("anna", "accounting")
	file, err := anna.Upload(t.Context(), "suppliers.csv", []byte("id,name,vat\n79000,Neu,DE999000909\n"))
	require.NoError(t, err)
	run, _, err := anna.Start(t.Context(), api.StartRequest{Workflow: "books-import", Input: value.Object{"file": file.Value()}})
	require.NoError(t, err)
	require.Equal(t, wire.Completed, s.end(run.ID).Status)

	records, err := s.api.Audit(t.Context(), 0, time.Time{})
	require.NoError(t, err)
	written := records[len(records)-1]
	assert.Equal(t, []string{"written", "books.import", "anna"}, []string{string(written.Kind), written.Tool, written.StartedBy})
	assert.Regexp(t, `(?s)^at,event,by,.*,started_by\n.*,written,step,[^\n]*books.import,[^\n]*,anna\n$`, s.succeeds("audit"))
}
