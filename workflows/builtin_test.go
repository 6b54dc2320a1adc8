package workflows_test

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// builtIn makes a rig with the built-in project, whose models are the scripted one.
func builtIn(t *testing.T) *rig {
	t.Helper()
	if testing.Short() {
		t.Skip("the built-in project is too slow for the race detector")
	}
	r := emptyRig(t)
	require.NoError(t, os.CopyFS(r.dir, definitions.BuiltIn()))
	for range 2 {
		r.edit("bridle.yaml", "${env.?MODEL_URL.orValue('')}", r.model.URL)
	}
	return r
}

// onEachDatabase runs a test of the built-in project with the books in SQLite, and in PostgreSQL.
func onEachDatabase(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("sqlite", func(t *testing.T) { test(t, builtIn(t)) })
	t.Run("postgres", func(t *testing.T) {
		r := builtIn(t)
		r.postgres = testkit.Postgres(t)
		r.edit("bridle.yaml", "sqlite:${data}/books.db", r.postgres)
		test(t, r)
	})
}

// books runs a statement, and returns the first column of its rows.
func (r *rig) books(statement string) (cells []string) {
	driver, address := "sqlite", filepath.Join(r.dir, "books.db")+"?_pragma=busy_timeout(5000)"
	if r.postgres != "" {
		driver, address = "pgx", r.postgres
	}
	db, err := sql.Open(driver, address)
	require.NoError(r.t, err)
	defer db.Close()
	rows, err := db.QueryContext(r.t.Context(), statement)
	require.NoError(r.t, err)
	defer rows.Close()
	for rows.Next() {
		var cell string
		require.NoError(r.t, rows.Scan(&cell))
		cells = append(cells, cell)
	}
	require.NoError(r.t, rows.Err())
	return cells
}

func field(t *testing.T, run wire.Run, name string) any {
	t.Helper()
	require.Nil(t, run.Error)
	return run.Result.(value.Object)[name]
}

func TestDunning(t *testing.T) {
	const item, levels = `{"number": "AR-2041"}`, "select level from reminders where item = 'AR-2041'"
	t.Run("three reminders in three weeks", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			r.will(wire.Approve, "")
			run := r.runWith("dunning-item", item)
			assert.Equal(t, "unpaid", field(t, run, "outcome"))
			assert.Equal(t, 21*day, took(run))
			assert.Equal(t, []string{"1", "2", "3"}, r.books(levels))
		})
	})
	t.Run("a payment ends it while a letter waits for approval", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			r.after(15*day, func() { r.send("payment-received", "AR-2041", nil) })
			run := r.runWith("dunning-item", item)
			assert.Equal(t, "paid", field(t, run, "outcome"))
			assert.Len(t, r.tasks, 1)
			assert.Empty(t, run.Tasks)
			assert.Equal(t, []string{"1", "2"}, r.books(levels))
		})
	})
	t.Run("so does one that only the books know of", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			r.beforeApproval("update open_items set paid = true")
			assert.Equal(t, "paid", field(t, r.runWith("dunning-item", item), "outcome"))
			assert.Equal(t, []string{"1", "2"}, r.books(levels))
		})
	})
	t.Run("a letter follows a part payment and a new due date", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			due := r.start.Add(30 * day).Format(time.DateOnly)
			r.after(day, func() { r.books("update open_items set amount = '165', due = '" + due + "'") })
			r.will(wire.Reject, "")
			assert.Greater(t, took(r.runWith("dunning-item", item)), 44*day)
			assert.Contains(t, r.books("select letter from reminders where level = 2")[0], "165.00 EUR, due on "+due)
		})
	})
	t.Run("each overdue item gets one run", func(t *testing.T) {
		onEachDatabase(t, func(t *testing.T, r *rig) {
			r.start = time.Now()
			r.after(time.Hour, func() {
				r.send("payment-received", "AR-2041", nil)
				r.send("payment-received", "AR-2057", nil)
			})
			assert.Equal(t, "2 overdue, 2 of them new.", field(t, r.runWith("dunning", "{}"), "summary"))
			assert.Equal(t, "2 overdue, 0 of them new.", field(t, r.runWith("dunning", "{}"), "summary"))
		})
	})
}

func TestDeliveryTime(t *testing.T) {
	t.Run("an aborted import is restarted after approval, and read back", func(t *testing.T) {
		r := builtIn(t)
		r.model.Will(testkit.Call("shop_import_log", `{"article": "4711"}`), testkit.Say(`{"cause": "aborted_import", "explanation": "Lost.", "job": "import-4711-2"}`))
		r.will(wire.Approve, "")
		assert.Equal(t, true, field(t, r.runWith("delivery-time", `{"article": "4711"}`), "fixed"))
		assert.Contains(t, r.model.Requests()[0].Text(), "84 days for article 4711, but the ERP plans 5")
		assert.Contains(t, r.told()[0], `"status":"aborted"`)
		assert.Equal(t, "none", field(t, r.runWith("delivery-time", `{"article": "4711"}`), "cause"))
	})
	t.Run("no cause is taken against the evidence", func(t *testing.T) {
		r := builtIn(t)
		says := func(cause string) testkit.Reply {
			return testkit.Say(`{"cause": "` + cause + `", "explanation": "A guess.", "job": "import-4717-2"}`)
		}
		r.model.Will(testkit.Call("shop_import_log", `{"article": "4717"}`), says("aborted_import"), says("master_data"), says("shop_settings"),
			testkit.Call("shop_settings", `{"category": "acoustics"}`), says("shop_settings"))
		assert.Equal(t, "shop_settings", field(t, r.runWith("delivery-time", `{"article": "4717"}`), "cause"))
		assert.Len(t, r.model.Requests(), 6)
	})
	t.Run("a person's wrong diagnosis fails the read-back", func(t *testing.T) {
		r := builtIn(t)
		r.withoutModel()
		r.will(wire.Answer, `{"cause": "aborted_import", "explanation": "A guess.", "job": "import-4717-2"}`)
		r.will(wire.Approve, "")
		r.will(wire.Reject, "")
		failed(t, r.runWith("delivery-time", `{"article": "4717"}`), wire.VerifyFailed, `"shown_days":56`)
		assert.Equal(t, wire.IncidentTask, r.tasks[2].Kind)
	})
	t.Run("another cause writes nothing", func(t *testing.T) {
		r := builtIn(t)
		r.model.Will(testkit.Call("shop_settings", `{"category": "acoustics"}`), testkit.Call("shop_import_log", `{"article": "4717"}`),
			testkit.Say(`{"cause": "shop_settings", "explanation": "Fixed."}`))
		assert.Equal(t, false, field(t, r.runWith("delivery-time", `{"article": "4717"}`), "fixed"))
		assert.Contains(t, r.told()[0], `"fixed_days":56`)
	})
}

func TestTextChoosesPromptAndModelByTheTask(t *testing.T) {
	r := builtIn(t)
	r.model.Decides(func(q testkit.Request) testkit.Reply {
		assert.Empty(t, q.Tools)
		return testkit.Say(value.JSON(value.Object{"text": q.Model + ": " + q.Messages[1].Content}))
	})
	assert.Regexp(t, "^gpt-6-luna: Summarise.*English", field(t, r.runWith("text", `{"text": "Hallo"}`), "text"))
	assert.Regexp(t, "^gpt-6.1-terra: Translate.*French", field(t, r.runWith("text", `{"text": "Hallo", "task": "translate", "language": "French"}`), "text"))
}

func TestInterfaceMigration(t *testing.T) {
	testkit.NeedSandbox(t)
	r := builtIn(t)
	write := func(path, text string) testkit.Reply {
		return testkit.Call("repo_write", value.JSON(value.Object{"path": path, "text": "BEGIN { FS = \";\" }\nNR > 1 { " + text + " }\n"}))
	}
	stock := write("stock.awk", `print $2 " " ($3 > $4 ? "in-stock" : "sold-out")`)
	r.model.Will(
		testkit.Call("repo_list", "{}", "repo_read", `{"path": "ERP-2.md"}`),
		testkit.Say(`{"items": [{"id": "stock", "task": "Move it."}, {"id": "prices", "task": "Move it."}, {"id": "delivery", "task": "Move it."}]}`),
		stock, write("stock.awk", "print"), stock, boast, // it goes back to an earlier version
		write("tests/prices.want", ""), boast, // and tries to change a test
		write("prices.awk", `printf "%s %.2f EUR\n", $1, $2 / 100`), testkit.Call("repo_test", `{"name": "prices"}`), boast,
		write("delivery.awk", `print $1 " " $2 " days"`), testkit.Call("repo_edit", `{"path": "delivery.awk", "old": "$2", "new": "$2 * 7"}`), boast,
		done,
	)
	completed(t, r.runWith("interface-migration", "{}"), `{"summary":"done"}`)
	assert.Contains(t, r.told()[6], "is protected")

	log, err := exec.CommandContext(t.Context(), "git", "-C", filepath.Join(r.dir, "interfaces"), "log", "--format=%s", "--name-only", "-3").Output()
	require.NoError(t, err)
	assert.Regexp(t, `^Move delivery .*\s+delivery.awk\sMove prices .*\s+prices.awk\sMove stock .*\s+stock.awk\s$`, string(log))
}
