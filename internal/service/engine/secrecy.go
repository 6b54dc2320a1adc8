package engine

import (
	"context"
	"fmt"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// keepSecrecy takes from a project who may see what, before any run of it can start. The store
// remembers it, so that to delete or rename a workflow does not lay its runs open.
func (r *Records) keepSecrecy(ctx context.Context, project *plan.Project) error {
	known, err := r.store.Secrecies(ctx)
	if err != nil {
		return fmt.Errorf("read who may see what: %w", err)
	}
	changed := map[string]plan.Secrecy{}
	for name := range project.Workflows {
		if now := project.Secrecy(name, known[name]); !value.Equal(now, known[name]) {
			changed[name], known[name] = now, now
		}
	}
	if len(changed) > 0 {
		if err := r.store.KeepSecrecies(ctx, changed); err != nil {
			return fmt.Errorf("store who may see what: %w", err)
		}
	}
	r.secrecy.Store(&known)
	return nil
}
