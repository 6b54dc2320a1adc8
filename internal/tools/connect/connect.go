// Package connect knows every kind of connection.
package connect

import (
	"context"
	"time"

	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/httptool"
	"github.com/bridle/bridle/internal/tools/mailtool"
	"github.com/bridle/bridle/internal/tools/mcptool"
	"github.com/bridle/bridle/internal/tools/sqltool"
	"github.com/bridle/bridle/internal/tools/workspace"
)

// Connection is one that a project declares.
type Connection interface {
	tools.Connection
	// Probe finds out whether calls can reach the system, and changes nothing in it. It says what it has found.
	Probe(ctx context.Context) (string, *wire.Failure)
}

// Rate returns what spaces a connection's calls.
func Rate(settings *plan.Connection) *rate.Limiter {
	if r := settings.Rate; r != nil {
		return rate.NewLimiter(rate.Every(r.Per.Std()/time.Duration(r.Calls)), 1)
	}
	return rate.NewLimiter(rate.Inf, 1)
}

// To reaches nothing before the first call. The limiter spaces the further pages of a call.
func To(name string, settings *plan.Connection, folders tools.Folders, files tools.Files, limiter *rate.Limiter) Connection {
	switch {
	case settings.HTTP != nil:
		return httptool.New(name, settings.HTTP, files, limiter)
	case settings.SQL != nil:
		return sqltool.New(name, settings.SQL, folders)
	case settings.MCP != nil:
		return mcptool.New(name, settings.MCP, folders, files)
	case settings.Mail != nil:
		return mailtool.New(name, settings.Mail, files)
	default:
		return workspace.New(name, settings.Workspace, folders)
	}
}

// Call uses a tool on its connection. If that is a database and the tool is written in Go, inGo runs in a transaction there.
func Call(ctx context.Context, connection tools.Connection, request wire.Request, idempotencyKey string, inGo func(context.Context) (any, error)) (any, *wire.Failure) {
	if database, isSQL := connection.(*sqltool.Connection); isSQL && request.Tool.Go {
		return database.CallGo(ctx, request.Tool, inGo)
	}
	return connection.Call(ctx, request, idempotencyKey)
}
