package activities

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/sqltool"
)

// inGo is the connection of a tool that has none.
const inGo = ""

// GoTool is a tool written in Go.
type GoTool struct {
	definitions.GoTool
	// Do must send nothing once ctx has ended, or a write could land after it was found missing and made again.
	// It returns a value that encoding/json can write. An error that is not from Refuse
	// is a failure of the kind invalid, and leaves the outcome of a write open.
	Do func(ctx context.Context, call Call) (any, error)
}

// Refuse is the error of a GoTool that has surely written nothing. The kind is
// one that error.kind can be, such as not_found or unavailable.
func Refuse(kind, message string) error {
	if !slices.Contains(wire.Kinds, wire.Kind(kind)) {
		return wire.Fail(wire.Invalid, "unknown_error_kind", "{text} ({kind:q} is not a kind of error)", message, kind)
	}
	return wire.Fail(wire.Kind(kind), "go_tool_refused", "{text}", message)
}

// Call is one use of a GoTool.
type Call struct {
	args     value.Object
	key      string
	calendar expr.Calendar
	files    tools.Files
}

// Decode copies the arguments into a struct.
func (c Call) Decode(into any) error { return value.Convert(c.args, into) }

// IdempotencyKey names a write to its target, and stays the same when it is sent again. A read has none.
func (c Call) IdempotencyKey() string { return c.key }

// Location is the project's time zone, in which its dates are meant.
func (c Call) Location() *time.Location { return c.calendar.Location() }

// Transaction returns the transaction of a tool that is declared with an SQL connection. It is
// read-only for a read, and is committed if Do returns no error. Such a tool must write nowhere
// else, and should return the driver's errors, which get the same kinds as those of a tool in SQL.
// Parameters are $1, $2 and so on in both databases.
func (Call) Transaction(ctx context.Context) (*sql.Tx, error) {
	tx, ok := sqltool.Transaction(ctx)
	if !ok {
		return nil, wire.Fail(wire.Forbidden, "database_needed", "the tool needs a database; name an SQL connection in its declaration")
	}
	return tx, nil
}

// File is an argument of the type file.
type File struct {
	Name   string `json:"name"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
}

// ReadFile returns a file's contents. Like WriteFile's, its error leaves the outcome of a write open.
func (c Call) ReadFile(ctx context.Context, file File) ([]byte, error) {
	data, failure := c.files.Open(ctx, value.File(file))
	if failure != nil {
		return nil, failure.Maybe()
	}
	return data, nil
}

// WriteFile stores a file that the tool has made.
func (c Call) WriteFile(ctx context.Context, name string, content []byte) (File, error) {
	file, failure := c.files.Keep(ctx, name, content)
	if failure != nil {
		return File{}, failure.Maybe()
	}
	return File(file), nil
}

type goTools struct {
	tools []GoTool
	files tools.Files
}

func (goTools) Close() error { return nil }

func (g goTools) Call(ctx context.Context, request wire.Request, idempotencyKey string) (any, *wire.Failure) {
	var result any
	made, err := g.do(ctx, request, idempotencyKey)
	if err == nil {
		err = value.Convert(made, &result)
	}
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return nil, failure
	} else if err != nil {
		return nil, wire.Fail(wire.Invalid, "go_tool_failed", "{cause}", err).Maybe()
	}
	return result, nil
}

func (g goTools) do(ctx context.Context, request wire.Request, idempotencyKey string) (result any, err error) {
	name := request.Tool.Name
	i := slices.IndexFunc(g.tools, func(tool GoTool) bool { return tool.Name == name })
	if i < 0 {
		return nil, wire.Fail(wire.Forbidden, "go_tool_missing", "this worker was built without the tool {tool}; run one that has it", name)
	}
	// Temporal would retry a panic for ever.
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, wire.Fail(wire.Invalid, "go_tool_crashed", "{tool} crashed: {cause}", name, cause).Maybe()
		}
	}()
	return g.tools[i].Do(ctx, Call{args: request.Args, key: idempotencyKey, calendar: request.Calendar, files: g.files})
}
