package e2e_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/localtemporal"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var chaos = flag.Bool("chaos", false, "run TestChaos, which takes minutes")

const (
	chaosPayments = 1000
	chaosKills    = 25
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

// suffer makes the payments in rounds, killing the worker in the middle of each, and counts what the ERP holds.
func (s *site) suffer(restart func(), pay func(reference string), await func(reference string)) (duplicated, lost int) {
	unavailable := testkit.Status(http.StatusServiceUnavailable)
	s.erp.Always(testkit.Pay, sometimes(0.2, testkit.LoseRequest, testkit.LoseReply, testkit.FailAfterCommit, testkit.Garble,
		testkit.CommitAfter(1300*time.Millisecond), unavailable, testkit.Status(http.StatusTooManyRequests)))
	s.erp.Always(testkit.FindPayments, sometimes(0.1, testkit.LoseRequest, unavailable))

	restart()
	const round = chaosPayments / chaosKills
	for first := 0; first < chaosPayments; first += round {
		var starting sync.WaitGroup
		sent := len(s.erp.Requests(testkit.Pay))
		for i := range round {
			starting.Go(func() { pay(fmt.Sprint("r", first+i)) })
		}
		starting.Wait()
		s.until("half of the round", func() bool { return len(s.erp.Requests(testkit.Pay)) >= sent+round/2 })
		s.kill()
		restart()
	}

	for i := range chaosPayments {
		await(fmt.Sprint("r", i))
	}
	paid := map[string]bool{}
	payments := s.erp.Payments()
	for _, payment := range payments {
		paid[payment.Reference] = true
	}
	duplicated, lost = len(payments)-len(paid), chaosPayments-len(paid)
	s.tb.Logf("%d payments, %d kills, %d sends: %d duplicated, %d lost", chaosPayments, chaosKills, len(s.erp.Requests(testkit.Pay)), duplicated, lost)
	return duplicated, lost
}

func TestChaos(t *testing.T) {
	if !*chaos {
		t.Skip("takes minutes; run make chaos")
	}
	t.Run("Bridle", func(t *testing.T) {
		s := erpSite(t, payOnce)
		s.edit("bridle.yaml", "settle: 1s", "settle: 3s")
		ids := sync.Map{}
		duplicated, lost := s.suffer(s.startWorker,
			func(reference string) {
				ids.Store(reference, s.start("main", value.JSON(value.Object{"reference": reference})))
			},
			func(reference string) {
				id, _ := ids.Load(reference)
				require.Nil(t, s.end(id.(string)).Error)
			})
		assert.Zero(t, duplicated)
		assert.Zero(t, lost)
	})

	t.Run("plain Temporal retries", func(t *testing.T) {
		s := emptySite(t)
		var temporal client.Client
		duplicated, _ := s.suffer(
			func() {
				s.startAs("plain")
				temporal = s.operator()
			},
			func(reference string) {
				_, err := temporal.ExecuteWorkflow(t.Context(), client.StartWorkflowOptions{ID: reference, TaskQueue: "plain"}, plainPayment, s.erp.URL, reference)
				assert.NoError(t, err)
			},
			func(reference string) {
				require.NoError(t, temporal.GetWorkflow(t.Context(), reference, "").Get(t.Context(), nil))
			})
		assert.Positive(t, duplicated, "or the faults prove nothing")
	})
}

// plainPayment is what one writes without Bridle: an activity with the default retries.
func plainPayment(ctx workflow.Context, erp, reference string) error {
	return workflow.ExecuteActivity(workflow.WithStartToCloseTimeout(ctx, time.Second), plainSend, erp, reference).Get(ctx, nil)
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
