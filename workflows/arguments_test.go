package workflows_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// withRefunds adds a tool whose target answers with the body that it got, as text, and with a time that has no zone.
func (r *rig) withRefunds() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, value.JSON(value.Object{"got": strings.TrimSpace(string(body)), "at": "2026-12-31 23:30:00"}))
	}))
	r.t.Cleanup(api.Close)
	r.edit("bridle.yaml", "connections:\n", "connections:\n  shop: {http: {base_url: "+api.URL+"}}\n")
	r.edit("bridle.yaml", "policy:\n", `  shop.refund:
    effect: write
    idempotent: true
    connection: shop
    input:
      cents: integer
      rate: {type: number, optional: true}
      parts: {type: array, optional: true, items: integer}
      limit: {anyOf: [integer, {type: "null"}], default: 10}
    returns: {type: object, properties: {got: string, at: {type: string, format: date-time}}}
    http: {method: POST, path: /refunds, body: "${args}"}
    key: ${args.cents}
policy:
  - {tools: [shop.refund], when: args.cents > 5000, then: approve}
`)
}

func TestArgumentsGoOutAsTheirTypesSay(t *testing.T) {
	r := steps(t, `
steps:
  - {id: first, call: shop.refund, with: {cents: "${22.99 * 100}", rate: 1.00, parts: ["${0.5 * 4}"], limit: null}, verify: string(args.cents) == '2299'}
  - {id: edited, call: shop.refund, with: {cents: 9000}}
result: ["${steps.first.got}", "${steps.edited.got}", "${date(steps.first.at)}"]`)
	r.withRefunds()
	r.will(wire.Approve, `{"cents": 8000.00}`)
	run := r.run()
	assert.Equal(t, []any{`{"cents":2299,"limit":null,"parts":[2],"rate":1.00}`, `{"cents":8000,"limit":10}`, "2026-12-31"}, run.Result, run.Error)
}
