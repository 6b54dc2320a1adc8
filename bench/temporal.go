package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os/exec"
	"path/filepath"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const queue = "bench"

var quiet = slog.New(slog.DiscardHandler)

// dial leaves out compression, as Bridle does on loopback.
func dial(ctx context.Context, address string) (client.Client, error) {
	return client.DialContext(ctx, client.Options{
		HostPort: address, Logger: sdklog.NewStructuredLogger(quiet),
		ConnectionOptions: client.ConnectionOptions{GrpcCompression: &client.GrpcCompressionNone{}},
	})
}

func (l *lab) startDevServer(ctx context.Context) (address string, err error) {
	path, err := exec.LookPath("temporal")
	if err != nil {
		return "", fmt.Errorf("the first row needs Temporal's command line: %w", err)
	}
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	address = free.Addr().String()
	free.Close()
	host, port, _ := net.SplitHostPort(address)
	server := exec.CommandContext(ctx, path, "server", "start-dev", "--headless", "--ip", host, "--port", port, "--db-filename", filepath.Join(l.dir, "dev.db"))
	return address, l.launch(ctx, server, func() error {
		c, err := dial(ctx, address)
		if err == nil {
			defer c.Close()
			_, err = c.CountWorkflow(ctx, &workflowservice.CountWorkflowExecutionsRequest{})
		}
		return err
	})
}

// plain is a hand-written Temporal worker, with no ledger, policy or journal.
type plain struct {
	client.Client
	erp *erp
}

func (l *lab) startPlain(ctx context.Context, address string) (*plain, error) {
	c, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	l.atEnd(c.Close)
	p, w := &plain{c, l.erp}, worker.New(c, queue, worker.Options{})
	w.RegisterWorkflow(p.check)
	w.RegisterActivity(l.erp.read)
	w.RegisterActivity(l.erp.post)
	l.atEnd(w.Stop)
	return p, w.Start()
}

func (p *plain) check(ctx workflow.Context, number string, tuned bool) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute, DisableEagerExecution: !tuned})
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{StartToCloseTimeout: time.Minute})
	execute := workflow.ExecuteActivity
	if tuned {
		execute = workflow.ExecuteLocalActivity
	}
	for _, record := range records {
		if err := execute(ctx, p.erp.read, record, number).Get(ctx, nil); err != nil {
			return err
		}
	}
	return workflow.ExecuteActivity(ctx, p.erp.post, number).Get(ctx, nil)
}

func (p *plain) fivePlain(ctx context.Context, number string) error { return p.run(ctx, number, false) }
func (p *plain) fourLocal(ctx context.Context, number string) error { return p.run(ctx, number, true) }

func (p *plain) run(ctx context.Context, number string, tuned bool) error {
	run, err := p.ExecuteWorkflow(ctx, client.StartWorkflowOptions{ID: number, TaskQueue: queue, EnableEagerStart: tuned}, p.check, number, tuned)
	if err != nil {
		return err
	}
	return run.Get(ctx, nil)
}
