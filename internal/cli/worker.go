package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/datadir"
	"github.com/bridle/bridle/internal/pages"
	"github.com/bridle/bridle/internal/triggers"
	"github.com/bridle/bridle/internal/web"
)

const workerPatience = 5 * time.Second

// Worker is the command worker. It returns the exit code.
func Worker(parts Parts) int {
	a := &app{Parts: parts}
	var listen, address string
	root := &cobra.Command{
		Use: "worker", Short: "Keep runs and their timers going, and serve the pages and the API", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.work(cmd.Context(), listen, address) },
	}
	root.Flags().StringVar(&listen, "listen", "127.0.0.1:8080", "where the pages and the API listen")
	root.Flags().StringVar(&address, "url", "", "how people reach it, such as https://bridle.example.com (default: where it listens)")
	return a.main(root)
}

func (a *app) work(ctx context.Context, listen, address string) error {
	if u, err := url.Parse(address); address != "" && (err != nil || u.Host == "" || strings.Trim(u.Path, "/") != "") {
		return fmt.Errorf("--url takes an address like https://bridle.example.com, without a path, not %q", address)
	}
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
	address = strings.TrimSuffix(cmp.Or(address, self.URL), "/")
	a.serve(listener, web.Site{Engine: e, Token: token, Log: log, Pages: pages.New(e, address, log)})
	defer triggers.Start(ctx, e, address, log)()
	log.InfoContext(ctx, "ready", "url", address, "temporal", temporal, "data", dir)
	if users, err := e.Users(ctx); err == nil && len(users) == 0 {
		a.say("\nNobody can sign in yet. This makes an account and prints its password:\n\n    %s user add NAME --role admin\n\nThen open %s\n",
			a.invocation(), address)
	}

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
