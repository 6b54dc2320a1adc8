package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	atOnce    = 16
	loopWidth = 8
	// loneRuns is how many runs a round times one by one.
	loneRuns = 10
)

// An invoice starts a run and returns once it has completed.
type invoice func(ctx context.Context, number string) error

// A setUp is one row of the table, with a sample of each round.
type setUp struct {
	name         string
	invoice      invoice
	rates        []float64
	milliseconds []float64
}

func (s *setUp) throughput() float64 { return median(s.rates) }
func (s *setUp) latency() float64    { return median(s.milliseconds) }

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

func (s *setUp) measure(ctx context.Context, target *erp) error {
	for range loneRuns {
		began := time.Now()
		if err := s.invoice(ctx, rand.Text()); err != nil {
			return err
		}
		s.milliseconds = append(s.milliseconds, 1000*time.Since(began).Seconds())
	}
	posted, began := target.posts.Load(), time.Now()
	runs, err := load(ctx, s.invoice, func(int) bool { return time.Since(began) < *period })
	posted = target.posts.Load() - posted
	if err == nil && int(posted) != runs {
		return fmt.Errorf("%d runs made %d writes", runs, posted)
	}
	s.rates = append(s.rates, float64(runs)/time.Since(began).Seconds())
	return err
}

// load keeps atOnce runs going while more holds, and returns how many have completed.
func load(ctx context.Context, one invoice, more func(begun int) bool) (int, error) {
	var begun, completed atomic.Int64
	lanes, ctx := errgroup.WithContext(ctx)
	for range atOnce {
		lanes.Go(func() error {
			for more(int(begun.Add(1) - 1)) {
				if err := one(ctx, rand.Text()); err != nil {
					return err
				}
				completed.Add(1)
			}
			return nil
		})
	}
	err := lanes.Wait()
	return int(completed.Load()), err
}

func stepsPerSecond(ctx context.Context, target *erp, loop func(ctx context.Context, reads int) error) (float64, error) {
	read, began := target.reads.Load(), time.Now()
	if err := loop(ctx, *items); err != nil {
		return 0, err
	}
	read = target.reads.Load() - read
	if int(read) < *items {
		return 0, fmt.Errorf("it made %d of %d reads", read, *items)
	}
	return float64(*items) / time.Since(began).Seconds(), nil
}
