package engine

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// notePolicy puts a change of the policy in the audit trail. Bridle cannot know who has edited the file.
func (r *Records) notePolicy(ctx context.Context, project *plan.Project) error {
	policy := []value.Object{}
	for _, rule := range project.Policy {
		var written value.Object
		if err := value.Convert(rule, &written); err != nil {
			return err
		}
		for _, derived := range []string{"place", "counts_writes", "reads_clock"} {
			delete(written, derived)
		}
		// A limit that a rule takes from vars is part of it.
		reads := append(expr.TemplateReads(written), rule.When.Reads()...)
		policy = append(policy, value.Merge(written, expr.Prune(value.Object{"vars": project.Vars}, reads)))
	}
	return r.store.NotePolicy(ctx, policy, func(before []value.Object) wire.Entry {
		removed, added := lacking(before, policy), lacking(policy, before)
		entry := wire.Entry{ID: rand.Text(), At: time.Now().UTC(), Kind: wire.EntryPolicy, Args: value.Object{"removed": removed, "added": added}}
		return entry.Saying(message.New("policy_changed", "the policy has changed; rules removed: {removed}, added: {added}", len(removed), len(added)))
	})
}

// lacking returns the rules that are not among the others.
func lacking(rules, others []value.Object) []any {
	lacked := []any{}
	for _, rule := range rules {
		if !slices.ContainsFunc(others, func(other value.Object) bool { return value.Equal(rule, other) }) {
			lacked = append(lacked, rule)
		}
	}
	return lacked
}
