package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/datadir"
)

const workerPatience = 5 * time.Second

// Worker is the command worker. It returns the exit code.
func Worker(parts Parts) int {
	a := &app{Parts: parts}
	var listen string
	root := &cobra.Command{
		Use: "worker", Short: "Keep runs and their timers going, and serve the API", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.work(cmd.Context(), listen) },
	}
	root.Flags().StringVar(&listen, "listen", "127.0.0.1:8080", "where the API listens")
	return a.main(root)
}

func (a *app) work(ctx context.Context, listen string) error {
	s, err := a.site()
	if err != nil {
		return err
	}
	dir, err := a.dataDir(s)
	if err != nil {
		return err
	}
	hold, err := a.hold(ctx, dir, workerPatience)
	if err != nil {
		return err
	} else if other, _ := dir.Worker(); hold == nil {
		return fmt.Errorf("the data folder %s is locked by the worker at %s (process %d); stop that one, or name another folder with --data", dir, other.URL, other.PID)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot listen on %s: %w; choose another address with --listen", listen, failed.Err)
	} else if err != nil {
		return err
	}
	token, err := dir.Token(ctx)
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(a.progress, nil))
	e, temporal, err := a.openEngine(ctx, s, dir, toRun, log)
	if err != nil {
		return err
	}
	self := datadir.Worker{URL: localURL(listener), Temporal: temporal, PID: os.Getpid()}
	if err := hold.Announce(self); err != nil {
		return err
	}
	a.serve(listener, e, token, log)
	log.InfoContext(ctx, "ready", "url", self.URL, "temporal", temporal, "data", dir)

	<-ctx.Done()
	hold.Retract()
	log.InfoContext(ctx, "stopping once the writes in flight have finished")
	return nil
}

func localURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
