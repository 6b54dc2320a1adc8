package e2e_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
	"golang.org/x/sync/errgroup"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/localtemporal"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var chaos = flag.Bool("chaos", false, "run the chaos run and the outage, which take minutes")

const (
	chaosPayments  = 10_000
	chaosKills     = 25
	paymentsPerRun = 5
)

// sometimes meets a share of the requests with one of the faults.
func sometimes(share float64, faults ...testkit.Fault) testkit.Fault {
	var mu sync.Mutex
	dice := rand.New(rand.NewPCG(1, 2))
	return func(w http.ResponseWriter, commit func() []byte) {
		mu.Lock()
		fault := faults[dice.IntN(len(faults))]
		if dice.Float64() >= share {
			fault = testkit.Behave
		}
		mu.Unlock()
		fault(w, commit)
	}
}

// A victim is a way to pay that has to live through the chaos.
type victim struct {
	restart func()
	// pay begins the payments whose references are the id and a number below paymentsPerRun, and await returns once they are made.
	pay, await func(id string)
	// meddle goes on until the worker is killed under it.
	meddle func(round int)
}

// suffer makes the payments in rounds, killing the worker in the middle of each, and counts what the ERP holds.
func (s *site) suffer(v victim) (duplicated, lost int) {
	unavailable := testkit.Status(http.StatusServiceUnavailable)
	s.erp.Always(testkit.Pay, sometimes(0.2, testkit.LoseRequest, testkit.LoseReply, testkit.FailAfterCommit, testkit.Garble,
		testkit.CommitAfter(1300*time.Millisecond), unavailable, testkit.Status(http.StatusTooManyRequests), testkit.Status(http.StatusBadRequest)))
	s.erp.Always(testkit.FindPayments, sometimes(0.1, testkit.LoseRequest, unavailable))

	v.restart()
	const runs = chaosPayments / paymentsPerRun
	const perRound = runs / chaosKills
	for round := range chaosKills {
		var starting, meddling sync.WaitGroup
		sent := len(s.erp.Requests(testkit.Pay))
		for i := range perRound {
			starting.Go(func() { v.pay(fmt.Sprint("r", round*perRound+i)) })
		}
		starting.Wait()
		meddling.Go(func() { v.meddle(round) })
		s.until("most of the round", func() bool { return len(s.erp.Requests(testkit.Pay)) >= sent+perRound*paymentsPerRun })
		s.kill()
		meddling.Wait()
		v.restart()
	}

	for i := range runs {
		v.await(fmt.Sprint("r", i))
	}
	references := s.paidReferences()
	paid := len(slices.Compact(slices.Sorted(slices.Values(references))))
	duplicated, lost = len(references)-paid, chaosPayments-paid
	s.tb.Logf("%d payments, %d kills, %d sends, %d undone: %d duplicated, %d lost", chaosPayments, chaosKills, len(s.erp.Requests(testkit.Pay)), len(s.erp.Cancelled()), duplicated, lost)
	return duplicated, lost
}

// chaosFlow pauses on a refusal at its first payments, and fails and undoes them on one at its last.
const chaosFlow = `
on_failure: pause
undo_on_failure: true
steps:
  - id: most
    for_each:
      over: range(4)
      parallel: 2
      steps: [{id: pay, call: erp.pay, with: {reference: "${run.id}-${item}"}}]
  - {id: rest, sleep: 2s}
  - {id: last, call: erp.pay, with: {reference: "${run.id}-4"}, on_failure: fail}
result: version 0.
`

// A mender does to runs what an operator would, and counts what has been taken.
type mender struct {
	*site
	retried, resumed, migrated atomic.Int64
}

// mend does not mind a refusal, since the run may have moved on, or the worker been killed.
func (m *mender) mend(run wire.Run) {
	var moved wire.Run
	ctx, counter := m.tb.Context(), &m.migrated
	switch {
	case run.Status == wire.RunFailed:
		moved, _ = m.api.Retry(ctx, run.ID, api.RetryRequest{})
		counter = &m.retried
	case len(run.Tasks) > 0:
		moved, _ = m.api.Resume(ctx, run.ID, api.ResumeRequest{})
		counter = &m.resumed
	default:
		moved, _ = m.api.Migrate(ctx, run.ID, api.MigrateRequest{})
	}
	if moved.Leg > run.Leg {
		counter.Add(1)
	}
}

func (m *mender) meddle(round int) {
	m.edit("workflows/main.yaml", fmt.Sprintf("version %d.", round), fmt.Sprintf("version %d.", round+1))
	for {
		failed, err := m.api.Runs(m.tb.Context(), api.RunFilter{Status: wire.RunFailed, Limit: chaosPayments})
		open, openErr := m.api.Runs(m.tb.Context(), api.RunFilter{Open: true, Limit: chaosPayments})
		if cmp.Or(err, openErr) != nil {
			return
		}
		var mending errgroup.Group
		mending.SetLimit(8)
		for _, run := range append(failed, open...) {
			mending.Go(func() error { m.mend(run); return nil })
		}
		_ = mending.Wait()
	}
}

func TestChaos(t *testing.T) {
	if !*chaos {
		t.Skip("takes minutes; run make chaos")
	}
	t.Run("Bridle", func(t *testing.T) {
		s := erpSite(t, chaosFlow)
		s.edit("bridle.yaml", "settle: 1s", "settle: 3s")
		m := &mender{site: s}
		duplicated, lost := s.suffer(victim{
			restart: s.startWorker,
			meddle:  m.meddle,
			pay: func(id string) {
				s.until("a start", func() bool {
					_, _, err := s.api.Start(t.Context(), api.StartRequest{Workflow: "main", ID: id})
					return err == nil
				})
			},
			await: func(id string) {
				run := s.await(id, func(run wire.Run) bool {
					if run.Status == wire.RunFailed || run.Status == wire.Waiting {
						m.mend(run)
					}
					return run.Status == wire.Completed
				})
				assert.Empty(t, run.Tasks, id)
			},
		})
		t.Logf("%d retries, %d resumptions, %d migrations", m.retried.Load(), m.resumed.Load(), m.migrated.Load())
		assert.Positive(t, min(m.retried.Load(), m.resumed.Load(), m.migrated.Load()))
		assert.Zero(t, duplicated)
		assert.Zero(t, lost)
	})

	t.Run("plain Temporal retries", func(t *testing.T) {
		s := emptySite(t)
		var temporal client.Client
		duplicated, _ := s.suffer(victim{
			restart: func() {
				s.startAs("plain")
				temporal = s.operator()
			},
			meddle: func(int) {},
			pay: func(id string) {
				once := client.StartWorkflowOptions{ID: id, TaskQueue: "plain", WorkflowIDReusePolicy: enumspb.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE}
				s.until("a start", func() bool {
					_, err := temporal.ExecuteWorkflow(t.Context(), once, plainPayment, s.erp.URL, id)
					return err == nil
				})
			},
			await: func(id string) { require.NoError(t, temporal.GetWorkflow(t.Context(), id, "").Get(t.Context(), nil)) },
		})
		assert.Positive(t, duplicated, "or the faults prove nothing")
	})
}

func TestPausedRunsOutliveAnOutage(t *testing.T) {
	if !*chaos {
		t.Skip("takes a quarter of an hour; run make outage")
	}
	const runs, outage = 200, 10 * time.Minute
	s := erpSite(t, `
on_failure: pause
input: {reference: string}
steps: [{id: pay, call: erp.pay, with: {reference: "${input.reference}"}}]
`)
	s.startWorker()
	up, began := s.erp.Down(t), time.Now()
	var ids []string
	for i := range runs {
		ids = append(ids, s.start("main", fmt.Sprintf(`{"reference": "r%d"}`, i)))
	}
	for _, id := range ids {
		require.Equal(t, wire.IncidentTask, s.task(id).Kind)
	}
	time.Sleep(time.Until(began.Add(outage))) // the outage is the subject
	up()

	for _, id := range ids {
		run := s.end(id)
		require.Nil(t, run.Error)
		assert.Empty(t, run.Tasks)
	}
	t.Logf("%d runs were complete %s after an outage of %s", runs, (time.Since(began) - outage).Round(time.Second), outage)
	assert.Len(t, s.erp.Payments(), runs)
}

// plainPayment is what one writes without Bridle: an activity with the default retries.
func plainPayment(ctx workflow.Context, erp, id string) error {
	for i := range paymentsPerRun {
		if err := workflow.ExecuteActivity(workflow.WithStartToCloseTimeout(ctx, time.Second), plainSend, erp, fmt.Sprint(id, "-", i)).Get(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

func plainSend(ctx context.Context, erp, reference string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, erp+"/payments", strings.NewReader(value.JSON(value.Object{"reference": reference, "amount": 1})))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+testkit.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return value.Unmarshal(body, new(testkit.Payment)) // a refusal has no body
}

func plainWorker() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := datadir.Open(datadir.Name)
	must(err)
	hold, err := dir.TryHold()
	must(err)
	address, _, err := localtemporal.Start(string(dir))
	must(err)
	temporal, err := dial(context.Background(), address)
	must(err)
	w := worker.New(temporal, "plain", worker.Options{})
	w.RegisterWorkflow(plainPayment)
	w.RegisterActivity(plainSend)
	must(dir.Announce(context.Background(), datadir.Worker{Temporal: address, PID: os.Getpid()}))
	must(w.Run(nil))
	must(hold.Release())
}
