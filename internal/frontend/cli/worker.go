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

	"github.com/bridle/bridle/internal/frontend/pages"
	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/telemetry"
	"github.com/bridle/bridle/internal/service/triggers"
	"github.com/bridle/bridle/internal/storage/datadir"
)

const workerPatience = 5 * time.Second

type workerOptions struct {
	listen, url, temporal, database, logFormat string
}

// Worker is the command worker. It returns the exit code.
func Worker(parts Parts) int {
	a := &app{Parts: parts}
	var o workerOptions
	root := &cobra.Command{
		Use: "worker", Short: "Keep runs and their timers going, and serve the pages and the API", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.work(cmd.Context(), o) },
	}
	root.Flags().StringVar(&o.listen, "listen", "127.0.0.1:8080", "where the pages and the API listen")
	root.Flags().StringVar(&o.url, "url", "", "how people reach it, such as https://bridle.example.com (default: where it listens)")
	root.Flags().StringVar(&o.temporal, "temporal", "", "HOST:PORT of a Temporal cluster (default: with --database, that of Temporal's own configuration)")
	root.Flags().StringVar(&o.database, "database", "", "postgres://… for the store that a cluster's workers share (default: BRIDLE_DATABASE)")
	root.Flags().StringVar(&o.logFormat, "log-format", "text", "text or json")
	return a.main(root)
}

func (a *app) work(ctx context.Context, o workerOptions) error {
	if u, err := url.Parse(o.url); o.url != "" && (err != nil || u.Host == "" || strings.Trim(u.Path, "/") != "") {
		return fmt.Errorf("--url takes an address like https://bridle.example.com, without a path, not %q", o.url)
	}
	log, err := a.logger(o.logFormat)
	if err != nil {
		return err
	}
	s, err := a.site()
	if err != nil {
		return err
	}
	v, retract, err := a.chooseBackend(ctx, s, o)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", o.listen)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot listen on %s: %w; choose another address with --listen", o.listen, failed.Err)
	} else if err != nil {
		return err
	}
	token, err := v.Dir.Token(ctx)
	if err != nil {
		return err
	}
	observer, err := telemetry.New(ctx, buildVersion(), log)
	if err != nil {
		return err
	}
	a.atExit(observer.Close)
	v.temporal.Interceptors = observer.Interceptors()
	e, err := a.openEngine(ctx, s, v, toRun, log)
	if err != nil {
		return err
	}

	self := datadir.Worker{URL: localURL(listener), Temporal: v.temporal.HostPort, PID: os.Getpid(), Cluster: v.Database != ""}
	if err := v.Dir.Announce(ctx, self); err != nil {
		return err
	}
	address := strings.TrimSuffix(cmp.Or(o.url, self.URL), "/")
	a.serve(listener, web.Site{Services: e, Token: token, Log: log, Pages: pages.New(e, address, log, a.Drawers...), Metrics: observer.Metrics(e.Records.Counts)})
	defer triggers.Start(ctx, e, address, log)()
	log.InfoContext(ctx, "ready", "url", address, "temporal", self.Temporal, "data", v.Dir, "version", buildVersion())
	a.greet(ctx, e, address, o.logFormat, log)

	<-ctx.Done()
	retract()
	log.InfoContext(ctx, "stopping once the writes in flight have finished")
	return nil
}

func (a *app) logger(format string) (*slog.Logger, error) {
	switch format {
	case "text":
		return slog.New(slog.NewTextHandler(a.progress, nil)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(a.progress, nil)), nil
	default:
		return nil, fmt.Errorf("--log-format takes text or json, not %q", format)
	}
}

func (a *app) greet(ctx context.Context, e engine.Services, address, logFormat string, log *slog.Logger) {
	command := a.invocation() + " user add NAME --role admin"
	switch users, err := e.People.Everyone(ctx); {
	case err != nil || len(users) > 0:
	case logFormat == "json":
		log.WarnContext(ctx, "nobody can sign in yet", "command", command)
	default:
		a.say("\nNobody can sign in yet. This makes an account and prints its password:\n\n    %s\n\nThen open %s\n", command, address)
	}
}

func localURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String()
}
