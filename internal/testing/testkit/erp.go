package testkit

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
)

// Token is what the ERP wants as a bearer.
const Token = "erp-secret-4f9a"

// The ERP's routes.
const (
	GetOrder     = "GET /orders/{id}"
	FindPayments = "GET /payments"
	Pay          = "POST /payments"
	Cancel       = "DELETE /payments/{id}"
	Remind       = "POST /reminders"
)

// Payment is an effect in the ERP.
type Payment struct {
	ID        string      `json:"id"`
	Reference string      `json:"reference"`
	Supplier  string      `json:"supplier"`
	Amount    json.Number `json:"amount"`
}

// A Fault handles a request in the ERP's place. Commit does the work, and returns the reply.
type Fault func(w http.ResponseWriter, commit func() []byte)

// ERP ignores idempotency keys, so a repeated request is a second payment.
type ERP struct {
	URL    string
	server *httptest.Server

	mu        sync.Mutex
	payments  []Payment
	made      int
	cancelled []string
	reminders int
	requests  map[string][]http.Header
	next      map[string][]Fault
	always    map[string]Fault
}

// NewERP starts an ERP in which every order is for 100, but one that begins with "missing".
func NewERP(tb testing.TB) *ERP {
	tb.Helper()
	e := &ERP{requests: map[string][]http.Header{}, next: map[string][]Fault{}, always: map[string]Fault{}}
	e.server = httptest.NewServer(e.routes())
	e.URL = e.server.URL
	tb.Cleanup(func() { e.server.Close() })
	return e
}

// Down refuses connections until the result is called.
func (e *ERP) Down(tb testing.TB) (up func()) {
	tb.Helper()
	e.server.Close()
	return func() {
		listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", strings.TrimPrefix(e.URL, "http://"))
		require.NoError(tb, err)
		e.server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: e.routes(), ReadHeaderTimeout: time.Minute}}
		e.server.Start()
	}
}

func (e *ERP) routes() http.Handler {
	mux := http.NewServeMux()
	for route, work := range map[string]func(*http.Request, []byte) any{
		GetOrder: e.order, FindPayments: e.find, Pay: e.pay, Cancel: e.cancel,
		Remind: func(*http.Request, []byte) any {
			e.reminders++
			return value.Object{"sent": true}
		},
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			e.fault(route, r)(w, func() []byte {
				e.mu.Lock()
				defer e.mu.Unlock()
				return []byte(value.JSON(work(r, body)))
			})
		})
	}
	return mux
}

func (e *ERP) fault(route string, r *http.Request) Fault {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.requests[route] = append(e.requests[route], r.Header)
	switch queued := e.next[route]; {
	case r.Header.Get("Authorization") != "Bearer "+Token:
		return Status(http.StatusUnauthorized)
	case strings.HasPrefix(r.PathValue("id"), "missing"):
		return Status(http.StatusNotFound)
	case len(queued) > 0:
		e.next[route] = queued[1:]
		return queued[0]
	case e.always[route] != nil:
		return e.always[route]
	default:
		return Behave
	}
}

func (e *ERP) order(r *http.Request, _ []byte) any {
	order := value.Object{"id": r.PathValue("id"), "supplier": "Nordrohr", "total": 100}
	var size int
	if _, err := fmt.Sscanf(r.PathValue("id"), "long-%d", &size); err == nil {
		order["note"] = strings.Repeat("no news. ", size/18) + "The code word is heron." + strings.Repeat(" no news.", size/18)
	}
	return order
}

func (e *ERP) find(r *http.Request, _ []byte) any {
	return slices.DeleteFunc(append([]Payment{}, e.payments...), func(p Payment) bool { return p.Reference != r.URL.Query().Get("reference") })
}

func (e *ERP) pay(_ *http.Request, body []byte) any {
	e.made++
	payment := Payment{ID: fmt.Sprint("p", e.made)}
	_ = value.Unmarshal(body, &payment)
	e.payments = append(e.payments, payment)
	return payment
}

func (e *ERP) cancel(r *http.Request, _ []byte) any {
	if i := slices.IndexFunc(e.payments, func(p Payment) bool { return p.ID == r.PathValue("id") }); i >= 0 {
		e.cancelled, e.payments = append(e.cancelled, e.payments[i].Reference), slices.Delete(e.payments, i, i+1)
	}
	return value.Object{}
}

func locked[T any](e *ERP, read func() T) T {
	e.mu.Lock()
	defer e.mu.Unlock()
	return read()
}

// Payments returns those that are not cancelled.
func (e *ERP) Payments() []Payment {
	return locked(e, func() []Payment { return slices.Clone(e.payments) })
}

// Cancelled returns the references of the cancelled payments, in order.
func (e *ERP) Cancelled() []string {
	return locked(e, func() []string { return slices.Clone(e.cancelled) })
}

// Reminders counts the reminders.
func (e *ERP) Reminders() int { return locked(e, func() int { return e.reminders }) }

// Requests returns the headers of each request to a route.
func (e *ERP) Requests(route string) []http.Header {
	return locked(e, func() []http.Header { return slices.Clone(e.requests[route]) })
}

// Book makes a payment behind Bridle's back.
func (e *ERP) Book(p Payment) { locked(e, func() any { return e.pay(nil, []byte(value.JSON(p))) }) }

// Void cancels a payment behind Bridle's back.
func (e *ERP) Void(id string) {
	request := &http.Request{}
	request.SetPathValue("id", id)
	locked(e, func() any { return e.cancel(request, nil) })
}

// Next has the next requests to a route meet these faults.
func (e *ERP) Next(route string, faults ...Fault) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.next[route] = append(e.next[route], faults...)
}

// Always has every request to a route meet the fault; nil ends that.
func (e *ERP) Always(route string, fault Fault) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.always[route] = fault
}

// Behave is no fault.
func Behave(w http.ResponseWriter, commit func() []byte) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(commit())
}

// Status answers without doing the work.
func Status(code int, header ...string) Fault {
	return func(w http.ResponseWriter, _ func() []byte) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
	}
}

// LoseRequest drops the connection without doing the work.
func LoseRequest(http.ResponseWriter, func() []byte) { panic(http.ErrAbortHandler) }

// LoseReply does the work and drops the connection.
func LoseReply(_ http.ResponseWriter, commit func() []byte) {
	commit()
	panic(http.ErrAbortHandler)
}

// FailAfterCommit does the work and answers 500.
func FailAfterCommit(w http.ResponseWriter, commit func() []byte) {
	commit()
	w.WriteHeader(http.StatusInternalServerError)
}

// Garble does the work and answers half of the reply.
func Garble(w http.ResponseWriter, commit func() []byte) {
	Behave(w, func() []byte {
		reply := commit()
		return reply[:len(reply)/2]
	})
}

// CommitAfter is slow to do the work, and does it whether or not anyone still waits.
func CommitAfter(d time.Duration) Fault {
	return func(w http.ResponseWriter, commit func() []byte) {
		time.Sleep(d)
		Behave(w, commit)
	}
}

// ERPProject is a bridle.yaml for the ERP and the scripted model, as the start
// of a txtar archive. It ends in the list of policy rules.
func ERPProject(erpURL, modelURL string) string {
	return strings.NewReplacer("ERP_URL", erpURL, "MODEL_URL", modelURL, "TOKEN", Token).Replace(erpProject)
}

const erpProject = `-- bridle.yaml --
version: 1
timezone: Europe/Berlin
models:
  default: {base_url: "MODEL_URL", model: main, context_window: 16000, price: {input: 2.00, output: 8.00}}
connections:
  erp: {http: {base_url: ERP_URL, headers: {Authorization: Bearer TOKEN}}}
schemas:
  Payment: {type: object, required: [id, amount], properties: {id: string, reference: string, amount: number}}
tools:
  erp.order:
    effect: read
    connection: erp
    input: {id: string}
    returns: {type: object, properties: {id: string, supplier: string, total: number, note: string}}
    http: {method: GET, path: "/orders/${args.id}"}
  erp.payments:
    effect: read
    connection: erp
    input: {reference: string}
    returns: {type: array, items: {$ref: Payment}}
    http: {method: GET, path: /payments, query: {reference: "${args.reference}"}}
  erp.pay: &pay
    effect: write
    connection: erp
    input: {reference: string, amount: {type: number, default: 1}}
    returns: {$ref: Payment}
    http: {method: POST, path: /payments, body: "${args}"}
    timeout: 1s
    settle: 1s
    key: ${args.reference}
    check: &check {call: erp.payments, with: {reference: "${args.reference}"}, found: size(result) > 0, result: "${result[0]}"}
    undo: {call: erp.cancel, with: {id: "${result.id}"}}
  erp.pay_carefully: {<<: *pay, check: {<<: *check, first: true}}
  erp.cancel:
    effect: write
    connection: erp
    input: {id: string}
    http: {method: DELETE, path: "/payments/${args.id}"}
    timeout: 1s
    settle: 0s
    idempotent: true
  erp.remind:
    effect: write
    connection: erp
    input: {supplier: string, text: {type: string, default: ""}}
    http: {method: POST, path: /reminders, body: "${args}"}
    timeout: 1s
    settle: 0s
policy:
  - {tools: [erp.pay], when: args.amount > 10000 || run.used_model, then: approve, by: controller, expires: 3d}
  - {tools: [erp.pay], when: args.amount > 250000, then: deny}
`
