package workflows

import (
	"fmt"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	storeTimeout = 30 * time.Second
	forever      = 100 * 365 * 24 * time.Hour
	// heartbeat is how soon a lost worker is noticed.
	heartbeat = 5 * time.Second
	// maxLocalsPerTask keeps one workflow task's results under the 4 MB at which Temporal terminates a run.
	maxLocalsPerTask = 150
)

// untilDone retries trouble with Bridle's own store or worker. Tools and models
// report their failures as values, which only the step's CEL gate retries.
var untilDone = &temporal.RetryPolicy{InitialInterval: 100 * time.Millisecond, MaximumInterval: 5 * time.Second}

var durableRecord = workflow.ActivityOptions{StartToCloseTimeout: storeTimeout, HeartbeatTimeout: heartbeat, RetryPolicy: untilDone}

func localContext(ctx workflow.Context, timeout time.Duration, summary string) workflow.Context {
	return workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout: timeout, ScheduleToCloseTimeout: forever, RetryPolicy: untilDone, Summary: summary,
	})
}

// must holds the run up on an error that retrying should have ruled out. Temporal
// then tries the workflow task again, and nothing is lost.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// local runs an activity that is harmless to repeat.
func local[In, Out any](f frame, activity wire.Activity[In, Out], in In) Out {
	return localFor(f, storeTimeout, activity, in)
}

func localFor[In, Out any](f frame, timeout time.Duration, activity wire.Activity[In, Out], in In) (out Out) {
	for f.locals >= maxLocalsPerTask {
		f.commit()
	}
	f.locals++
	f.busy++
	ctx := localContext(f.uncancellable().ctx, timeout, f.summary())
	must(workflow.ExecuteLocalActivity(ctx, string(activity), in).Get(ctx, &out))
	f.busy--
	return out
}

// remote runs an activity that Temporal has on record before it starts.
// It fails if it times out or f is cancelled.
func remote[In, Out any](f frame, options workflow.ActivityOptions, activity wire.Activity[In, Out], in In) (out Out, err error) {
	// Replay compares ids but not inputs. With the step in the id, a result cannot go to the wrong step unnoticed.
	f.sends++
	options.ActivityID, options.Summary, options.HeartbeatTimeout = fmt.Sprintf("%s#%d", f.summary(), f.sends), f.summary(), heartbeat
	f.publish()
	f.busy++
	future := workflow.ExecuteActivity(workflow.WithActivityOptions(f.ctx, options), string(activity), in)
	err = future.Get(f.ctx, nil)
	if err == nil {
		must(future.Get(f.ctx, &out))
	}
	f.busy--
	return out, err
}

func (f frame) summary() string { return value.Shorten(f.path, 190) }
