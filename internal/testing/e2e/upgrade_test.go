package e2e_test

import (
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/service/scaffold"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const releaseOneProject = "testdata/release-1/backoffice.zip"

type upgradeResult struct {
	Applied bool
	Changes []scaffold.Change
	Faults  definitions.Diagnostics
}

// upgrade returns the action for each file too.
func (s *site) upgrade(args ...string) (upgradeResult, map[string]scaffold.Action) {
	s.tb.Helper()
	e := s.execute("starter", append([]string{"upgrade", "--json"}, args...)...)
	results := lines[upgradeResult](s.tb, e.out)
	require.Len(s.tb, results, 1, e.progress)
	assert.Equal(s.tb, min(len(results[0].Faults), 1), e.code)
	actions := map[string]scaffold.Action{}
	for _, change := range results[0].Changes {
		actions[change.File] = change.Action
	}
	return results[0], actions
}

// releaseOneRows has every row of the books, in the columns that release 1 knows.
func (s *site) releaseOneRows() (rows []string) {
	for table, columns := range map[string]string{
		"suppliers": "id, name, vat_id, ibans, expense_account", "orders": "number, supplier, currency",
		"order_lines": "order_number, line, article, description, quantity, unit, price, per, two_way, deleted",
		"receipts":    "number, order_number, line, quantity, day, movement", "correspondence": "supplier, day, order_number, note",
		"invoices": "id, status, run, supplier, number, number_key, credit, issue_date, currency, total, order_number, revision, unmatched, " +
			"named_order, stated, file, posted_on, account, cost_centre, goods_returned, note, export",
		"invoice_lines": "invoice, order_number, line, quantity, amount, received",
		"open_items":    "number, customer, amount, due, paid", "reminders": "id, item, level, customer, letter, written",
	} {
		found := s.inBooks("select json_array(" + columns + ") from " + table)
		require.NotEmpty(s.tb, found, table)
		rows = append(rows, found...)
	}
	slices.Sort(rows)
	return rows
}

func TestReleaseOnesRunsFinishInTheMigratedBooks(t *testing.T) {
	for name, bringUpToDate := range map[string]func(*site){
		"after an upgrade": func(s *site) {
			_, actions := s.upgrade()
			assert.Equal(s.tb, scaffold.Remove, actions["data/books.sql"])
			assert.NotContains(s.tb, slices.Collect(maps.Values(actions)), scaffold.Merge)
		},
		"after an upgrade that carries an edit of bridle.yaml over": func(s *site) {
			s.edit("bridle.yaml", "adviser: 1001", "adviser: 1002")
			_, actions := s.upgrade()
			assert.Equal(s.tb, scaffold.Combine, actions["bridle.yaml"])
			settings, err := os.ReadFile(s.path("bridle.yaml"))
			require.NoError(s.tb, err)
			assert.Regexp(s.tb, `(?s)adviser: 1002.*books.set_accounts`, string(settings))
			assert.Equal(s.tb, scaffold.Replace, actions["tools/payables.yaml"])
		},
		"under the built-in project": func(s *site) { require.NoError(s.tb, os.Remove(s.path("bridle.yaml"))) },
	} {
		t.Run(name, func(t *testing.T) {
			s := frozenSite(t, releaseOneProject)
			rows := s.releaseOneRows()
			bringUpToDate(s)
			s.succeeds("call", "books.order", "--input", `{"number": "PO-0"}`)
			assert.Subset(t, s.inBooks("select owner || ' ' || number from bridle_migrations"), []string{"payables 1", "payables 8"})
			assert.Equal(t, rows, s.releaseOneRows())
			finishBackOffice(s)
		})
	}
}

func TestAProjectOfReleaseOneWorksWithoutAnUpgrade(t *testing.T) {
	s := frozenSite(t, releaseOneProject)
	s.edit("bridle.yaml", "adviser: 1001", "adviser: to be asked")
	s.succeeds("check")
	s.edit("bridle.yaml", "adviser: to be asked", "adviser: 1001")
	s.succeeds("test", "invoice-check", "invoice-entry", "invoice-export", "books-import", "dunning")
	assert.Equal(t, "posted", field(s.checkInvoice("new", "samples/3-within-tolerance.xml"), "outcome"))
	assert.Empty(t, s.inBooks("select name from sqlite_schema where name = 'bridle_migrations'"))
}

func TestAnUpgradeBesideARunningWorker(t *testing.T) {
	s := frozenSite(t, releaseOneProject)
	s.startWorker()
	tried, planned := s.upgrade("--dry-run")
	assert.False(t, tried.Applied)
	assert.NoFileExists(t, s.path(scaffold.RecordFile))

	done, actions := s.upgrade()
	assert.True(t, done.Applied)
	assert.Equal(t, planned, actions)
	assert.Equal(t, "posted", field(s.checkInvoice("new", "samples/3-within-tolerance.xml"), "outcome"))
	assert.Equal(t, []string{"new"}, s.inBooks("select run from invoices where posted_at is not null"))

	_, again := s.upgrade()
	assert.Empty(t, again)
}

func TestEditsOfTheSameLinesAreLeftToTheUser(t *testing.T) {
	s := frozenSite(t, releaseOneProject)
	s.edit("bridle.yaml", `AE: "94"`, `AE: "91"`)
	refused, actions := s.upgrade()
	assert.Equal(t, scaffold.Merge, actions["bridle.yaml"])
	assert.False(t, refused.Applied, "the new workflows need its new keys")
}

func TestAnUpgradeThatWouldBreakTheProjectSaysWhy(t *testing.T) {
	s := frozenSite(t, releaseOneProject)
	testkit.Write(t, s.dir, `-- tools/mine.yaml --
tools:
  books.newest: {effect: read, connection: books, returns: {$ref: Entry}, sql: {rows: one, query: select max(id) as id from invoices}}`)
	refused, _ := s.upgrade()
	assert.False(t, refused.Applied)
	assert.ErrorContains(t, refused.Faults, `unknown schema "Entry"`)
	s.succeeds("check")

	s.edit("tools/mine.yaml", "{$ref: Entry}", "object")
	done, actions := s.upgrade("--keep", "workflows/interface-migration.yaml")
	assert.True(t, done.Applied)
	assert.NotEqual(t, scaffold.Replace, actions["workflows/interface-migration.yaml"])
	s.succeeds("test", "invoice-check")
}

func TestTheBooksOnPostgreSQL(t *testing.T) {
	s := builtInSite(t)
	s.env = []string{"BOOKS_URL=" + testkit.Postgres(t)}
	s.edit("bridle.yaml", "sqlite:${data}/books.db", "${env.BOOKS_URL}")
	s.succeeds("test", "--faults", "invoice-check", "invoice-entry", "invoice-export", "books-import", "dunning", "dunning-item")

	// The cases have posted this invoice too, but in databases of their own.
	assert.Equal(t, "posted", field(s.checkInvoice("first", "samples/1-clean.xml"), "outcome"))
	assert.Equal(t, "refused", field(s.checkInvoice("again", "samples/1-clean.xml"), "outcome"))
	s.orders(1)
	for number := range 8 {
		s.bill(number, 0, 300+number)
	}
	out := s.succeeds("run", "invoice-check", "inbox", "--parallel", "8", "--json")
	assert.Equal(t, 3, posted(t, out), "the 1,000 that have come are enough for three")
	assert.NoFileExists(t, s.path(".bridle/books.db"))
}
