package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/user"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/storage/datadir"
)

// A need is how much of the engine a command uses.
type need int

const (
	toLook need = iota // the store
	toCall             // and the project
	toRun              // and Temporal
	toPark             // the same, and no run begins
)

const starterPatience = 10 * time.Minute

// connect finds the worker. If there is none, it hosts as much of the engine as the command needs.
func (a *app) connect(ctx context.Context, n need) (web.Client, error) {
	if address := os.Getenv("BRIDLE_URL"); address != "" {
		return web.Client{URL: address, Token: os.Getenv("BRIDLE_TOKEN")}, nil
	}
	s, err := a.site()
	if err != nil {
		return web.Client{}, err
	}
	dir, err := a.dataDir(s)
	if err != nil {
		return web.Client{}, err
	}
	if n == toRun {
		hold, err := a.hold(ctx, dir, starterPatience)
		if err != nil {
			return web.Client{}, err
		}
		a.hosting = hold != nil
	}
	if worker, up := dir.Worker(); !a.hosting && (up || n == toRun) {
		token, err := dir.Token(ctx)
		return web.Client{URL: worker.URL, Token: token}, err
	}

	log := a.quietLog()
	e, err := a.openEngine(ctx, s, &backend{Home: engine.Home{Dir: dir}}, n, log)
	if err != nil {
		return web.Client{}, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return web.Client{}, err
	}
	own := web.Client{URL: "http://" + listener.Addr().String(), Token: rand.Text()}
	a.serve(listener, web.Site{Services: e, Token: own.Token, Log: log})
	return own, nil
}

// hold waits for the data folder. It returns nil if a worker has it.
func (a *app) hold(ctx context.Context, dir datadir.Dir, patience time.Duration) (*datadir.Hold, error) {
	for began, told := time.Now(), false; ; {
		hold, err := dir.TryHold()
		if hold != nil {
			a.atExit(hold.Release)
		}
		if _, up := dir.Worker(); hold != nil || err != nil || up {
			return hold, err
		}
		switch waited := time.Since(began); {
		case waited > patience:
			return nil, fmt.Errorf("the data folder %s is locked by another command; let that finish, or name another with --data", dir)
		case waited > time.Second && patience > time.Minute && !told:
			told = true
			a.say("Waiting for the data folder %s, which another command has locked. With a worker up, commands run side by side.", dir)
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// openEngine opens the stages that a command needs. They are closed at its exit, the last one first.
func (a *app) openEngine(ctx context.Context, s site, b *backend, n need, log *slog.Logger) (engine.Services, error) {
	records, err := engine.Open(ctx, b.Home)
	if err != nil {
		return engine.Services{}, err
	}
	a.atExit(records.Close)
	e := engine.Services{Records: records, People: records.People()}
	if n == toLook {
		return e, nil
	}

	source := reload.Source{Dir: s.dir, Files: s.files(), Load: func() (*definitions.Project, error) { return a.mustLoad(s, definitions.Load) }}
	e.Project, err = records.Load(source, a.Tools, log)
	if err != nil {
		return e, err
	}
	a.atExit(e.Project.Close)
	if n == toCall {
		return e, nil
	}

	for _, id := range a.stopFirst.ids {
		if err := records.AskToStop(ctx, local(), id, a.stopFirst.request); err != nil {
			return e, err
		}
	}
	e.Project.Parking = n == toPark
	e.Runner, err = a.startRunner(ctx, e.Project, b)
	return e, err
}

func (a *app) startRunner(ctx context.Context, project *engine.Project, b *backend) (*engine.Runner, error) {
	if b.temporal.HostPort == "" {
		address, stop, err := a.Temporal(string(b.Dir))
		if err != nil {
			return nil, err
		}
		a.atExit(stop)
		b.temporal.HostPort = address
		b.temporal.ConnectionOptions.GrpcCompression = &client.GrpcCompressionNone{} // on loopback it only costs time
	}
	runner, err := project.Serve(ctx, b.temporal)
	if err != nil {
		return nil, err
	}
	a.atExit(runner.Close)
	return runner, nil
}

// local is whoever can read the data folder.
func local() people.Person {
	name := "local"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return people.Named(name, wire.Admin)
}

func (a *app) serve(listener net.Listener, site web.Site) {
	site.Local = local()
	stop := site.Serve(listener)
	a.atExit(func() error {
		stop()
		return nil
	})
}
