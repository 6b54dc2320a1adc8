// Package expr is Bridle's CEL: one exact number type, maps that iterate in
// key order, dates, and types that come from JSON Schemas.
//
// Expressions are type-checked once, when a project loads. A run evaluates
// them from their source text, so a plan needs to hold nothing else.
package expr

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/ext"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/bridle/bridle/internal/language/value"
)

// Expr is bare CEL.
type Expr string

// Env is what an expression sees. Variables hold users' JSON, or an int,
// time.Time or time.Duration.
type Env struct {
	Vars     value.Object
	Calendar Calendar
	// Seed is set where uuid() may be called.
	Seed Seed
}

// With returns a copy of e with one more variable.
func (e Env) With(name string, v any) Env {
	e.Vars = value.Merge(e.Vars, value.Object{name: v})
	return e
}

// The libraries are pinned, since runs in flight replay on later releases.
var celEnv = sync.OnceValue(func() *cel.Env {
	options := []cel.EnvOption{
		cel.OptionalTypes(cel.OptionalTypesVersion(2)),
		ext.Strings(ext.StringsVersion(3)),
		ext.Lists(ext.ListsVersion(2)),
		ext.Bindings(ext.BindingsVersion(0)),
		cel.Macros(keyedMacro("indexBy", IndexByCall), keyedMacro("groupBy", GroupByCall)),
		cel.CustomTypeAdapter(adapter{}),
	}
	env, err := cel.NewEnv(append(options, ownFunctions()...)...)
	if err != nil {
		panic(err)
	}
	return env
})

var programs, _ = lru.New[Expr, cel.Program](8192)

func (x Expr) program() (cel.Program, error) {
	if program, ok := programs.Get(x); ok {
		return program, nil
	}
	parsed, issues := celEnv().Parse(string(x))
	if issues.Err() != nil {
		return nil, errors.New(issues.Errors()[0].Message)
	}
	rewrite(parsed.NativeRep(), string(x))
	program, err := celEnv().Program(parsed)
	if err != nil {
		return nil, err
	}
	programs.Add(x, program)
	return program, nil
}

// evaluation is the hidden first argument of our own functions.
type evaluation struct {
	ref.Val
	calendar Calendar
	visited  int
	seed     Seed
	ids      int             // made so far
	searched []*searchedList // the last one was used last
}

// visit counts work, and reports whether it is still within the limit.
func (e *evaluation) visit(items int) bool {
	e.visited += items
	return e.visited <= maxVisits
}

// Eval returns the value of x as JSON. It depends on x and env alone.
//
//workflowcheck:ignore
func (x Expr) Eval(env Env) (any, error) {
	v, err := x.eval(env)
	if err != nil {
		return nil, fmt.Errorf("cannot evaluate %s: %w", x.Quote(), err)
	}
	return v, nil
}

func (x Expr) eval(env Env) (any, error) {
	program, err := x.program()
	if err != nil {
		return nil, err
	}
	state := &evaluation{Val: types.NullValue, calendar: env.Calendar, seed: env.Seed}
	result, _, err := program.Eval(env.With(evaluationVar, state).Vars)
	if state.visited > maxVisits {
		return nil, errTooManyVisits
	}
	if err != nil {
		// CEL's errors name our functions by their hidden names, and only in their text.
		return nil, errors.New(strings.ReplaceAll(err.Error(), ownPrefix, ""))
	}
	return toJSON(result)
}

// Holds evaluates a condition. An empty one holds.
func (x Expr) Holds(env Env) (bool, error) {
	if x == "" {
		return true, nil
	}
	v, err := x.Eval(env)
	if err != nil {
		return false, err
	}
	holds, ok := v.(bool)
	if !ok {
		return false, fmt.Errorf("%s gives %s, not true or false", x.Quote(), value.Shorten(value.JSON(v), 60))
	}
	return holds, nil
}

// Quote returns x on one line, for a message.
func (x Expr) Quote() string {
	return "`" + value.Shorten(strings.Join(strings.Fields(string(x)), " "), 160) + "`"
}
