package e2e_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// separateTemporal starts Temporal's own development server.
func (s *site) separateTemporal() (address string) {
	path, err := exec.LookPath("temporal")
	testkit.Need(s.tb, "Temporal's command line", err)
	address, port := testkit.FreeAddress(s.tb)
	server := exec.CommandContext(s.tb.Context(), path, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--log-level", "never")
	require.NoError(s.tb, server.Start())
	s.tb.Cleanup(func() { _ = server.Wait() })
	s.until("Temporal", func() bool {
		c, err := dial(s.tb.Context(), address)
		if err == nil {
			defer c.Close()
			_, err = c.CountWorkflow(s.tb.Context(), &workflowservice.CountWorkflowExecutionsRequest{})
		}
		return err == nil
	})
	return address
}

func TestTwoWorkersShareAClusterAndOneIsKilled(t *testing.T) {
	const payments = 30
	first := triggered(t, "triggers: [{folder: inbox, workflow: main, quiet: 100ms}]", `
input: {file: file}
steps:
  - {id: order, call: erp.order, with: {id: a}}
  - {id: pay, call: erp.pay, with: {reference: "${input.file.name}", amount: "${input.file.name == '0' ? 20000 : 1}"}}`)
	first.edit("bridle.yaml", "timeout: 1s", "timeout: 10s")
	first.env = append(first.env, first.cluster()...)
	second := *first
	first.startWorker()

	// Only the first worker is up, so this write is one of its own. It lands, and the reply never comes.
	landed := make(chan struct{})
	first.erp.Next(testkit.Pay, func(_ http.ResponseWriter, commit func() []byte) {
		commit()
		close(landed)
		<-t.Context().Done()
	})
	testkit.Write(t, first.dir, "-- inbox/1 --\npay")
	<-landed
	second.startWorker()
	references := []string{"1"}
	for i := range payments {
		if i != 1 {
			references = append(references, fmt.Sprint(i))
			testkit.Write(t, first.dir, fmt.Sprintf("-- inbox/%d --\npay", i))
		}
	}
	first.until("payments in flight", func() bool { return len(first.erp.Payments()) > 5 })
	first.kill()

	second.until("all but the large one", func() bool {
		return len(second.runs(wire.Completed)) == payments-1 && len(second.runs(wire.Waiting)) == 1
	})
	second.starter("approve", second.runs(wire.Waiting)[0].Tasks[0].ID)
	second.until("all runs", func() bool { return len(second.runs(wire.Completed)) == payments })
	assert.Len(t, second.runs(""), payments)
	assert.ElementsMatch(t, references, second.paidReferences())

	temporal := second.operator()
	second.until("Temporal's index", func() bool {
		found, err := temporal.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{Query: "BridleWorkflow = 'main' AND BridleStartedBy = '(folder)'"})
		require.NoError(t, err)
		return found.GetCount() == payments
	})
	assert.Contains(t, second.succeeds("report"), "main")
	assert.Contains(t, second.succeeds("audit"), "approved by")
}

func TestHalfAClusterIsRefused(t *testing.T) {
	s := erpSite(t, "\nsteps: [{id: a, finish: 1}]")
	assert.Contains(t, s.execute("worker", "--temporal", "127.0.0.1:7233").progress, "give --database")
	assert.Contains(t, s.execute("worker", "--database", "postgres://nobody@127.0.0.1/none").progress, "also give --temporal")
	s.succeeds("run", "main")
	assert.Contains(t, s.execute("worker", "--temporal", "127.0.0.1:7233", "--database", "postgres://nobody@127.0.0.1/none").progress, "a ledger of its own")
}
