package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// A bridle is a worker's process, on the project in this folder.
type bridle struct {
	URL, Temporal string // from its worker.json
	token         string
	client        *http.Client
}

func (l *lab) buildWorker(ctx context.Context) error {
	log.Print("building the worker")
	dir, err := filepath.Abs(l.dir)
	if err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-C", "..", "-o", dir, "./cmd/worker")
	build.Stderr = os.Stderr
	return build.Run()
}

// launch starts a server, and waits until ready gives no error.
func (l *lab) launch(ctx context.Context, server *exec.Cmd, ready func() error) error {
	if err := server.Start(); err != nil {
		return err
	}
	l.atEnd(func() { _, _ = server.Process.Kill(), server.Wait() })
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if err := ready(); err == nil {
			return nil
		} else if time.Now().After(deadline) || ctx.Err() != nil {
			return fmt.Errorf("%s has not come up: %w", server, err)
		}
	}
}

func (l *lab) startBridle(ctx context.Context, name string) (*bridle, error) {
	data := filepath.Join(l.dir, name)
	worker := exec.CommandContext(ctx, filepath.Join(l.dir, "worker"), "--project", "project", "--data", data, "--listen", "127.0.0.1:0")
	worker.Env = []string{"ERP_URL=" + l.erp.URL}
	b := &bridle{client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: atOnce}}}
	return b, l.launch(ctx, worker, func() error {
		notice, err := os.ReadFile(filepath.Join(data, "worker.json"))
		if err != nil {
			return err
		}
		token, err := os.ReadFile(filepath.Join(data, "token"))
		b.token = string(token)
		return errors.Join(err, json.Unmarshal(notice, b))
	})
}

func (b *bridle) get(ctx context.Context, path string) (string, error) {
	return exchange(ctx, b.client, http.MethodGet, b.URL+path, b.token, "")
}

func (b *bridle) invoice(ctx context.Context, number string) error {
	return b.run(ctx, "invoice", fmt.Sprintf(`{"number": %q}`, number))
}

func (b *bridle) loop(ctx context.Context, reads int) error {
	return b.run(ctx, "loop", fmt.Sprintf(`{"reads": %d}`, reads))
}

func (b *bridle) run(ctx context.Context, workflow, input string) error {
	id := rand.Text()
	reply, err := exchange(ctx, b.client, http.MethodPost, b.URL+"/api/v1/runs", b.token, fmt.Sprintf(`{"workflow": %q, "id": %q, "input": %s}`, workflow, id, input))
	for ; err == nil; reply, err = b.get(ctx, "/api/v1/runs/"+id+"?follow=30s") {
		var run struct{ Status string }
		if err := json.Unmarshal([]byte(reply), &run); err != nil || run.Status == "completed" {
			return err
		} else if run.Status != "running" {
			return fmt.Errorf("a run has not completed: %s", reply)
		}
	}
	return err
}

// saveProfile profiles the worker for a period, from the start of a job.
func (b *bridle) saveProfile(ctx context.Context, path string, job func() error) error {
	var both errgroup.Group
	both.Go(job)
	samples, err := b.get(ctx, fmt.Sprintf("/debug/pprof/profile?seconds=%.0f", period.Seconds()))
	return errors.Join(err, os.WriteFile(path, []byte(samples), 0o600), both.Wait())
}

// memory is in MB.
type memory struct{ resident, heap float64 }

func (b *bridle) memory(ctx context.Context) (memory, error) {
	if _, err := b.get(ctx, "/debug/pprof/heap?gc=1"); err != nil {
		return memory{}, err
	}
	metrics, err := b.get(ctx, "/metrics")
	megabytes := func(name string) float64 {
		_, rest, _ := strings.Cut(metrics, "\n"+name+" ")
		number, _, _ := strings.Cut(rest, "\n")
		bytes, failed := strconv.ParseFloat(number, 64)
		err = errors.Join(err, failed)
		return bytes / (1 << 20)
	}
	size := memory{megabytes("process_resident_memory_bytes"), megabytes("go_memstats_heap_alloc_bytes")}
	return size, err
}
