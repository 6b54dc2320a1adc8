package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const payByID = `
input: {file: {type: file, optional: true}}
steps: [{id: pay, call: erp.pay, with: {reference: "${run.id}"}}]`

// refuseRuns has the store take no new run, as on a full disk, until the result is called.
func (s *site) refuseRuns() (mend func()) {
	s.changeDatabase("bridle.db", `create trigger full before insert on runs begin select raise(fail, 'database or disk is full'); end`)
	return func() { s.changeDatabase("bridle.db", `drop trigger full`) }
}

func TestAStartNamesItsRunWhileTheStoreIsFull(t *testing.T) {
	s := erpSite(t, payByID)
	s.startWorker()
	mend := s.refuseRuns()

	byAPI := s.start("main", "{}")
	_, err := s.api.Show(t.Context(), byAPI)
	require.ErrorContains(t, err, "run "+byAPI+" has started")
	_, _, err = s.api.Start(t.Context(), api.StartRequest{Workflow: "main", ID: byAPI})
	var failure *wire.Failure
	require.ErrorAs(t, err, &failure)
	assert.EqualValues(t, "run_unrecorded", failure.Code, "and not the advice to choose another id")
	assert.Equal(t, byAPI, failure.Params["run"])

	testkit.Write(t, s.dir, "-- a.txt --\na\n-- b.txt --\nb")
	batch := s.execute("starter", "run", "main", "a.txt", "b.txt")
	assert.Equal(t, 1, batch.code)
	byCommand := regexp.MustCompile(`main-\w+`).FindAllString(batch.out, -1)
	require.Len(t, byCommand, 2, batch.out)
	assert.NotContains(t, batch.out, "not started")

	mend()
	s.until("the runs", func() bool { return len(s.runs(wire.Completed)) == 3 })
	assert.ElementsMatch(t, append(byCommand, byAPI), s.paidReferences())
}

func TestAStartNamesItsRunWhenTheAnswerIsLost(t *testing.T) {
	s := erpSite(t, payByID)
	s.startWorker()
	worker, err := url.Parse(s.api.URL)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(worker)
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	defer lossy.Close()
	s.env = []string{"BRIDLE_URL=" + lossy.URL, "BRIDLE_TOKEN=" + s.api.Token}

	e := s.execute("starter", "run", "main")
	runs := s.runs("")
	require.Len(t, runs, 1)
	assert.Equal(t, 1, e.code)
	assert.Contains(t, e.progress, "run "+runs[0].ID+" may have started")
}
