package activities

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const notesProject = `
connections: {db: {sql: {url: "${env.DATABASE}"}}}
tools:
  create: &write {effect: write, idempotent: true, connection: db, sql: {query: "create table notes (id integer primary key check (id > 0), note text, amount DECIMAL, day date, open boolean)"}}
  drop: {<<: *write, sql: {query: drop table notes}}
  misspelt: {<<: *write, sql: {query: update notes set nothing_here = 1}}
  negative: {<<: *write, sql: {query: insert into notes (id) values (-1)}}
  hasty: {<<: *write, sql: {query: [insert into notes (id) values (7), commit, insert into notes (id) values (-1)]}}
  add:
    <<: *write
    input: {id: integer, note: {type: string, optional: true}, amount: {type: number, default: 0}}
    sql:
      query:
        - insert into notes values (:id + 100, 'first', '0', null, false)
        - insert into notes values (:id, :note, :amount, '2026-12-25', true)
  get:
    effect: read
    connection: db
    input: {note: string}
    returns: {type: object, properties: {amount: number, open: boolean}}
    sql: {rows: one, query: "select id, amount, day, open, ':note' as plain from notes where note = :note"}
  ids: {effect: read, connection: db, sql: {query: select id from notes order by id}}
  covers: {effect: read, connection: db, input: {amount: number}, sql: {query: "select id from notes where amount >= :amount and :amount < 1000.0"}}
  twice: {effect: read, connection: db, sql: {query: "select 1 as id, 2 as id"}}
  sneak: {effect: read, connection: db, sql: {query: delete from notes}}`

func testDatabase(t *testing.T, d desk) {
	d.gives("create", "{}")
	defer d.gives("drop", "{}")

	d.gives("add", `{"id": 1, "amount": 12345678901234567.10, "note": `+value.JSON(hostile)+`}`)
	assert.Equal(t, `{"amount":12345678901234567.10,"day":"2026-12-25","id":1,"open":true,"plain":":note"}`, d.gives("get", with("note", hostile)))
	d.refuses("get", with("note", "' or ''='"), wire.NotFound, "found no row")
	d.refuses("add", `{"id": 101}`, wire.Conflict, "add")
	assert.Equal(t, `[{"id":1}]`, d.gives("covers", `{"amount": 9.5}`))
	d.refuses("twice", "{}", wire.Invalid, `two columns are named "id"`)
	d.refuses("sneak", "{}", wire.Forbidden, "only")
	d.refuses("misspelt", "{}", wire.Forbidden, "nothing")
	d.refuses("negative", "{}", wire.Rejected, "constraint")
	assert.Equal(t, `[{"id":1},{"id":101}]`, d.gives("ids", "{}"), "the failed write left nothing, and the read changed nothing")

	d.leavesOpen("hasty", "{}", wire.Rejected, "constraint")
	assert.Equal(t, `[{"id":1},{"id":7},{"id":101}]`, d.gives("ids", "{}"))
}

func TestSQLite(t *testing.T) {
	t.Setenv("DATABASE", "sqlite:notes.db")
	testDatabase(t, newDesk(t, strings.Replace(notesProject, "DECIMAL", "text", 1), func(dir string) { testkit.Write(t, dir, "-- notes.db --\n") }))
}

func TestPostgreSQL(t *testing.T) {
	t.Setenv("DATABASE", testkit.Postgres(t))
	testDatabase(t, newDesk(t, notesProject))
}

func TestAPostgreSQLThatIsDownIsUnavailable(t *testing.T) {
	erp := testkit.NewERP(t)
	erp.Down(t)
	t.Setenv("DATABASE", strings.Replace(erp.URL, "http://", "postgres://ap:s3cret@", 1))
	failure := newDesk(t, notesProject).fails("add", `{"id": 1}`, wire.Unavailable, "refused")
	assert.False(t, failure.Unsure)
	assert.NotContains(t, failure.Message, "s3cret")
}
