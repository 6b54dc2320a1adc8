// Refund is a hand-written Temporal workflow whose calls pass Bridle's gate.
//
// In this folder, start worker for Temporal and the inbox. Then, with the address that it has logged:
//
//	go run . -temporal 127.0.0.1:PORT A-1
//	go run . -temporal 127.0.0.1:PORT A-2 "It came broken."
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/agentstep"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/workflows"
)

const (
	dataDir = ".bridle"
	queue   = "refunds"
)

func main() {
	address := flag.String("temporal", client.DefaultHostPort, "Temporal's address")
	store := flag.String("store", filepath.Join(dataDir, "bridle.db"), "the store of Bridle's worker: its file, or postgres://…")
	flag.Parse()
	if err := run(context.Background(), *address, *store, Complaint{flag.Arg(0), flag.Arg(1)}); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address, store string, complaint Complaint) error {
	project, err := definitions.Load(os.DirFS("."))
	if err != nil {
		return err
	}
	db, err := activities.OpenStore(ctx, store)
	if err != nil {
		return err
	}
	defer db.Close()
	effects, err := activities.New(activities.Config{
		Project: project, Store: db, ProjectDir: ".", DataDir: dataDir,
		GoTools: []activities.GoTool{{GoTool: definitions.GoTool{Name: "bank.refund"}, Do: payBack}},
	})
	if err != nil {
		return err
	}
	defer effects.Close()
	models, err := agentstep.New(project, db)
	if err != nil {
		return err
	}

	temporal, err := client.DialContext(ctx, client.Options{
		HostPort: address, DataConverter: activities.DataConverter(db), Logger: sdklog.NewStructuredLogger(slog.Default()),
	})
	if err != nil {
		return err
	}
	defer temporal.Close()
	w := worker.New(temporal, queue, worker.Options{DeadlockDetectionTimeout: time.Minute})
	w.RegisterWorkflow(Refund)
	workflows.Register(w)
	effects.Register(w)
	models.Register(w)
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()

	refund, err := temporal.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: "refund-" + complaint.Order, TaskQueue: queue}, Refund, complaint)
	if err != nil {
		return err
	}
	var outcome string
	if err := refund.Get(ctx, &outcome); err != nil {
		return err
	}
	fmt.Println(outcome)
	return nil
}
