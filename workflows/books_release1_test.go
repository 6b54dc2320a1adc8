package workflows_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// withReleaseOne has books that release 1 has made. Beside today's tools, it has that release's
// SQL under the names old.*, and its workflow as old-check, as a run in flight would carry them.
func withReleaseOne(t *testing.T) *rig {
	t.Helper()
	r := builtIn(t)
	frozen, err := zip.OpenReader("../internal/testing/e2e/testdata/release-1/backoffice.zip")
	require.NoError(t, err)
	defer frozen.Close()
	read := func(name string) string {
		content, err := fs.ReadFile(frozen, name)
		require.NoError(t, err)
		return string(content)
	}
	rename := strings.NewReplacer("books.", "old.", "name: invoice-check", "name: old-check").Replace
	for name, text := range map[string]string{
		"tools/old.yaml": rename(read("tools/payables.yaml")), "tools/old-exchange.yaml": rename(read("tools/exchange.yaml")),
		"tools/old-receivables.yaml": rename(read("tools/receivables.yaml")), "workflows/old.yaml": rename(read("workflows/invoice-check.yaml")),
		"old.sql": read("data/books.sql") + read("data/sample-books.sql"),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
	}
	r.edit("bridle.yaml", "seed: data/sample-books", "setup: old.sql")
	r.withoutModel()
	return r
}

var checkOf = map[string]string{"old": "old-check", "books": "invoice-check"}

// draft leaves a draft of all 400 steel tubes in the books, as a run does that waits for approval.
func (r *rig) draft(release, number string) string {
	const args = `{"run": "waiting", "supplier": "70001", %s, "file": {"name": "a", "size": 1, "sha256": "a"},
		"billed": [{"order": "PO-1001", "line": "1", "quantity": 400, "amount": 1920.00}],
		"invoice": {"number": %q, "issue_date": "2026-11-03", "currency": "EUR", "line_total": 1930.10,
			"lookup": {"number": %q, "order": "po 1001", "total": 2296.82, "credit": false}}}`
	claim := map[string]string{"old": `"order": "PO-1001", "revision": 1`, "books": `"claim": {"orders": [{"number": "PO-1001", "revision": 1, "unmatched": 10.10}]}`}[release]
	entry := r.call(release+".draft", strings.Join(strings.Fields(fmt.Sprintf(args, claim, number, identifier.Key(number))), " "))
	return value.JSON(entry.(value.Object)["id"])
}

func TestRunsOfBothReleasesSeeEachOthersEntries(t *testing.T) {
	for first, second := range map[string]string{"old": "books", "books": "old"} {
		t.Run(first+" drafts first", func(t *testing.T) {
			r := withReleaseOne(t)
			draft := r.draft(first, "RE-2026/0042")
			summary := func(invoice string) any { return field(t, r.runFile(checkOf[second], invoice), "summary") }

			r.otherwise = func(task wire.Task) { r.decide(task, wire.Reject, "") } // Today a person sees it, since its total differs.
			copied := r.runFile(checkOf[second], bill("re 2026-42", "PO-1001", "GF-140", "1", "11.50"))
			assert.Contains(t, value.JSON(copied.Result), "duplicate of RE-2026/0042 (draft, run waiting)")
			r.tasks = nil
			r.will(wire.Reject, "")
			summary(bill("2", "PO-1001", "SR-30", "1", "4.80"))
			assert.Contains(t, value.JSON(r.tasks[0].Show), "bill a quantity of 401, but 400 were received")
			r.will(wire.Reject, "")
			summary(bill("3", "PO-1001", "GF-140", "120", "11.50"))
			assert.Contains(t, value.JSON(r.tasks[1].Show), "Other invoices bill 10.10 on this order")

			r.call(second+".release", `{"draft": `+draft+`}`)
			assert.Equal(t, "posted", field(t, r.runFile(checkOf[first], bill("4", "PO-1001", "SR-30", "400", "4.80")), "outcome"))
			assert.Contains(t, value.JSON(r.runFile(checkOf[second], bill("04", "PO-1001", "GF-140", "1", "11.50")).Result), "duplicate of 4 (posted")
		})
	}
}

func TestNeitherReleasePostsADraftWhoseGoodsWentBack(t *testing.T) {
	for _, releases := range [][2]string{{"old", "old"}, {"old", "books"}, {"books", "old"}} {
		t.Run(strings.Join(releases[:], " then "), func(t *testing.T) {
			r := withReleaseOne(t)
			draft := r.draft(releases[0], "1")
			r.imports("receipt,order,line,quantity\nGR-9,po-1001,1,-1")
			testkit.Write(t, r.dir, fmt.Sprintf(`-- workflows/post.yaml --
name: post
steps:
  - id: post
    call: %s.post
    with: {draft: %s, supplier: Nordrohr, number: "1", total: 2296.82, currency: EUR, account: "3400", goods_returned: false, note: ""}`, releases[1], draft))
			failed(t, r.runWith("post", "{}"), map[string]wire.Kind{"old": wire.Rejected, "books": wire.Stale}[releases[1]], "goods have gone back")
			assert.Equal(t, []string{"draft"}, r.books("select status from invoices"))
		})
	}
}

func TestTheToolsGiveWhatReleaseOnesSQLGives(t *testing.T) {
	r := withReleaseOne(t)
	r.approveAll()
	r.runFile("old-check", r.sample("samples/1-clean.xml"))
	r.runFile("invoice-check", r.sample("samples/2-clean-part-delivery.xml"))
	r.runFile("old-check", bill("A-1", "po 1004", "X", "1", "10.10"))
	r.runFile("invoice-check", bill("A-01a", "PO-1001", "SR-30", "-10", "4.80"))
	r.runFile("old-check", bill("A1", "PO-1004", "TG-E2", "1", "142"))
	r.call("books.remind", `{"item": "AR-2041", "level": 1, "customer": "K", "letter": "Pay."}`)
	r.call("books.begin_export", `{"batch": "march"}`)
	r.books("update suppliers set expense_account = null, vat_id = null where id = '70005'")

	const rows = `{"rows": {"suppliers": [{"row": 2, "id": "9", "vat_id": "DE999000101", "ibans": []}, {"row": 3, "id": "70002", "ibans": ["DE1"]}], ` +
		`"orders": [{"row": 4, "order": "PO-1", "supplier": "8"}], "receipts": [{"row": 5, "order": "PO-1001", "line": "9"}, {"row": 6, "order": "po-1001", "line": "1", "unit": "KGM"}]}}`
	for _, call := range [][2]string{
		{"supplier", `{"vat_id": "DE999000101"}`},
		{"supplier", `{"vat_id": "DE1", "name": "GLANZKLAR GEBÄUDEDIENSTE GMBH"}`},
		{"similar_invoices", `{"supplier": "70001", "key": "A-1", "total": -57.120, "run": ""}`},
		{"order", `{"number": "po-1001"}`},
		{"order", `{"number": "PO-1002", "run": "run-2"}`},
		{"order", `{"number": "PO-1004"}`},
		{"correspondence", `{"supplier": "70002"}`},
		{"entry", `{"run": "run-2"}`},
		{"entry", `{"id": 1}`},
		{"release", `{"draft": 99}`},
		{"exported", `{"batch": "march"}`},
		{"import_faults", rows},
		{"changing_accounts", rows},
		{"overdue_items", `{"before": "2999-01-01"}`},
		{"open_item", `{"number": "AR-2057"}`},
		{"reminder", `{"item": "AR-2041", "level": 1}`},
	} {
		then, now := r.call("old."+call[0], call[1]), r.call("books."+call[0], call[1])
		assert.Equal(t, value.JSON(value.Canonical(then)), value.JSON(value.Canonical(withFieldsOf(then, now))), call)
		if call[0] != "release" {
			assert.NotEqual(t, "[]", value.JSON(now), call)
		}
	}
}

// withFieldsOf leaves out the fields that today's result adds.
func withFieldsOf(then, now any) any {
	switch now := now.(type) {
	case value.Object:
		then, _ := then.(value.Object)
		kept := value.Object{}
		for name := range then {
			kept[name] = withFieldsOf(then[name], now[name])
		}
		return kept
	case []any:
		then, _ := then.([]any)
		kept := slices.Clone(now)
		for i := range min(len(then), len(now)) {
			kept[i] = withFieldsOf(then[i], now[i])
		}
		return kept
	default:
		return now
	}
}

func TestAUsersOwnSQLCanAddAndRenameOrders(t *testing.T) {
	test := func(t *testing.T, r *rig) {
		found := func(number string) any {
			return r.call("books.order", fmt.Sprintf(`{"number": %q}`, number)).(value.Object)["number"]
		}
		assert.Equal(t, "PO-1001", found("po-1001"))

		r.books("insert into orders values ('OWN-1', '70001', 'EUR')")
		assert.Equal(t, "OWN-1", found("own-1"))
		r.imports("order,line,supplier,quantity,price\nown-1,1,70001,5,2.50")
		assert.Equal(t, []string{"OWN-1"}, r.books("select order_number from order_lines where quantity = '5'"))

		r.books("insert into orders values ('OWN-2', '70001', 'EUR')")
		r.imports("order,line,supplier,quantity,price\nOWN-1,1,70001,6,2.50")
		assert.Empty(t, r.books("select number from order_keys where rough_number is null"))
		r.books("update orders set number = 'OWN-3' where number = 'OWN-2'")
		assert.Equal(t, "OWN-3", found("own-3"))
	}
	onEachDatabase(t, test)
	t.Run("release 1's books", func(t *testing.T) { test(t, withReleaseOne(t)) })
}
