package rehearsal

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/connect"
	"github.com/bridle/bridle/internal/tools/sqltool"
)

// effectsTool stands in for a check that the case cannot answer.
const effectsTool = "(effects)"

// Call is a use of a tool. As an effect, it is a write that has happened.
type Call struct {
	Tool   string       `json:"tool"`
	Args   value.Object `json:"args"`
	Result any          `json:"result"`

	key string
}

// A world answers every tool of one run.
type world struct {
	stage   Stage
	test    *plan.TestCase
	project *plan.Project
	// plan has every tool as one written in Go, which is how their calls get here.
	plan *plan.Plan
	vars value.Object
	// real holds the connections that may be used.
	real map[string]tools.Connection

	mu             sync.Mutex
	now            time.Time
	used           map[*plan.Mock]int
	calls, effects []Call
	problems       []string
	saboteur
}

func newWorld(s Stage, test *plan.TestCase, project *plan.Project, input value.Object, data string, f fault) *world {
	w := &world{
		stage: s, test: test, project: project, plan: project.Plan(test.Workflow), vars: value.Object{"input": input, "vars": project.Vars},
		real: map[string]tools.Connection{}, used: map[*plan.Mock]int{}, saboteur: saboteur{fault: f},
	}
	for name, settings := range project.Connections {
		switch folders := (tools.Folders{Project: s.Dir, Data: data}); {
		case s.RealReads || isScratch(settings):
			w.real[name] = connect.To(name, settings, folders, connect.Rate(settings))
		case w.rebuilds(settings):
			w.real[name] = sqltool.NewScratch(name, settings.SQL, folders)
		}
	}
	for name, declared := range w.plan.Tools {
		tool := *declared
		if check := tool.Check; check != nil && !w.answers(check.Call) {
			tool.Check = &plan.Check{First: check.First, Invocation: plan.Invocation{Call: effectsTool, With: value.Object{"tool": name, "args": "${args}"}}}
		}
		tool.Connection, w.plan.Tools[name] = "", &tool
	}
	w.plan.Tools[effectsTool] = &plan.Tool{Name: effectsTool, Effect: plan.Read, Timeout: value.Duration(time.Minute)}
	return w
}

var inDataFolder = regexp.MustCompile(`^\$\{data}(/\w[\w.-]*)+$`)

// isScratch reports whether a connection lives in the data folder, of which each case has a new one.
func isScratch(c *plan.Connection) bool {
	if c.SQL != nil {
		path, isFile := strings.CutPrefix(string(c.SQL.URL), "sqlite:")
		return isFile && inDataFolder.MatchString(path)
	}
	return c.Workspace != nil && inDataFolder.MatchString(string(c.Workspace.Dir))
}

// rebuilds reports whether a case gets an empty database in place of the connection's, which its migrations then build.
func (w *world) rebuilds(c *plan.Connection) bool {
	return !w.stage.RealReads && c.SQL != nil && len(c.SQL.MigrationSets) > 0
}

func (w *world) answers(name string) bool {
	return w.isReal(w.project.Tools[name]) || slices.ContainsFunc(w.test.Mocks, func(m *plan.Mock) bool { return m.Tool == name })
}

func (w *world) isReal(tool *plan.Tool) bool {
	if tool.Connection == "" {
		return tool.Effect == plan.Read && !tool.Go
	}
	if tool.Go && w.goTool(tool.Name) == nil {
		return false
	}
	connection := w.project.Connections[tool.Connection]
	return isScratch(connection) || w.rebuilds(connection) || w.stage.RealReads && tool.Effect == plan.Read
}

// goTool returns nil for a tool that only the user's own worker has.
func (w *world) goTool(name string) *activities.GoTool {
	at := slices.IndexFunc(w.stage.GoTools, func(tool activities.GoTool) bool { return tool.Name == name })
	if at < 0 {
		return nil
	}
	return &w.stage.GoTools[at]
}

func (w *world) close() {
	for _, connection := range w.real {
		_ = connection.Close() // the outcome stands
	}
}

func (w *world) tools() (all []activities.GoTool) {
	for name := range w.plan.Tools {
		all = append(all, activities.GoTool{GoTool: definitions.GoTool{Name: name}, Do: func(ctx context.Context, given activities.Call) (any, error) {
			call := Call{Tool: name, key: given.IdempotencyKey()}
			if err := given.Decode(&call.Args); err != nil {
				return nil, err
			}
			w.mu.Lock()
			defer w.mu.Unlock()
			if name == effectsTool {
				return w.lookForEffect(call.Args)
			}
			return w.meet(call, func() (any, error) { return w.carryOut(context.WithoutCancel(ctx), call, given) })
		}})
	}
	return all
}

func (w *world) lookForEffect(wanted value.Object) (any, error) {
	for _, effect := range slices.Backward(w.effects) {
		if effect.Tool == wanted["tool"] && value.Equal(effect.Args, wanted["args"]) {
			return effect.Result, nil
		}
	}
	return nil, wire.Fail(wire.NotFound, "rehearsed_write_missing", "the write is not there")
}

// carryOut answers a call, and counts a write as an effect. That of an idempotent tool counts once per key.
func (w *world) carryOut(ctx context.Context, call Call, given activities.Call) (_ any, err error) {
	tool := w.project.Tools[call.Tool]
	if i := slices.IndexFunc(w.effects, func(effect Call) bool { return effect.key == call.key }); i >= 0 && tool.Idempotent {
		return w.effects[i].Result, nil
	}
	call.Result, err = w.answer(ctx, tool, call, given)
	w.calls = append(w.calls, call)
	if err == nil && tool.Effect == plan.Write {
		w.effects = append(w.effects, call)
	}
	return call.Result, err
}

// mockFor returns the first mock that fits, if any does.
func (w *world) mockFor(call Call) (*plan.Mock, error) {
	for _, mock := range w.test.Mocks {
		if mock.Tool != call.Tool || mock.Times > 0 && w.used[mock] >= mock.Times {
			continue
		}
		if fits, err := mock.When.Holds(w.env().With("args", call.Args)); fits || err != nil {
			return mock, err
		}
	}
	return nil, nil
}

func (w *world) answer(ctx context.Context, tool *plan.Tool, call Call, given activities.Call) (any, error) {
	switch mock, err := w.mockFor(call); {
	case err != nil:
		return nil, w.problem("a mock of %s is wrong: %v", tool.Name, err)
	case mock != nil:
		return w.mock(mock, w.env().With("args", call.Args))
	case !w.isReal(tool):
		return nil, w.problem("no mock fits the call %s %s; add one under mocks", tool.Name, value.Shorten(value.JSON(call.Args), 500))
	case tool.Connection == "":
		return w.goTool(tool.Name).Do(ctx, given)
	}
	ctx, cancel := context.WithTimeout(ctx, tool.Timeout.Std())
	defer cancel()
	request := wire.Request{Tool: tool, Args: call.Args, Vars: w.project.Vars, Calendar: w.project.Calendar()}
	result, failure := connect.Call(ctx, w.real[tool.Connection], request, call.key, func(ctx context.Context) (any, error) {
		return w.goTool(tool.Name).Do(ctx, given)
	})
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

func (w *world) mock(mock *plan.Mock, env expr.Env) (any, error) {
	w.used[mock]++
	if mock.Error != "" {
		return nil, wire.Fail(wire.Kind(mock.Error), "mock_error", "the mock of {tool} says {kind}", mock.Tool, mock.Error)
	}
	result, err := expr.Render(mock.Result, env)
	if err == nil {
		result, err = w.project.Tools[mock.Tool].Returns.Fit(result)
	}
	if err != nil {
		return nil, w.problem("a mock of %s is wrong: %v", mock.Tool, err)
	}
	return result, nil
}

// problem fails the case, and the call.
func (w *world) problem(format string, args ...any) error {
	text := fmt.Sprintf(format, args...)
	w.problems = append(w.problems, text)
	return wire.Fail(wire.Rejected, "rehearsal_problem", "{text}", text)
}

func (w *world) env() expr.Env {
	return expr.Env{Vars: w.vars, Calendar: w.project.Calendar()}.With("effects", listOf(w.effects))
}

func listOf[T any](all []T) []any {
	list := []any{}
	if len(all) > 0 {
		_ = value.Convert(all, &list) // it is all JSON
	}
	return list
}
