package engine

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/storage/store"
)

// Tell has each alert on a topic sent that the channel has not yet taken, up to the first failure. A send may take a minute.
func (p *Project) Tell(ctx context.Context, channel string, topic plan.Topic, send func(store.Alert) error) error {
	alerts, err := p.untold(ctx, channel, topic)
	for _, alert := range alerts {
		mine, err := p.records.store.Telling(ctx, channel, alert, time.Minute)
		if mine {
			err = send(alert)
		}
		if mine && err == nil {
			err = p.records.store.Told(ctx, channel, alert)
		}
		if err != nil {
			return err
		}
	}
	return err
}

func (p *Project) untold(ctx context.Context, channel string, topic plan.Topic) ([]store.Alert, error) {
	const atOnce = 100
	if topic == plan.Failures {
		return p.records.store.UntoldFailures(ctx, channel, atOnce)
	}
	return p.records.store.UntoldTasks(ctx, channel, p.Today(), atOnce)
}
