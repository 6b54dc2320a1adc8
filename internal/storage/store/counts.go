package store

import "context"

// Counts counts what the store holds.
type Counts struct {
	Runs []RunCount
	// Tasks are the open ones.
	Tasks []TaskCount
	// Unsettled counts the writes whose outcome is still unknown after their time to land.
	Unsettled int
}

// RunCount is for one workflow and status.
type RunCount struct {
	Workflow, Status string
	N                int
}

// TaskCount is for one kind.
type TaskCount struct {
	Kind string
	N    int
}

// Counts counts.
func (s *Store) Counts(ctx context.Context) (c Counts, err error) {
	err = s.read(ctx, func(t *tx) {
		c.Runs = each(t, func(r *RunCount) []any { return []any{&r.Workflow, &r.Status, &r.N} }, `select workflow, status, count(*) from `+runsAsShown+` group by workflow, status`)
		c.Tasks = each(t, func(k *TaskCount) []any { return []any{&k.Kind, &k.N} }, `select kind, count(*) from tasks where state = 'open' group by kind`)
		each(t, func(*struct{}) []any { return []any{&c.Unsettled} }, `select count(*) from ledger where state = 'claimed' and settled_at < `+now)
	})
	return c, err
}
