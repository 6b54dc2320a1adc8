package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const farOff = "2999-12-31"

// A colleague uses the API under their own name.
type colleague struct {
	web.Client
	tb testing.TB
}

func (s *site) colleague(name string, roles ...string) colleague {
	s.addUser(name, roles...)
	issued, err := s.api.IssueToken(s.tb.Context(), name)
	require.NoError(s.tb, err)
	return colleague{web.Client{URL: s.api.URL, Token: issued.Token}, s.tb}
}

func (c colleague) inbox() (ids []string) {
	tasks, err := c.MyTasks(c.tb.Context())
	require.NoError(c.tb, err)
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	return ids
}

func (c colleague) approve(task string) error {
	_, err := c.Decide(c.tb.Context(), wire.Decision{Task: task, Action: wire.Approve})
	return err
}

func (c colleague) forward(task, to string) error {
	_, err := c.Forward(c.tb.Context(), task, api.RemarkRequest{To: to})
	return err
}

func (c colleague) isAwayFor(standIn string) api.StandIn {
	named, err := c.NameStandIn(c.tb.Context(), api.StandIn{StandIn: standIn, Until: farOff})
	require.NoError(c.tb, err)
	return named
}

func refusedWith(tb testing.TB, code message.Code, err error) {
	tb.Helper()
	var refusal *wire.Failure
	require.ErrorAs(tb, err, &refusal)
	assert.Equal(tb, code, refusal.Code, refusal.Message)
}

func TestTwoApprovalsTakeTwoPeopleThroughAllThatPeopleDo(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]\nresult: ${steps.pay.amount}")
	s.edit("bridle.yaml", "by: controller", "by: controller, approvals: 2, not_by: [dora], escalate: {after: 1s, to: {people: erik}}")
	s.startWorker()
	anna, ben, dora := s.colleague("anna", "controller"), s.colleague("ben", "controller"), s.colleague("dora", "controller")
	sam, tom, erik := s.colleague("sam", "staff"), s.colleague("tom", "staff"), s.colleague("erik", "cfo")
	id := s.start("main", "{}")
	task := s.await(id, func(run wire.Run) bool { return len(run.Tasks) > 0 && run.Tasks[0].People != nil }).Tasks[0].ID

	refusedWith(t, "forward_refused", anna.forward(task, "sam"))
	refusedWith(t, "forward_refused", anna.forward(task, "DORA"))
	refusedWith(t, "task_for_others", sam.forward(task, "anna"))
	dora.isAwayFor("tom")
	refusedWith(t, "task_for_others", tom.approve(task))

	ben.isAwayFor("sam")
	sam.isAwayFor("tom")
	require.NoError(t, erik.forward(task, "Ben"))
	assert.Empty(t, slices.Concat(anna.inbox(), erik.inbox(), tom.inbox()))
	assert.Equal(t, []string{task, task}, slices.Concat(ben.inbox(), sam.inbox()))

	s.edit("workflows/main.yaml", "result:", "description: edited\nresult:")
	s.starter("migrate", id)
	assert.Empty(t, anna.inbox())

	_, err := sam.Decide(t.Context(), wire.Decision{Task: task, Action: wire.Approve, Input: value.Object{"amount": 21000}})
	require.NoError(t, err)
	task = s.nextTask(id, task).ID
	anna.isAwayFor("sam")
	refusedWith(t, "already_approved", sam.approve(task))
	refusedWith(t, "already_approved", ben.approve(task))
	refusedWith(t, "forward_refused", anna.forward(task, "ben"))
	s.succeeds("user", "remove", "sam")
	sam = s.colleague("ＳＡＭ", "controller")
	refusedWith(t, "already_approved", sam.approve(task))
	assert.Empty(t, sam.inbox())
	assert.Empty(t, s.erp.Payments())

	require.NoError(t, anna.approve(task))
	completed(t, s.end(id), "21000")
	assert.Regexp(t, `(?s)access,ben,.*sam stands in for ben from.*remark,erik,.*forwarded by erik to ben.*decision,sam,.*in place of ben, approved by sam`, s.succeeds("audit"))
}

func TestAForwardGivesASayOnlyWhereTheProjectAllows(t *testing.T) {
	s := erpSite(t, `
input: {owner: string}
steps:
  - {id: release, ask: {title: Release, by: {people: "${input.owner}"}, forward_to: manager, in_person: true, output: {approved: boolean}}}
  - {id: pay, call: erp.pay, with: {reference: a, amount: 20000}}
  - {id: remind, call: erp.remind, with: {supplier: Nordrohr}}
  - {id: confirm, ask: {title: Confirm, not_by: "${decided_by.release + decided_by.pay}", output: {approved: boolean}}}`)
	s.erp.Next(testkit.Remind, testkit.Status(http.StatusBadRequest))
	s.startWorker()
	anna, moe, mia := s.colleague("anna", "staff"), s.colleague("moe", "manager"), s.colleague("mia", "manager", "controller")
	sam, olga := s.colleague("sam", "staff"), s.colleague("olga", wire.Operator, "manager")
	id := s.start("main", `{"owner": "anna"}`)
	task := s.task(id).ID

	anna.isAwayFor("sam")
	refusedWith(t, "task_for_others", sam.approve(task))
	refusedWith(t, "task_for_others", moe.approve(task))
	refusedWith(t, "task_for_others", olga.forward(task, "moe"))
	refusedWith(t, "forward_refused", anna.forward(task, "sam"))
	require.NoError(t, anna.forward(task, "mia"))
	require.NoError(t, mia.forward(task, "moe"))
	refusedWith(t, "task_for_others", mia.approve(task))
	require.NoError(t, moe.approve(task))
	refusedWith(t, "task_decided", anna.forward(task, "mia"))

	require.NoError(t, mia.approve(s.nextTask(id, task).ID))
	require.Equal(t, wire.RunFailed, s.end(id).Status)
	confirmation := s.starter("retry", id).Tasks[0]
	assert.Equal(t, []string{"moe", "mia"}, confirmation.NotBy)
	s.edit("workflows/main.yaml", "title: Confirm,", "title: Confirm it,")
	s.starter("migrate", id)
	refusedWith(t, "person_excluded", moe.approve(confirmation.ID))

	lost := s.task(s.start("main", `{"owner": "nobody"}`))
	assert.True(t, lost.Unattended)
	assert.Contains(t, olga.inbox(), lost.ID)
	refusedWith(t, "forward_refused", olga.forward(lost.ID, "olga"))
	require.NoError(t, olga.forward(lost.ID, "moe"))
	assert.NotContains(t, olga.inbox(), lost.ID)

	s.succeeds("user", "remove", "moe")
	s.until("the task to come back", func() bool { return slices.Contains(olga.inbox(), lost.ID) })
}

func TestAnEscalatedQuestionStaysSoWhenItsRunIsMigrated(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: q, ask: {title: OK, by: controller, escalate: {after: 1s, to: cfo}, output: {approved: boolean}}}]")
	s.startWorker()
	erik := s.colleague("erik", "cfo")
	id := s.start("main", "{}")
	s.until("the escalation", func() bool { return erik.inbox() != nil })
	s.edit("workflows/main.yaml", "after: 1s", "after: 1d")
	require.NoError(t, erik.approve(s.starter("migrate", id).Tasks[0].ID))
	assert.Len(t, s.timeline(id, wire.EntryTask), 2)
}

func TestADetachedRunKnowsWhoDecidedBeforeIt(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: pay, call: erp.pay, with: {reference: a, amount: 20000}}
  - {id: later, workflow: {name: rest, detach: true, id: rest}}
-- workflows/rest.yaml --
name: rest
steps: [{id: pay, call: erp.pay, with: {reference: b, amount: 20000}}]`)
	s.edit("bridle.yaml", "by: controller", `by: controller, not_by: "${decided_by.pay}"`)
	s.startWorker()
	anna := s.colleague("anna", "controller")
	id := s.start("main", "{}")
	require.NoError(t, anna.approve(s.task(id).ID))
	s.end(id)
	refusedWith(t, "person_barred", anna.approve(s.task("rest").ID))

	s.starter("cancel", "rest")
	s.end("rest")
	assert.Equal(t, []string{"anna"}, s.starter("retry", "rest").Tasks[0].NotBy)
}

func TestNoticesReachThePersonWhoIsMeant(t *testing.T) {
	smtp := testkit.NewSMTP(t)
	s := triggered(t, fmt.Sprintf(`notify: [{smtp: {server: "%s", from: bridle@example.test}}]`, smtp.Address), `
input: {owner: string}
steps: [{id: q, ask: {title: Release, by: {people: "${input.owner}"}, forward_to: manager, output: {approved: boolean}}}]`)
	s.startWorker()
	anna, moe, guest := s.colleague("anna", "staff"), s.colleague("moe", "manager"), s.colleague("guest")
	s.addUser("sam", "staff")
	s.addUser("olga", wire.Operator)
	moe.isAwayFor("sam")
	seen := 0
	mailed := func(subject string, names ...string) {
		t.Helper()
		s.until("the mails", func() bool { return len(smtp.Mails()) >= seen+len(names) })
		for _, name := range names {
			mail := smtp.Mails()[seen]
			assert.Equal(t, []string{name + "@example.test"}, mail.To)
			assert.Contains(t, mail.Content, "Subject: ["+subject+"] Release")
			assert.NotContains(t, mail.Content, "delivered")
			seen++
		}
	}

	task := s.task(s.start("main", `{"owner": "anna"}`)).ID
	mailed("new", "anna")
	refusedWith(t, "no_role", second(guest.Comment(t.Context(), task, api.RemarkRequest{Text: "Hello"})))
	require.NoError(t, second(anna.Ask(t.Context(), task, api.RemarkRequest{To: "guest", Text: "Was it delivered?"})))
	mailed("asked", "guest")
	assert.Equal(t, []string{task}, guest.inbox())
	refusedWith(t, "no_role", guest.approve(task))
	require.NoError(t, second(guest.Comment(t.Context(), task, api.RemarkRequest{Text: "It was delivered."})))
	mailed("replied", "anna")
	assert.Empty(t, guest.inbox())
	require.NoError(t, anna.forward(task, "moe"))
	mailed("forwarded", "moe", "sam")
	s.start("main", `{"owner": "nobody"}`)
	mailed("unattended", "olga")
	assert.Len(t, smtp.Mails(), seen)
}

func second[T any](_ T, err error) error { return err }

func TestNobodyGetsATaskOfARunThatIsHiddenFromThem(t *testing.T) {
	s := erpSite(t, `
roles: {see: [hr]}
input: {salary: {type: string, sensitive: [payroll]}}
steps: [{id: q, ask: {title: Raise, by: {roles: hr, people: carl}, forward_to: {people: sam}, output: {approved: boolean}}}]`)
	s.startWorker()
	hanna, hugo := s.colleague("hanna", "hr", "payroll"), s.colleague("hugo", "hr")
	sam := s.colleague("sam", "staff")
	task := s.task(s.start("main", `{"salary": "84000 EUR"}`)).ID

	refusedWith(t, "run_hidden_from", hanna.forward(task, "sam"))
	refusedWith(t, "run_hidden_from", second(hanna.Ask(t.Context(), task, api.RemarkRequest{To: "sam", Text: "Well?"})))
	hanna.isAwayFor("sam")
	assert.Empty(t, sam.inbox())
	refusedWith(t, "unknown_task", sam.approve(task))

	require.NoError(t, second(hanna.Ask(t.Context(), task, api.RemarkRequest{To: "hugo", Text: "Is 84000 EUR too much?"})))
	remarks, err := hugo.Remarks(t.Context(), task)
	require.NoError(t, err)
	assert.Equal(t, "Is ••• too much?", remarks[0].Text)
	audit, err := hugo.Audit(t.Context(), 0, time.Unix(0, 0))
	require.NoError(t, err)
	assert.NotContains(t, value.JSON(audit), "84000")
	refusedWith(t, "unknown_task", second(sam.Remarks(t.Context(), task)))
}

func TestTheCommandsOfAssignmentNeedNoWorker(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: q, ask: {title: OK, by: {people: [anna, ben]}, output: {approved: boolean}}}]")
	assert.Contains(t, s.succeeds("run", "main", "--id", "r"), "too few of the people who have an account")
	s.succeeds("user", "add", "anna", "--role", "staff")
	s.succeeds("user", "add", "ben", "--role", "staff")
	task := s.starter("show", "r").Tasks[0].ID

	assert.Contains(t, s.succeeds("forward", task, "ANNA", "--reason", "yours"), "forwarded it to anna: yours")
	assert.Contains(t, s.succeeds("inbox"), "anna, to whom it was forwarded")
	assert.Empty(t, s.succeeds("inbox", "--mine"))
	s.succeeds("ask", task, "ben", "Is it?")
	s.succeeds("comment", task, "Urgent.")
	assert.Regexp(t, `(?s)forwarded it to anna.*asked ben \(no reply yet\): Is it\?.*commented: Urgent`, s.succeeds("remarks", task))

	named := lines[api.StandIn](t, s.succeeds("stand-in", "add", "ben", "--for", "anna", "--until", farOff, "--json"))[0]
	assert.Regexp(t, named.ID+` +anna +ben .* `+farOff, s.succeeds("stand-in", "list"))
	s.succeeds("stand-in", "remove", named.ID)
	for command, want := range map[string]string{
		"forward " + task + " nora":                         `there is no user "nora"`,
		"comment " + task + " " + strings.Repeat("ä", 2001): "at most 2000 characters",
		"stand-in add ben --for anna --until 2020-01-01":    "the last day cannot be before",
		"stand-in add ben --for anna --until 24.12.2999":    "is not a date",
		"stand-in add Anna --for anna --until " + farOff:    "cannot be their own stand-in",
		"stand-in remove " + named.ID:                       "there is no stand-in",
	} {
		e := s.execute("starter", strings.Fields(command)...)
		assert.NotZero(t, e.code)
		assert.Contains(t, e.progress, want)
	}
}
