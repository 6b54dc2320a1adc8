package e2e_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/testing/testkit"
)

const longAgent = `
steps: [{id: work, agent: {goal: Read., tools: [erp.order], output: {summary: string}, limits: {turns: 1000}}}]
result: ${steps.work.summary}`

// reads has the model ask for so many results of 3 KB, and then answer.
func (s *site) reads(turns int, atTurn func(int)) {
	var taken atomic.Int64
	s.model.Decides(func(q testkit.Request) testkit.Reply {
		assert.Less(s.tb, len(q.Body), 48_000, "16,000 tokens")
		if q.IsSummary() {
			return testkit.Say("Nothing so far.")
		}
		turn := int(taken.Add(1))
		atTurn(turn)
		if turn > turns {
			return testkit.Say(`{"summary": "done"}`)
		}
		return testkit.Call("erp_order", fmt.Sprintf(`{"id": "long-%d"}`, 3000+turn))
	})
}

func TestHistoryGrowsLinearlyWithTurns(t *testing.T) {
	s := erpSite(t, longAgent)
	s.startWorker()
	size := func(turns int) (bytes float64, executions int) {
		s.reads(turns, func(int) {})
		id := s.start("main", "{}")
		completed(t, s.end(id), `"done"`)
		for _, h := range family(t, s.operator(), id, "") {
			bytes, executions = bytes+float64(h.Size()), executions+1
		}
		return bytes, executions
	}
	short, _ := size(50)
	long, _ := size(200)
	assert.InDelta(t, 4, long/short, 0.4)
	_, executions := size(400)
	assert.Greater(t, executions, 2, "the loop has continued as new")
}

func TestNoFinishedTurnIsPaidForAgainAfterAKill(t *testing.T) {
	s := erpSite(t, longAgent)
	reached, killed := make(chan struct{}), make(chan struct{})
	s.reads(8, func(turn int) {
		if turn == 5 {
			close(reached)
			<-killed
		}
	})
	s.startWorker()
	id := s.start("main", "{}")
	<-reached
	s.kill()
	close(killed)
	s.startWorker()
	completed(t, s.end(id), `"done"`)

	requests := s.model.Requests()
	require.Len(t, requests, 9)
	assert.Equal(t, requests[4].Body, requests[5].Body, "only the turn in flight is asked for again")
	assert.Len(t, s.erp.Requests(testkit.GetOrder), 7)
}
