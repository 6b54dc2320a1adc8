package e2e_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (s *site) as(name string, roles ...string) web.Client {
	s.addUser(name, roles...)
	return s.clientOf(name)
}

func (s *site) clientOf(name string) web.Client {
	return web.Client{URL: s.api.URL, Token: strings.TrimSpace(s.succeeds("user", "token", name))}
}

func TestOfTwoDecisionsAtOnceOneWins(t *testing.T) {
	s := erpSite(t, `
steps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]`)
	s.startWorker()
	anna, ben, carl := s.as("anna", "controller"), s.as("ben", "controller"), s.as("carl", "sales")
	id := s.start("main", "{}")
	task := s.task(id).ID

	_, err := carl.Decide(t.Context(), wire.Decision{Task: task, Action: wire.Approve})
	require.ErrorContains(t, err, "which carl does not hold")

	var yes, no error
	var both sync.WaitGroup
	both.Go(func() { _, yes = anna.Decide(t.Context(), wire.Decision{Task: task, Action: wire.Approve}) })
	both.Go(func() { _, no = ben.Decide(t.Context(), wire.Decision{Task: task, Action: wire.Reject}) })
	both.Wait()

	s.end(id)
	if yes == nil {
		require.ErrorContains(t, no, "already approved by anna")
		assert.Len(t, s.erp.Payments(), 1)
	} else {
		require.NoError(t, no)
		require.ErrorContains(t, yes, "already rejected by ben")
		assert.Empty(t, s.erp.Payments())
	}
}

func TestAnEditIsPickedUpUnlessItIsBroken(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: a, finish: first}]")
	s.startWorker()
	s.edit("workflows/main.yaml", "first", "second")
	completed(t, s.starter("run", "main"), `"second"`)

	s.edit("workflows/main.yaml", "second", `"${third}"`)
	e := s.execute("starter", "run", "main")
	assert.Contains(t, e.out, "second")
	assert.Contains(t, e.progress, "workflows/main.yaml:2:")

	s.stop()
	assert.Contains(t, s.execute("starter", "run", "main").progress, "the project has faults")
}

func TestGraph(t *testing.T) {
	graph := builtInSite(t).succeeds("graph", "delivery-time")
	assert.Contains(t, graph, `n4(["why<br>agent tools: 2"]):::model`)
	assert.Contains(t, graph, `n3 -->|"skipped"| n4`)
}

func TestSlipsInManagingPeopleAreNoticed(t *testing.T) {
	s := builtInSite(t)
	added := s.execute("starter", "user", "add", "anna", "--role", "contoller", "--role", "cfo", "--role", "purchasing")
	assert.Zero(t, added.code)
	assert.Equal(t, `No task of the project is for the role "contoller"; there are "admin", "operator", "accounting", "cfo", "controller", "purchasing", "sales", "shop".`+"\n", added.progress)
	assert.Equal(t, 2, s.execute("starter", "user", "delete", "anna").code)
}

func TestSomeoneWhoIsAddedAgainStillCountsOnce(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: pay, call: erp.pay, with: {reference: a, amount: 20000}}]")
	s.edit("bridle.yaml", "by: controller", "by: controller, approvals: 2")
	s.startWorker()
	id := s.start("main", "{}")
	approval := wire.Decision{Task: s.task(id).ID, Action: wire.Approve}
	_, err := s.as("anna", "controller").Decide(t.Context(), approval)
	require.NoError(t, err)

	s.succeeds("user", "remove", "ANNA")
	_, err = s.as("Anna", "controller").Decide(t.Context(), approval)
	var refusal *wire.Failure
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, message.Code("already_approved"), refusal.Code)
	assert.Equal(t, message.Params{"task": approval.Task, "person": "Anna"}, refusal.Params)
	assert.Empty(t, s.erp.Payments())

	_, err = s.as("ben", "controller").Decide(t.Context(), approval)
	require.NoError(t, err)
	s.end(id)
	assert.Len(t, s.erp.Payments(), 1)
}

func TestRolesAndPasswordsAreChangedInPlace(t *testing.T) {
	s := builtInSite(t)
	s.succeeds("user", "add", "anna", "--role", "sales", "--email", "anna@example.test")
	assert.Regexp(t, `anna +cfo, controller +anna@example.test +password`, s.succeeds("user", "set", "anna", "--role", "cfo", "--role", "controller"))
	assert.Regexp(t, `anna +anna@example.test +password`, s.succeeds("user", "set", "anna", "--role", ""))
	assert.Contains(t, s.execute("starter", "user", "set", "anna").progress, "say what to change")
	assert.Regexp(t, `shown only now: \w{20}`, s.succeeds("user", "password", "anna"))

	own := s.command("starter", "user", "password", "anna", "--password-stdin")
	own.Stdin = strings.NewReader(password + "\n")
	require.NoError(t, own.Run())
	s.startWorker()
	s.visitor("anna")
	assert.Regexp(t, `anna +anna@example.test +sso`, s.succeeds("user", "set", "anna", "--sso"))
	assert.Regexp(t, `(?s)changed the roles of anna.*set a new password for anna.*moved anna to single sign-on`, s.succeeds("audit"))
}
