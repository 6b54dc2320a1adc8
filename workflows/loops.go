package workflows

import (
	"cmp"
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	maxItems = 1_000_000
	// maxChildren is how many batches one execution starts for one loop.
	maxChildren = 100
)

// fanOut does n jobs, width at a time, and gives their values in order. The first
// to fail or finish cancels the others, and is the outcome once they have wound down.
func (f frame) fanOut(n, width int, job func(f frame, i int) outcome) ([]any, outcome) {
	ctx, cancel := workflow.WithCancel(f.ctx)
	defer cancel()
	values, next, lanes := make([]any, n), 0, min(n, width)
	var first outcome
	ended := func() {}
	for range lanes {
		f.busy++
		workflow.Go(ctx, func(ctx workflow.Context) {
			f.busy--
			for next < n && !first.stops() {
				i := next
				next++
				out := job(f.in(ctx), i)
				values[i] = out.Value
				if out.stops() && !first.stops() {
					first, ended = out, f.beginEnding()
					cancel()
				}
			}
			lanes--
		})
	}
	f.uncancellable().await(wait{until: func() bool { return lanes == 0 }})
	ended()
	return values, first
}

func (f frame) index(i int) frame {
	f.path = plan.Index(f.path, i)
	return f
}

func (f frame) repeat(loop *plan.Repeat) outcome {
	var out outcome
	for round := 1; round <= loop.Max; round++ {
		f := f.index(round).with("round", value.Whole(round))
		out = f.once(f.path, func(f frame) outcome {
			f.checkpoint.After = plan.Index(plan.Parent(f.path), round-1)
			return f.with("previous", out.Value).block(loop.Block)
		})
		if out.stops() {
			return out
		}
		if next, begun := f.Carried.Checkpoints[plan.Index(plan.Parent(f.path), round+1)]; begun && next.Round == f.Round {
			continue
		}
		e := f.with("result", out.Value).evaluate()
		if e.holds(loop.Until) || e.failure != nil {
			return outcome{Value: out.Value, Failure: e.failure}
		}
	}
	return failed(wire.Fail(wire.Limit, "too_many_rounds", "{condition} did not hold after {rounds} rounds; raise max, or handle limit in on_error", loop.Until.Quote(), loop.Max))
}

// A batch is a stretch of a for_each.
type batch struct {
	Loop  *plan.ForEach `json:"loop"`
	Vars  *value.Object `json:"vars"`
	Items []any         `json:"items"`
	First int           `json:"first"` // the index of Items[0]
	Width int           `json:"width"`
}

// Split implements codec.Sharer.
func (b batch) Split() (rest, shared any) {
	shared, b.Vars = b.Vars, nil
	return b, shared
}

// Join undoes Split.
func (b *batch) Join(load func(field any) error) error { return load(&b.Vars) }

func (f frame) forEach(step *plan.Step) outcome {
	over, err := step.ForEach.Over.Eval(f.opening().env)
	items, isList := over.([]any)
	switch {
	case err != nil:
		return failed(invalid(err))
	case !isList:
		return failed(wire.Fail(wire.Invalid, "not_a_list", "{expression} gives {value}, not a list", step.ForEach.Over.Quote(), value.Shorten(value.JSON(over), 60)))
	case len(items) > maxItems:
		return failed(wire.Fail(wire.Limit, "too_many_items", "for_each takes up to {limit} items, not {count}; split the list", maxItems, len(items)))
	}
	// A loop that has begun shares out its items as it did, so that each child finds what it had done.
	c, loop := f.checkpoint, *step.ForEach
	c.asked, c.Batch, c.Width = []any{items}, cmp.Or(c.Batch, loop.Batch), cmp.Or(c.Width, loop.Parallel)
	loop.Batch = c.Batch
	return f.batch(batch{Loop: &loop, Vars: new(expr.Prune(f.vars, step.Needs)), Items: items, Width: c.Width})
}

func runBatch(ctx workflow.Context, p part, b batch) (report, error) {
	f := begin(ctx, p)
	out := f.batch(b)
	f.pending.Checkpoints = f.allCheckpoints()
	return f.report(out), nil
}

// batch runs its items here if they fit, and otherwise shares them out among children.
func (f frame) batch(b batch) outcome {
	if len(b.Items) <= b.Loop.Batch {
		f.vars = *b.Vars
		values, out := f.fanOut(len(b.Items), b.Width, func(f frame, i int) outcome {
			f = f.index(b.First+i).with(b.Loop.As, b.Items[i]).with("index", value.Whole(b.First+i))
			return f.once(f.path, func(f frame) outcome {
				return f.attempt(b.Loop.OnError, func(f frame) outcome { return f.block(b.Loop.Block) })
			})
		})
		if !out.stops() {
			out.Value = values
		}
		return out
	}
	shares := share(b.Items, b.Loop.Batch)
	lanes := min(b.Width, len(shares))
	lists, out := f.fanOut(len(shares), lanes, func(f frame, i int) outcome {
		part := batch{b.Loop, b.Vars, shares[i], b.First + i*len(shares[0]), b.Width / lanes}
		return f.once(plan.Stretch(f.path, part.First, len(part.Items)), func(f frame) outcome {
			return f.child(batchWorkflow, part, f.carriedFor(func(path string) bool {
				item, inside := plan.ItemOf(path, f.path)
				return inside && part.First <= item && item < part.First+len(part.Items)
			}))
		})
	})
	if out.stops() {
		return out
	}
	values := make([]any, 0, len(b.Items))
	for _, list := range lists {
		values = append(values, list.([]any)...)
	}
	return outcome{Value: values}
}

// share cuts items into at most maxChildren lists, each a whole number of batches.
func share[T any](items []T, batchSize int) [][]T {
	size := batchSize
	for len(items) > size*maxChildren {
		size *= maxChildren
	}
	return slices.Collect(slices.Chunk(items, size))
}
