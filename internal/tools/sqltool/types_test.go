package sqltool_test

import (
	"database/sql"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/golden"
	"github.com/bridle/bridle/internal/testing/testkit"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/sqltool"
)

// A cell is a query whose column v should give a value. The argument a and the schema of v may be left out.
type cell struct{ query, a, schema, want string }

func (c cell) rows(t *testing.T, db *sqltool.Connection) []any {
	t.Helper()
	request := wire.Request{
		Tool:     &plan.Tool{Name: "t", Effect: plan.Write, SQL: &plan.SQLCall{Query: []string{c.query}}},
		Calendar: expr.Calendar{Timezone: "Europe/Berlin"},
	}
	if c.a != "" {
		request.Args = value.Object{"a": golden.Parse[any](t, c.a)}
	}
	if c.schema != "" {
		request.Tool.Returns = golden.Parse[schema.Schema](t, `{"items": {"properties": {"v": `+c.schema+`}}}`)
	}
	rows, failure := db.Call(t.Context(), request, "")
	require.Nil(t, failure, c.query)
	return rows.([]any)
}

func checkCells(t *testing.T, db *sqltool.Connection, cells []cell) {
	t.Helper()
	for _, c := range cells {
		assert.Equal(t, c.want, value.JSON(c.rows(t, db)[0].(value.Object)["v"]), c.query)
	}
}

const noMigrations = "-- migrations/.keep --\n"

func postgres(t *testing.T) server {
	t.Helper()
	return server{t, plan.Postgres, testkit.Postgres(t), tools.Folders{}}
}

func TestPostgreSQLsTypes(t *testing.T) {
	const awkward = `["a,b","\"","\\","{x}","","NULL",null," ä "]`
	checkCells(t, postgres(t).worker(`-- migrations/001_types.sql --
create type state as enum ('open', 'paid');
create domain cents as bigint;
`), []cell{
		{query: "select 'b' = any(:a) as v", a: `["a", "b"]`, want: `true`},
		{query: "select 2 = any(:a) as v", a: `[]`, want: `false`},
		{query: "select :a::text[] as v", a: awkward, want: awkward},
		{query: "select :a::int[] as v", a: `[[1, 2.00], [null, 4]]`, want: `[[1,2],[null,4]]`},
		{query: "select :a::numeric[] as v", a: `[12345678901234567.10, "NaN"]`, want: `[12345678901234567.10,"NaN"]`},
		{query: "select :a::bool[] as v", a: `[true, false]`, want: `[true,false]`},
		{query: "select :a::real[] as v", a: `[0.1, 1e20]`, want: `[0.1,100000000000000000000]`},
		{query: "select :a::jsonb[] as v", a: `[{"a": 1.10}, [1], "x"]`, want: `[{"a":1.10},[1],"x"]`},
		{query: "select :a::state[] as v", a: `["paid"]`, want: `["paid"]`},
		{query: "select :a::cents[] as v", a: `[2299.00]`, want: `[2299]`},
		{query: "select :a::date[] as v", a: `["2026-12-31"]`, want: `["2026-12-31"]`},
		{query: "select :a::timestamp[] as v", a: `["2026-12-31 23:30"]`, want: `["2026-12-31T23:30:00"]`},
		{query: "select :a::timestamptz[] as v", a: `["2026-12-31 23:30"]`, want: `["2026-12-31T22:30:00Z"]`},
		{query: "select :a::bytea[] as v", a: `["\\x4142"]`, want: `["\\x4142"]`},
		{query: "select '{}'::int[] as v", want: `[]`},
		{query: "select '[0:1]={1,2}'::int[] as v", want: `[1,2]`},
		{query: "select array[1, 2] as v", schema: `{"type": "array", "items": {"type": "string"}}`, want: `["1","2"]`},
		{query: "select array[1, 2] as v", schema: `{"type": "string"}`, want: `"{1,2}"`},
		{query: "select :a::text[] as v", a: `"{a,b}"`, want: `["a","b"]`},
		{query: "select :a::jsonb as v", a: `["a", 1]`, want: `["a",1]`},
		{query: "select :a::text as v", a: `["a"]`, want: `"[\"a\"]"`},

		{query: "select :a::bigint as v", a: `2299.00`, want: `2299`},
		{query: "select timestamp '2026-12-31 23:30:00.25' as v", want: `"2026-12-31T23:30:00.25"`},
		{query: "select :a::timestamptz as v", a: `"2026-07-01"`, want: `"2026-06-30T22:00:00Z"`},
		{query: "select :a::timestamptz as v", a: `"2026-07-01T08:00:00+09:00"`, want: `"2026-06-30T23:00:00Z"`},
		{query: "select :a::timestamptz as v", a: `"infinity"`, want: `"infinity"`},
		{query: "select time '08:00' as v", want: `"08:00:00"`},
		{query: "select interval '36 hours' as v", want: `"36:00:00"`},
		{query: "select '-Infinity'::float8 as v", want: `"-Infinity"`},
		{query: "select 'paid'::state as v", want: `"paid"`},
		{query: "select 5::cents as v", want: `5`},
		{query: "select '<a/>'::xml as v", want: `"<a/>"`},
		{query: "select 'AB'::bytea as v", want: `"\\x4142"`},
		{query: "select 'AB'::bytea as v", schema: `{"type": "string"}`, want: `"AB"`},
		{query: "select :a::bytea as v", a: `"\\xff00"`, schema: `{"type": "string"}`, want: `"\\xff00"`},
	})
}

func TestADatabaseInLatin1GivesUTF8(t *testing.T) {
	s := postgres(t)
	address, err := url.Parse(s.url)
	require.NoError(t, err)
	admin, err := sql.Open("pgx", s.url)
	require.NoError(t, err)
	defer admin.Close()
	address.Path += "_latin1"
	_, err = admin.ExecContext(t.Context(), "create database "+address.Path[1:]+" encoding 'LATIN1' locale 'C' template template0")
	require.NoError(t, err)
	defer func() {
		_, err := admin.ExecContext(t.Context(), "drop database "+address.Path[1:]+" with (force)")
		assert.NoError(t, err)
	}()
	s.url = address.String()
	checkCells(t, s.worker(noMigrations), []cell{{query: "select chr(228) || length(:a) as v", a: `"ö"`, want: `"ä1"`}})
}

func TestSQLitesTypes(t *testing.T) {
	s := server{t, plan.SQLite, "sqlite:notes.db", tools.Folders{Project: t.TempDir()}}
	db := s.worker(`-- migrations/001_types.sql --
create table times (id integer primary key, v datetime, day date, "odd ""name" timestamp);
insert into times values (1, '2026-03-01 00:30:00', '2026-03-01 00:30', null), (2, '2026-03-01T00:30:00.500+01:00', null, 1772325000);
`)
	checkCells(t, db, []cell{
		{query: "select v from times where v = :a", a: `"2026-03-01 00:30:00"`, want: `"2026-03-01 00:30:00"`},
		{query: "select * from times order by id desc; -- the newest", want: `"2026-03-01T00:30:00.500+01:00"`},
		{query: "with t as (select day from times) select day as v from t -- a comment", want: `"2026-03-01 00:30"`},
		{query: "select 1; select v from times where ';' = ';'", want: `"2026-03-01 00:30:00"`},
		{query: "update times set day = :a where id = 1 returning day as v", a: `"2026-03-02 01:00"`, want: `"2026-03-02 01:00"`},
		{query: "select cast('AB' as blob) as v", want: `"\\x4142"`},
		{query: "select x'' as v", want: `"\\x"`},
		{query: "select cast('AB' as blob) as v", schema: `{"type": "string"}`, want: `"AB"`},
		{query: "select cast('[1]' as blob) as v", schema: `{"type": "array"}`, want: `[1]`},
		{query: "select cast(x'4dfc' as text) as v", want: `"\\x4dfc"`},
		{query: "select 9e999 as v", want: `"Infinity"`},
		{query: "select count(*) as v from json_each(:a)", a: `["a", "b"]`, want: `2`},
	})

	added := cell{query: `insert into times (v) values ('2026-01-01 08:00') returning max(1, 2) as two, *, (select v from times where id = 1) first;`}.rows(t, db)
	assert.Equal(t, `[{"day":null,"first":"2026-03-01 00:30:00","id":3,"odd \"name":null,"two":2,"v":"2026-01-01 08:00"}]`, value.JSON(added))
	checkCells(t, db, []cell{{query: "select count(*) as v from times", want: `3`}})
}

func TestAConnectionThatTheServerHasEndedIsReplaced(t *testing.T) {
	s := postgres(t)
	db := s.worker(noMigrations)
	pid := cell{query: "select pg_backend_pid() as v"}.rows(t, db)[0].(value.Object)["v"]
	cell{query: "select pg_terminate_backend(:a, 5000)", a: value.JSON(pid)}.rows(t, s.worker(noMigrations))
	if _, failure := s.try(db, "select 1"); failure != nil {
		assert.Equal(t, wire.Unavailable, failure.Kind)
		assert.False(t, failure.Unsure)
	}
	checkCells(t, db, []cell{{query: "select 1 as v", want: `1`}})
}
