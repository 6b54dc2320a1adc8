package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// registerAttributes has the namespace know the search attributes, and reports whether it does.
func (r *Runner) registerAttributes(ctx context.Context) bool {
	var terms []string
	for _, name := range value.Keys(wire.SearchAttributes()) {
		terms = append(terms, name+" = 'x'")
	}
	probe := func() error {
		_, err := r.temporal.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{Query: strings.Join(terms, " AND ")})
		return err
	}
	if probe() == nil {
		return true
	}
	_, err := r.temporal.OperatorService().AddSearchAttributes(ctx, &operatorservice.AddSearchAttributesRequest{Namespace: r.namespace, SearchAttributes: wire.SearchAttributes()})
	if _, raced := errors.AsType[*serviceerror.Unavailable](err); err == nil || raced {
		// The server's caches take some seconds to hear of it.
		for range 150 {
			err = probe()
			if err == nil || ctx.Err() != nil {
				break
			}
			time.Sleep(200 * time.Millisecond)
		}
	}
	if err != nil {
		r.log.WarnContext(ctx, "runs get no search attributes; add them to the namespace as keywords", "names", value.Keys(wire.SearchAttributes()), "error", err)
	}
	return err == nil
}
