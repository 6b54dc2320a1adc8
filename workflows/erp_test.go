package workflows_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// restBooks is the API that docs/payables/erp.md assumes. It loses the reply to every POST.
func restBooks(t *testing.T) (url string, bills map[string]value.Object) {
	bills, mux := map[string]value.Object{}, http.NewServeMux()
	var mu sync.Mutex
	route := func(pattern string, answer func(*http.Request) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			_, _ = io.WriteString(w, answer(r))
			if r.Method == http.MethodPost {
				panic(http.ErrAbortHandler)
			}
		})
	}
	route("GET /vendors", func(*http.Request) string {
		return `{"value": [{"number": "V1", "displayName": "Nordrohr", "bankAccounts": ["DE46999900010000004100"]}]}`
	})
	route("GET /orders", func(*http.Request) string {
		return `{"value": [{"number": "PO-1", "vendor": "V1", "currency": "EUR", "version": 1,
			"lines": [{"id": "1", "item": "A", "quantity": 5000, "unitCost": 10, "received": 5000, "billed": 0, "billedAmount": 0}]}]}`
	})
	route("GET /bills", func(r *http.Request) string {
		found := []any{}
		for id, bill := range bills {
			if slices.Contains([]any{"", id, bill["reference"]}, any(r.FormValue("search"))) {
				found = append(found, bill)
			}
		}
		return value.JSON(value.Object{"value": found})
	})
	route("POST /bills", func(r *http.Request) string {
		bill := value.Object{"id": fmt.Sprint("B", len(bills)+1), "status": "draft"}
		body, _ := io.ReadAll(r.Body)
		assert.NoError(t, value.Unmarshal(body, &bill))
		bills[bill["id"].(string)] = bill
		return ""
	})
	route("POST /bills/{id}/post", func(r *http.Request) string {
		assert.Equal(t, "draft", bills[r.PathValue("id")]["status"])
		bills[r.PathValue("id")]["status"] = "posted"
		return ""
	})
	route("DELETE /bills/{id}", func(r *http.Request) string {
		delete(bills, r.PathValue("id"))
		return ""
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, bills
}

func TestTheManualsPageSwapsTheBooksForAnAPI(t *testing.T) {
	r := builtIn(t)
	url, bills := restBooks(t)
	page, err := os.ReadFile("../docs/payables/erp.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	r.edit("bridle.yaml", "connections:\n", "connections:\n"+blocks[0][1])
	r.edit("bridle.yaml", `"${env.ERP_URL}", auth: {bearer: "${env.ERP_TOKEN}"}`, url)
	testkit.Write(t, r.dir, "-- tools/payables.yaml --\n"+blocks[1][1])

	assert.Equal(t, "posted", r.check(bill("R-1", "PO-1", "A", "10", "10")))
	assert.Contains(t, field(t, r.runFile("invoice-check", bill("r 01", "PO-1", "A", "10", "10")), "summary"), "duplicate")
	r.will(wire.Reject, "")
	assert.Equal(t, "refused", r.check(bill("R-2", "PO-1", "A", "2000", "10")))
	require.Len(t, bills, 1)
	assert.Equal(t, "posted", bills["B1"]["status"])
	assert.Empty(t, r.books("select number from invoices"))
}
