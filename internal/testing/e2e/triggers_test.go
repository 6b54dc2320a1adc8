package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const hookSecret = "whsec_YSBzZWNyZXQgdGhhdCBpcyBsb25nIGVub3VnaA=="

// triggered is erpSite with more keys in bridle.yaml.
func triggered(t *testing.T, keys, body string) *site {
	t.Helper()
	s := erpSite(t, body)
	s.env = []string{"HOOK=" + hookSecret}
	s.edit("bridle.yaml", "policy:", keys+"\npolicy:")
	return s
}

func (s *site) runs(status wire.Status) []wire.Run {
	runs, err := s.api.Runs(s.tb.Context(), api.RunFilter{Status: status, Limit: 10_000})
	require.NoError(s.tb, err)
	return runs
}

func TestEachDroppedFileGetsOneRunThroughTwoKills(t *testing.T) {
	const files = 200
	s := triggered(t, "triggers: [{folder: inbox, workflow: main, quiet: 100ms}]", `
input: {file: file}
steps: [{id: name, finish: "${input.file.name}"}]`)
	var dropped []any
	for i := range files {
		dropped = append(dropped, fmt.Sprint(i, ".txt"))
		testkit.Write(t, s.dir, fmt.Sprintf("-- inbox/%d.txt --\nthe same text\n-- inbox/late.part --\nhalf", i))
	}
	moved := func() int {
		done, _ := filepath.Glob(s.path("inbox/done/*/*.txt"))
		return len(done)
	}

	for _, enough := range []int{30, 110} {
		s.startWorker()
		s.until("files to be taken", func() bool { return moved() >= enough })
		s.kill()
	}
	s.startWorker()
	s.until("all files", func() bool { return moved() == files })

	var taken []any
	for _, run := range s.runs("") {
		taken = append(taken, s.end(run.ID).Result)
	}
	assert.ElementsMatch(t, dropped, taken)
	assert.FileExists(t, s.path("inbox/late.part"))

	done, _ := filepath.Glob(s.path("inbox/done/*/0.txt"))
	require.NoError(t, os.Rename(done[0], s.path("inbox/0.txt")))
	s.until("a file that was put back to run again", func() bool { return len(s.runs("")) == files+1 })
}

func (s *site) deliver(hook, id, body string, at time.Time) int {
	signer, err := webhooks.NewWebhook(hookSecret)
	require.NoError(s.tb, err)
	signature, err := signer.Sign(id, at, []byte(body))
	require.NoError(s.tb, err)
	return s.post(hook, strings.Replace(body, "before", "after", 1), "Webhook-Id", id, "Webhook-Timestamp", fmt.Sprint(at.Unix()), "Webhook-Signature", signature)
}

func TestWebhooksStartAndWakeARunOnce(t *testing.T) {
	s := triggered(t, `triggers:
  - {webhook: order, secret: "${env.HOOK}", workflow: main}
  - {webhook: goods, secret: "${env.HOOK}", event: goods, key: "${body.order}"}`, `
input: {order: string}
steps:
  - {id: first, wait: {event: goods, key: "${input.order}"}}
  - {id: second, wait: {event: goods, key: "${input.order}", timeout: 2s}}
result: ["${steps.first.data.order}", "${steps.second.received}"]`)
	s.startWorker()

	assert.Equal(t, http.StatusUnauthorized, s.deliver("order", "0", `{"order": "before"}`, time.Now()), "changed on the way")
	assert.Equal(t, http.StatusUnauthorized, s.deliver("order", "0", `{"order": "a"}`, time.Now().Add(-time.Hour)))
	assert.Equal(t, http.StatusBadRequest, s.deliver("order", "0", `{"order": 1}`, time.Now()))
	for _, hook := range []string{"order", "order", "goods", "goods"} {
		assert.Equal(t, http.StatusOK, s.deliver(hook, "1", `{"order": "a"}`, time.Now()))
	}
	runs := s.runs("")
	require.Len(t, runs, 1)
	completed(t, s.end(runs[0].ID), `["a",false]`)
}

func TestAScheduleStartsRunsUntilItIsRemoved(t *testing.T) {
	const schedule = `triggers: [{schedule: "@every 2s", workflow: main, with: {n: 1}}]`
	s := triggered(t, schedule, "\ninput: {n: integer}\nsteps: [{id: a, finish: '${input.n}'}]")
	s.startWorker()
	s.until("two runs", func() bool { return len(s.runs(wire.Completed)) >= 2 })
	completed(t, s.runs(wire.Completed)[0], "1")

	s.edit("bridle.yaml", schedule, "")
	schedules := s.operator().ScheduleClient()
	s.until("the schedule to go", func() bool {
		list, err := schedules.List(t.Context(), client.ScheduleListOptions{})
		return err == nil && !list.HasNext()
	})
}

func TestPeopleHearOfANewAndOfAnOverdueTask(t *testing.T) {
	posts := make(chan string, 100)
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		signer, _ := webhooks.NewWebhook(hookSecret)
		assert.NoError(t, signer.Verify(body, r.Header))
		posts <- string(body)
	}))
	defer chat.Close()
	smtp := testkit.NewSMTP(t)
	s := triggered(t, fmt.Sprintf(`notify: [{smtp: {server: "%s", from: bridle@example.test, to: [unknown@example.test], user: bridle, password: %s}}, {webhook: "%s", secret: "${env.HOOK}"}]`,
		smtp.Address, testkit.MailPassword, chat.URL), `
steps: [{id: go, due: 2020-01-01, ask: {title: "Go on?\r\nBcc: x@example.test", by: controller, output: {approved: boolean}}}]`)
	s.startWorker()
	s.addUser("anna", "controller")
	s.addUser("carl", "sales")
	link := s.api.URL + "/tasks/" + s.task(s.start("main", "{}")).ID

	s.until("the notices", func() bool { return len(posts) == 2 && len(smtp.Mails()) == 2 })
	for i, occasion := range []string{"new", "overdue"} {
		assert.Regexp(t, `"task.`+occasion+`".*`+link, <-posts)
		mail := smtp.Mails()[i]
		assert.Regexp(t, `(?s)Subject: \[`+occasion+`] Go on.*`+link, mail.Content)
		assert.Equal(t, []string{"anna@example.test"}, mail.To)
	}
}

func TestOperatorsHearOfEachFailureOfARun(t *testing.T) {
	posts := map[string]chan string{"/all": make(chan string, 100), "/tasks": make(chan string, 100)}
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts[r.URL.Path] <- r.Header.Get("Webhook-Id") + " " + string(body)
	}))
	defer chat.Close()
	smtp := testkit.NewSMTP(t)
	s := triggered(t, fmt.Sprintf(`notify:
  - {webhook: "%[1]s/tasks", about: [tasks]}
  - {webhook: "%[1]s/all"}
  - {smtp: {server: "%[2]s", from: bridle@example.test}, about: [failures]}`, chat.URL, smtp.Address), `
steps: [{id: stop, fail: the salary of Anna is too low}]`)
	s.startWorker()
	s.addUser("olga", "operator")
	s.addUser("carl", "sales")

	const id = "<!here>"
	link := s.api.URL + "/runs/%3C%21here%3E"
	var deliveries []string
	for i, command := range [][]string{{"run", "main", "--id", id}, {"retry", id}} {
		require.Equal(t, wire.RunFailed, s.starter(command...).Status)
		s.until("the notices", func() bool { return len(posts["/all"]) > 0 && len(smtp.Mails()) > i })

		delivery, body, _ := strings.Cut(<-posts["/all"], " ")
		deliveries = append(deliveries, delivery)
		assert.JSONEq(t, `{"type": "run.failed", "text": "A run of main has failed at step stop (failed): `+link+`", "url": "`+link+`",
			"run": "<!here>", "workflow": "main", "error": {"kind": "failed", "code": "fail_step", "step": "stop"}}`, body)
		mail := smtp.Mails()[i]
		assert.Equal(t, []string{"olga@example.test"}, mail.To)
		assert.Contains(t, mail.Content, "Subject: [failed] A run of main")
		assert.NotContains(t, mail.Content, "salary")
	}
	assert.NotEqual(t, deliveries[0], deliveries[1])
	assert.Empty(t, posts["/tasks"])
	assert.Len(t, smtp.Mails(), 2)
}
