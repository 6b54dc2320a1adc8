package cli

import (
	"context"
	"crypto/rand"
	"errors"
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
	"github.com/bridle/bridle/internal/storage/datadir"
)

// A need is how much of the engine a command uses.
type need int

const (
	toLook need = iota // the store
	toCall             // and the project
	toRun              // and Temporal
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

	log := slog.New(slog.NewTextHandler(a.progress, &slog.HandlerOptions{Level: slog.LevelError}))
	e, err := a.openEngine(ctx, s, &backend{Home: engine.Home{Dir: dir}}, n, log)
	if err != nil {
		return web.Client{}, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return web.Client{}, err
	}
	own := web.Client{URL: "http://" + listener.Addr().String(), Token: rand.Text()}
	a.serve(listener, web.Site{Engine: e, Token: own.Token, Log: log})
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

func (a *app) openEngine(ctx context.Context, s site, v *backend, n need, log *slog.Logger) (*engine.Engine, error) {
	e, err := engine.Open(ctx, v.Home, log)
	if err != nil {
		return nil, err
	}
	var stopTemporal func() error
	a.atExit(func() error {
		err := e.Close()
		if stopTemporal != nil {
			err = errors.Join(err, stopTemporal())
		}
		return err
	})
	if n == toLook {
		return e, nil
	}
	source := engine.Source{Dir: s.dir, Files: s.files(), GoTools: a.Tools, Load: func() (*definitions.Project, error) { return a.mustLoad(s, definitions.Load) }}
	if err := e.Load(source); err != nil || n == toCall {
		return e, err
	}
	if a.stopFirst != "" {
		if err := e.AskToStop(ctx, a.stopFirst, local().Name); err != nil {
			return nil, err
		}
	}
	if v.temporal.HostPort == "" {
		if v.temporal.HostPort, stopTemporal, err = a.Temporal(string(v.Dir)); err != nil {
			return nil, err
		}
		v.temporal.ConnectionOptions.GrpcCompression = &client.GrpcCompressionNone{} // on loopback it only costs time
	}
	return e, e.Serve(ctx, v.temporal)
}

// local is whoever can read the data folder.
func local() wire.User {
	name := "local"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	return wire.User{Name: name, Roles: []string{wire.Admin}}
}

func (a *app) serve(listener net.Listener, site web.Site) {
	site.Local = local()
	stop := site.Serve(listener)
	a.atExit(func() error {
		stop()
		return nil
	})
}
