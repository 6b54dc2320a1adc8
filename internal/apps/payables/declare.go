package payables

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// A function is a tool with typed arguments and a typed result, from which its schemas are taken.
type function[In, Out any] func(context.Context, activities.Call, In) (Out, error)

func (do function[In, Out]) declaration(effect plan.Effect, timeout time.Duration, description string) value.Object {
	return value.Object{
		"description": description, "effect": effect, "timeout": value.Duration(timeout),
		"input": inputOf(reflect.TypeFor[In]()), "returns": schemaOf(reflect.TypeFor[Out](), asResult),
	}
}

func (do function[In, Out]) tool(declared definitions.GoTool) activities.GoTool {
	return activities.GoTool{GoTool: declared, Do: func(ctx context.Context, call activities.Call) (any, error) {
		var in In
		if err := call.Decode(&in); err != nil {
			return nil, fmt.Errorf("the arguments do not fit %s: %w", declared.Name, err)
		}
		return do(ctx, call, in)
	}}
}

func fileTool[In, Out any](name string, do function[In, Out], description string) activities.GoTool {
	return do.tool(definitions.GoTool{Name: name, Declaration: value.JSON(do.declaration(plan.Read, 2*time.Minute, description))})
}

func pure[In, Out any](do func(In) Out) function[In, Out] {
	return func(_ context.Context, _ activities.Call, in In) (Out, error) { return do(in), nil }
}

// The timeouts of the tools on the books.
const (
	short = 10 * time.Second
	usual = 30 * time.Second
	long  = 5 * time.Minute
)

var migrations = &definitions.Migrations{Name: "payables", Files: books.Migrations()}

// booksTool runs in a transaction on the connection that the project gives it.
func booksTool[In, Out any](
	name string, effect plan.Effect, do func(context.Context, activities.Call, books.Books, In) (Out, error), timeout time.Duration, description string,
) activities.GoTool {
	inTransaction := function[In, Out](func(ctx context.Context, call activities.Call, in In) (none Out, _ error) {
		b, err := openBooks(ctx, call, effect)
		if err != nil {
			return none, err
		}
		return do(ctx, call, b, in)
	})
	defaults := inTransaction.declaration(effect, timeout, description)
	if effect == plan.Write {
		defaults["settle"] = "1s" // A transaction is rolled back at its timeout, so only a commit can still be on its way.
	}
	return inTransaction.tool(definitions.GoTool{Name: name, Defaults: value.JSON(defaults), Migrations: migrations})
}

func openBooks(ctx context.Context, call activities.Call, effect plan.Effect) (books.Books, error) {
	tx, err := call.Transaction(ctx)
	switch {
	case err != nil:
		return books.Books{}, err
	case effect == plan.Write:
		return books.Writing(ctx, tx)
	default:
		return books.Reading(tx), nil
	}
}

// A method is one of books.Books.
type method[In, Out any] func(books.Books, context.Context, In) (Out, error)

func (do method[In, Out]) ignoringCall(ctx context.Context, _ activities.Call, b books.Books, in In) (Out, error) {
	return do(b, ctx, in)
}

func booksRead[In, Out any](name string, do method[In, Out], timeout time.Duration, description string) activities.GoTool {
	return booksTool(name, plan.Read, do.ignoringCall, timeout, description)
}

func booksWrite[In, Out any](name string, do method[In, Out], timeout time.Duration, description string) activities.GoTool {
	return booksTool(name, plan.Write, do.ignoringCall, timeout, description)
}

// withoutResult gives an empty list, as a statement in SQL does that returns no rows.
func withoutResult[In any](do func(books.Books, context.Context, In) error) method[In, []struct{}] {
	return func(b books.Books, ctx context.Context, in In) ([]struct{}, error) {
		return []struct{}{}, do(b, ctx, in)
	}
}
