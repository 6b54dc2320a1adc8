// Bench runs one invoice-shaped workflow, four reads and a write, on Bridle and on what a team might use instead.
//
// Run it in this folder, with Temporal's command line on the PATH: go run .
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"time"
)

var (
	period   = flag.Duration("period", 10*time.Second, "how long each set-up is under load in each round")
	rounds   = flag.Int("rounds", 5, "how often the set-ups take turns")
	items    = flag.Int("items", 10_000, "the reads of the loop; 0 leaves it out")
	finished = flag.Int("finished", 10_000, "the runs after which memory is compared with that after a tenth; 0 leaves it out")
	profiles = flag.String("profiles", "", "save CPU profiles of Bridle's worker in this folder")
)

// A lab is what the set-ups share.
type lab struct {
	dir      string
	erp      *erp
	cleanups []func()
}

func (l *lab) atEnd(cleanup func()) { l.cleanups = append(l.cleanups, cleanup) }

func (l *lab) close() {
	for i := range l.cleanups {
		l.cleanups[len(l.cleanups)-1-i]()
	}
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	// Not the system's temporary folder, which may be in memory and make every commit free.
	dir, err := os.MkdirTemp(".", ".data-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	l := &lab{dir: dir, erp: newERP()}
	l.atEnd(l.erp.Close)
	defer l.close()

	if err := l.buildWorker(ctx); err != nil {
		return err
	}
	return errors.Join(l.compare(ctx), l.watchMemory(ctx))
}

func (l *lab) compare(ctx context.Context) error {
	devServer, err := l.startDevServer(ctx)
	if err != nil {
		return err
	}
	embedded, err := l.startBridle(ctx, "embedded")
	if err != nil {
		return err
	}
	bridle, err := l.startBridle(ctx, "bridle")
	if err != nil {
		return err
	}
	onDev, err := l.startPlain(ctx, devServer)
	if err != nil {
		return err
	}
	onEmbedded, err := l.startPlain(ctx, embedded.Temporal)
	if err != nil {
		return err
	}
	dbos, err := l.startDBOS(ctx)
	if err != nil {
		return err
	}

	var (
		dev   = &setUp{name: "`temporal server start-dev` with a database file, five plain activities", invoice: onDev.fivePlain}
		plain = &setUp{name: "Bridle's embedded server, five plain activities", invoice: onEmbedded.fivePlain}
		local = &setUp{name: "Bridle's embedded server, four local activities and an eager one", invoice: onEmbedded.fourLocal}
		ours  = &setUp{name: "Bridle, with ledger, policy and journal, through its API", invoice: bridle.invoice}
		all   = []*setUp{dev, plain, local, ours, {name: "DBOS on SQLite, five steps", invoice: dbos.invoice}}
	)
	for round := range *rounds {
		log.Printf("round %d of %d", round+1, *rounds)
		for _, s := range all {
			if err := s.measure(ctx, l.erp); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	fmt.Printf("| Set-up | runs/s, %d at once | one run alone |\n|---|---|---|\n", atOnce)
	for _, s := range all {
		fmt.Printf("| %s | %.1f | %.0f ms |\n", s.name, s.throughput(), s.latency())
	}
	fmt.Printf("\nAgainst the first row, Bridle has %.1f times the throughput and 1/%.1f of the latency; against the second, %.1f times the throughput.\n",
		ours.throughput()/dev.throughput(), dev.latency()/ours.latency(), ours.throughput()/plain.throughput())

	if err := l.compareLoops(ctx, bridle, dbos); err != nil || *profiles == "" {
		return err
	}
	return errors.Join(
		bridle.saveProfile(ctx, filepath.Join(*profiles, "invoice.pprof"), func() error { return ours.measure(ctx, l.erp) }),
		bridle.saveProfile(ctx, filepath.Join(*profiles, "loop.pprof"), func() error { return bridle.loop(ctx, *items) }),
	)
}

func (l *lab) compareLoops(ctx context.Context, bridle *bridle, dbos *dbosApp) error {
	if *items == 0 {
		return nil
	}
	ours, err := stepsPerSecond(ctx, l.erp, bridle.loop)
	if err != nil {
		return fmt.Errorf("the loop on Bridle: %w", err)
	}
	theirs, err := stepsPerSecond(ctx, l.erp, dbos.loop)
	if err != nil {
		return fmt.Errorf("the loop on DBOS: %w", err)
	}
	fmt.Printf("A loop of %d reads, %d at once: Bridle %.0f steps/s, DBOS %.0f, a ratio of %.2f.\n", *items, loopWidth, ours, theirs, ours/theirs)
	return nil
}

func (l *lab) watchMemory(ctx context.Context) error {
	if *finished == 0 {
		return nil
	}
	bridle, err := l.startBridle(ctx, "memory")
	if err != nil {
		return err
	}
	var sizes []memory
	for _, runs := range []int{*finished / 10, *finished - *finished/10} {
		log.Printf("finishing %d runs", runs)
		if _, err := load(ctx, bridle.invoice, func(begun int) bool { return begun < runs }); err != nil {
			return err
		}
		size, err := bridle.memory(ctx)
		if err != nil {
			return err
		}
		sizes = append(sizes, size)
	}
	fmt.Printf("After %d and %d finished runs, the worker has %.0f and %.0f MB resident, and %.0f and %.0f MB of live heap.\n",
		*finished/10, *finished, sizes[0].resident, sizes[1].resident, sizes[0].heap, sizes[1].heap)
	return nil
}
