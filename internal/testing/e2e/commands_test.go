package e2e_test

import (
	"bytes"
	"io/fs"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestTheSampleInvoices(t *testing.T) {
	s := builtInSite(t)
	runs := lines[wire.Run](t, s.succeeds("run", "invoice-check", "samples", "--json"))
	var outcomes []any
	for _, run := range runs {
		outcomes = append(outcomes, field(run, "outcome"))
	}
	require.Equal(t, []any{"posted", "posted", "posted", "refused", nil, nil}, outcomes)
	assert.Contains(t, field(runs[3], "summary"), "duplicate")

	tasks := lines[wire.Task](t, s.succeeds("inbox", "--json"))
	require.Len(t, tasks, 2)
	assert.Equal(t, "refused", field(s.starter("reject", tasks[0].ID, "--reason", "Too dear."), "outcome"))
	assert.Equal(t, "posted", field(s.starter("approve", tasks[1].ID), "outcome"))

	again := s.execute("starter", "approve", tasks[1].ID)
	assert.Equal(t, 2, again.code)
	assert.Contains(t, again.progress, "was already approved")
	assert.Regexp(t, `(?s)invoice\.read.*approved by .*send +books\.post`, s.succeeds("show", runs[5].ID))
	assert.Len(t, lines[wire.Run](t, s.succeeds("list", "--status", "completed", "--json")), 6)
}

func TestABadFileDoesNotStopABatch(t *testing.T) {
	s := builtInSite(t)
	whole, err := os.ReadFile(s.path("samples/1-clean.xml"))
	require.NoError(t, err)
	testkit.Write(t, s.dir, "-- letter.txt --\nDear all\n-- cut.xml --\n"+string(whole[:900]))

	batch := s.execute("starter", "run", "invoice-check", "none.xml", "letter.txt", "cut.xml", "samples/1-clean.xml")
	assert.Equal(t, 2, batch.code)
	assert.Contains(t, batch.progress, "cannot read none.xml: no such file")
	assert.Regexp(t, `(?s)letter.txt +waiting .*cut.xml +waiting .*samples/1-clean.xml +completed.*not an invoice.*cut off`, batch.out)
}

func TestBadUseGetsOneMessage(t *testing.T) {
	s := builtInSite(t)
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()

	refused := func(message, name string, args ...string) {
		t.Helper()
		e := s.execute(name, args...)
		assert.Equal(t, 2, e.code, args)
		assert.Contains(t, e.progress, message)
		assert.Equal(t, 1, strings.Count(e.progress, "\n"), e.progress)
	}
	refused("choose another address with --listen", "worker", "--listen", taken.Addr().String())
	refused("cannot write the data folder", "starter", "list", "--data", "bridle.yaml/data")
	refused("is already there", "starter", "init")
	s.startWorker()
	refused("is locked by the worker", "worker")
	refused(`missing field "article"`, "starter", "run", "delivery-time")
	refused("it is not JSON", "starter", "run", "text", "--input", "{text}")
	refused(`"invoice-check"`, "starter", "run", "invoice")
	refused("only a run can write", "starter", "call", "books.release", "--input", `{"draft": 1}`)
	refused("there is no run", "starter", "show", "nothing")
	refused("there is no task", "starter", "approve", "nothing")
	refused(`"payment-received"`, "starter", "send", "paid", "--key", "1")
}

func TestTheAPINeedsItsToken(t *testing.T) {
	s := builtInSite(t)
	s.startWorker()
	for _, token := range []string{"", "wrong"} {
		_, err := web.Client{URL: s.api.URL, Token: token}.Inbox(t.Context())
		assert.ErrorContains(t, err, "needs Authorization")
	}
	health, _ := s.get("/healthz", "")
	assert.Equal(t, http.StatusOK, health)
}

func TestAnIDStartsOneRun(t *testing.T) {
	s := erpSite(t, payOnce)
	completed(t, s.starter("run", "main", "--id", "once"), `"p1"`)
	completed(t, s.starter("run", "main", "--id", "once", "--input", `{"reference": "b"}`), `"p1"`)
	testkit.Write(t, s.dir, "-- workflows/other.yaml --\nname: other\nsteps: [{id: a, finish: 1}]")
	assert.Contains(t, s.execute("starter", "run", "other", "--id", "once").progress, "is that of a run of main")
	assert.Len(t, s.erp.Payments(), 1)
}

func TestCancellingAnAgentUndoesItsWrites(t *testing.T) {
	s := erpSite(t, "\nundo_on_failure: true\nsteps: [{id: work, agent: {goal: Pay., tools: [erp.pay], output: {summary: string}}}]")
	s.model.Will(testkit.Call("erp_pay", `{"reference": "a"}`), testkit.Call("erp_pay", `{"reference": "b"}`))
	run := s.starter("approve", s.starter("run", "main").Tasks[0].ID)
	require.Len(t, s.erp.Payments(), 1)

	run = s.starter("cancel", run.ID)
	assert.Equal(t, wire.RunCancelled, run.Status)
	assert.Empty(t, run.Tasks)
	assert.Equal(t, []string{"a"}, s.erp.Cancelled())
}

func TestTheExampleProject(t *testing.T) {
	s := emptySite(t)
	require.NoError(t, os.CopyFS(s.dir, os.DirFS(testkit.Shared(t, "example"))))
	const modelKey = "model-secret-77c1"
	s.env = []string{"ERP_URL=" + s.erp.URL, "ERP_TOKEN=" + testkit.Token, "MODEL_URL=" + s.model.URL, "MODEL_KEY=" + modelKey}
	assert.Contains(t, s.succeeds("check"), "warning: write erp.send_reminder")
	s.startWorker()

	completed(t, s.starter("run", "pay-order", "--input", `{"order": "1", "reference": "a", "amount": 102}`), `{"paid":true,"payment":"p1"}`)
	assert.Empty(t, s.model.Requests())

	s.model.Will(testkit.Call("erp_get_order", `{"id": "1"}`), testkit.Say(`{"justified": true, "reason": "Freight."}`))
	task := s.starter("run", "pay-order", "--input", `{"order": "1", "reference": "b", "amount": 102.01}`).Tasks[0]
	completed(t, s.starter("approve", task.ID), `{"paid":true,"payment":"p2"}`)

	completed(t, s.starter("run", "pay-and-remind", "--input", `{"supplier": "x", "references": ["c", "d", "e"]}`), `{"total":0.30}`)

	s.model.Will(testkit.Call("erp_pay", `{"reference": "f", "supplier": "x", "amount": 5}`), testkit.Say(`{"summary": "Paid."}`))
	task = s.starter("run", "settle-dispute", "--input", `{"request": "Pay f."}`).Tasks[0]
	completed(t, s.starter("approve", task.ID, "--edit", `{"amount": 4.10}`), `{"summary":"Paid."}`)
	assert.Equal(t, testkit.Payment{ID: "p6", Reference: "f", Supplier: "x", Amount: "4.10"}, s.erp.Payments()[5])

	s.erp.Next(testkit.GetOrder, func(w http.ResponseWriter, _ func() []byte) { http.Error(w, testkit.Token, http.StatusBadRequest) })
	assert.Contains(t, s.starter("run", "pay-order", "--input", `{"order": "1", "reference": "g", "amount": 1}`).Error.Message, "${env.ERP_TOKEN}")
	s.storesNoSecret(testkit.Token, modelKey)
}

func TestASecretThatAServerEchoesIsNeverStored(t *testing.T) {
	s := erpSite(t, `
steps:
  - {id: look, agent: {goal: Look., tools: [erp.order], output: {summary: string}}}
  - {id: order, call: erp.order, with: {id: a}}`)
	s.edit("bridle.yaml", "Bearer "+testkit.Token, `"Bearer ${env.ERP_TOKEN}"`)
	s.env = []string{"ERP_TOKEN=" + testkit.Token}
	s.erp.Always(testkit.GetOrder, func(w http.ResponseWriter, _ func() []byte) { http.Error(w, testkit.Token, http.StatusBadRequest) })
	s.model.Will(testkit.Call("erp_order", `{"id": "a"}`), testkit.Say(`{"summary": "It failed."}`))
	s.startWorker()

	assert.Contains(t, s.starter("run", "main").Error.Params["detail"], "${env.ERP_TOKEN}")
	assert.NotContains(t, s.model.Requests()[1].Body, testkit.Token)
	s.storesNoSecret(testkit.Token)
}

// storesNoSecret stops the worker, and looks through its data folder.
func (s *site) storesNoSecret(secrets ...string) {
	s.stop()
	for _, secret := range secrets {
		assert.False(s.tb, s.folderHolds(secret), "the data folder holds a secret")
	}
}

// folderHolds looks for a text in every file, also in space that is no longer used, and in all that is packed.
func (s *site) folderHolds(text string) (found bool) {
	files := os.DirFS(s.path(".bridle"))
	require.NoError(s.tb, fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(files, name)
		found = found || bytes.Contains(content, []byte(text))
		return nil
	}))
	values := slices.Concat(s.column("bridle.db", "select doc from entries union all select data from blobs"), s.column("temporal.db", "select data from history_node"))
	const frameStart = "\x28\xb5\x2f\xfd"
	for _, stored := range values {
		for _, frame := range strings.Split(stored, frameStart)[1:] {
			unpacked, _ := codec.Unpack([]byte(frameStart + frame)) // It fails at what follows the frame.
			require.NotEmpty(s.tb, unpacked)
			found = found || bytes.Contains(unpacked, []byte(text))
		}
	}
	return found
}
