package store

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Secrecies returns what KeepSecrecies was last told of each workflow.
func (s *Store) Secrecies(ctx context.Context) (map[string]plan.Secrecy, error) {
	type row struct {
		workflow string
		secrecy  plan.Secrecy
	}
	all := map[string]plan.Secrecy{}
	return all, s.read(ctx, func(t *tx) {
		for _, r := range each(t, func(r *row) []any { return []any{&r.workflow, doc{&r.secrecy}} }, `select workflow, doc from secrecy`) {
			all[r.workflow] = r.secrecy
		}
	})
}

// KeepSecrecies replaces the secrecy of these workflows, and leaves that of the others.
func (s *Store) KeepSecrecies(ctx context.Context, changed map[string]plan.Secrecy) error {
	return s.write(ctx, func(t *tx) {
		for workflow, secrecy := range changed {
			t.exec(`insert into secrecy (workflow, doc) values ($1, $2) on conflict (workflow) do update set doc = $2`, workflow, value.JSON(secrecy))
		}
	})
}

// lineOf is a query for a run and those that detached it. The run's id is an expression.
func lineOf(id string) string {
	return `with recursive line (id, workflow, parent) as (
		select id, workflow, parent from runs as own where own.id = ` + id + `
		union select above.id, above.workflow, above.parent from runs as above join line on above.id = line.parent) `
}

// hiding leaves out the rows of the workflows' runs, and of all that those have detached. The column has a row's run.
func (q *query) hiding(column string, workflows []string) {
	if len(workflows) > 0 {
		q.and(`not exists (select 1 from runs as it where it.id = `+column+` and (instr(?, ',' || it.workflow || ',') > 0
			or it.parent <> '' and exists (`+lineOf("it.parent")+`select 1 from line where instr(?, ',' || line.workflow || ',') > 0)))`, listed(workflows...))
	}
}

// Lineage returns the workflow of a run and of each that detached it, by the runs' ids.
func (s *Store) Lineage(ctx context.Context, id string) (map[string]string, error) {
	workflows := map[string]string{}
	return workflows, s.read(ctx, func(t *tx) {
		for _, row := range each(t, func(r *[2]string) []any { return []any{&r[0], &r[1]} }, lineOf("$1")+`select id, workflow from line`, id) {
			workflows[row[0]] = row[1]
		}
	})
}

// WholeRun returns a run with its timeline, and its tasks in every state.
func (s *Store) WholeRun(ctx context.Context, id string) (run wire.Run, err error) {
	err = s.read(ctx, func(t *tx) {
		each(t, func(*struct{}) []any { return []any{doc{&run}} }, `select doc from runs where id = $1`, id)
		run.Tasks, run.Timeline = each(t, taskColumns, selectTasks+`where run = $1 order by seq`, id), t.timeline(id)
	})
	return run, err
}

// mention also fits the JSON in a shortened entry, whose quotes are escaped.
var mention = regexp.MustCompile(`"(?:sha256|transcript)\\?":\\?"([0-9a-f]{64})`)

// document returns the JSON of something that belongs to a run, and notes the files and transcripts that it names.
func (t *tx) document(run string, v any) string {
	text := value.JSON(v)
	for _, hash := range Mentioned(text) {
		t.exec(`insert into mentions (hash, run) values ($1, $2) on conflict do nothing`, hash, run)
	}
	return text
}

// Mentioned lists the hashes of the files and transcripts that a text of JSON names, each once.
func Mentioned(text string) (hashes []string) {
	if !strings.Contains(text, `"sha256`) && !strings.Contains(text, `"transcript`) {
		return nil
	}
	for _, found := range mention.FindAllStringSubmatch(text, -1) {
		hashes = append(hashes, found[1])
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// Naming returns up to limit runs that name a file or a transcript, but for those of the hidden workflows.
func (s *Store) Naming(ctx context.Context, hash string, hidden []string, limit int) (runs []string, err error) {
	q := query{where: ` hash = $1`, args: []any{hash}}
	q.hiding("mentions.run", hidden)
	err = s.read(ctx, func(t *tx) {
		runs = each(t, column[string], `select run from mentions where`+q.where+page(0, limit), q.args...)
	})
	return runs, err
}

// PutUpload is PutFile for what a person has sent.
func (s *Store) PutUpload(ctx context.Context, by wire.PersonID, data []byte) (hash string, err error) {
	err = s.write(ctx, func(t *tx) {
		hash = t.putFile(data)
		t.exec(`insert into uploads (hash, person) values ($1, $2) on conflict do nothing`, hash, string(by))
	})
	return hash, err
}

// HasUploaded reports whether the person has ever sent the file.
func (s *Store) HasUploaded(ctx context.Context, by wire.PersonID, hash string) (has bool, err error) {
	err = s.read(ctx, func(t *tx) {
		has = t.finds(`select 1 from uploads where hash = $1 and person = $2`, hash, string(by))
	})
	return has, err
}
