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
	"github.com/bridle/bridle/internal/tools/filetool"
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

// fakeTools answers every tool call of one run.
type fakeTools struct {
	runner  Runner
	test    *plan.TestCase
	project *plan.Project
	// plan has every tool as one written in Go, which is how their calls get here.
	plan *plan.Plan
	vars value.Object
	// real holds the connections that may be used.
	real  map[string]tools.Connection
	files tools.Files

	mu             sync.Mutex
	now            time.Time
	used           map[*plan.Mock]int
	calls, effects []Call
	problems       []string
	faultInjector
}

func newFakeTools(s Runner, test *plan.TestCase, project *plan.Project, input value.Object, data string, files tools.Files, f fault) *fakeTools {
	ft := &fakeTools{
		runner: s, test: test, project: project, plan: project.Plan(test.Workflow).WithoutPausing(), vars: value.Object{"input": input, "vars": project.Vars},
		files: files, real: map[string]tools.Connection{}, used: map[*plan.Mock]int{}, faultInjector: faultInjector{fault: f},
	}
	for name, settings := range project.Connections {
		switch folders := (tools.Folders{Project: s.Dir, Data: data}); {
		case s.RealReads || isScratch(settings):
			ft.real[name] = connect.To(name, settings, folders, files, connect.Rate(settings))
		case ft.rebuilds(settings):
			ft.real[name] = sqltool.NewScratch(name, settings.SQL, folders)
		}
	}
	for name, declared := range ft.plan.Tools {
		tool := *declared
		if check := tool.Check; check != nil && !ft.answers(check.Call) {
			tool.Check = &plan.Check{First: check.First, Invocation: plan.Invocation{Call: effectsTool, With: value.Object{"tool": name, "args": "${args}"}}}
		}
		tool.Connection, tool.BuiltIn, ft.plan.Tools[name] = "", false, &tool
	}
	ft.plan.Tools[effectsTool] = &plan.Tool{Name: effectsTool, Effect: plan.Read, Timeout: value.Duration(time.Minute)}
	return ft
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
func (ft *fakeTools) rebuilds(c *plan.Connection) bool {
	return !ft.runner.RealReads && c.SQL != nil && len(c.SQL.MigrationSets) > 0
}

func (ft *fakeTools) answers(name string) bool {
	return ft.isReal(ft.project.Tools[name]) || slices.ContainsFunc(ft.test.Mocks, func(m *plan.Mock) bool { return m.Tool == name })
}

func (ft *fakeTools) isReal(tool *plan.Tool) bool {
	if tool.Connection == "" {
		return tool.Effect == plan.Read && !tool.Go
	}
	if tool.Go && ft.goTool(tool.Name) == nil {
		return false
	}
	connection := ft.project.Connections[tool.Connection]
	return isScratch(connection) || ft.rebuilds(connection) || ft.runner.RealReads && tool.Effect == plan.Read
}

// goTool returns nil for a tool that only the user's own worker has.
func (ft *fakeTools) goTool(name string) *activities.GoTool {
	at := slices.IndexFunc(ft.runner.GoTools, func(tool activities.GoTool) bool { return tool.Name == name })
	if at < 0 {
		return nil
	}
	return &ft.runner.GoTools[at]
}

func (ft *fakeTools) close() {
	for _, connection := range ft.real {
		_ = connection.Close() // the outcome stands
	}
}

func (ft *fakeTools) asGoTools() (all []activities.GoTool) {
	for name := range ft.plan.Tools {
		all = append(all, activities.GoTool{GoTool: definitions.GoTool{Name: name}, Do: func(ctx context.Context, given activities.Call) (any, error) {
			call := Call{Tool: name, key: given.IdempotencyKey()}
			if err := given.Decode(&call.Args); err != nil {
				return nil, err
			}
			ft.mu.Lock()
			defer ft.mu.Unlock()
			if name == effectsTool {
				return ft.lookForEffect(call.Args)
			}
			return ft.callWithFault(call, func() (any, error) { return ft.carryOut(context.WithoutCancel(ctx), call, given) })
		}})
	}
	return all
}

func (ft *fakeTools) lookForEffect(wanted value.Object) (any, error) {
	for _, effect := range slices.Backward(ft.effects) {
		if effect.Tool == wanted["tool"] && value.Equal(effect.Args, wanted["args"]) {
			return effect.Result, nil
		}
	}
	return nil, wire.Fail(wire.NotFound, "rehearsed_write_missing", "the write is not there")
}

// carryOut answers a call, and counts a write as an effect. An idempotent write counts once per key.
func (ft *fakeTools) carryOut(ctx context.Context, call Call, given activities.Call) (_ any, err error) {
	tool := ft.project.Tools[call.Tool]
	if i := slices.IndexFunc(ft.effects, func(effect Call) bool { return effect.key == call.key }); i >= 0 && tool.Idempotent {
		return ft.effects[i].Result, nil
	}
	call.Result, err = ft.answer(ctx, tool, call, given)
	ft.calls = append(ft.calls, call)
	if err == nil && tool.Effect == plan.Write {
		ft.effects = append(ft.effects, call)
	}
	return call.Result, err
}

// mockFor returns the first mock that fits, if any does.
func (ft *fakeTools) mockFor(call Call) (*plan.Mock, error) {
	for _, mock := range ft.test.Mocks {
		if mock.Tool != call.Tool || mock.Times > 0 && ft.used[mock] >= mock.Times {
			continue
		}
		if fits, err := mock.When.Holds(ft.env().With("args", call.Args)); fits || err != nil {
			return mock, err
		}
	}
	return nil, nil
}

func (ft *fakeTools) answer(ctx context.Context, tool *plan.Tool, call Call, given activities.Call) (any, error) {
	switch mock, err := ft.mockFor(call); {
	case err != nil:
		return nil, ft.problem("a mock of %s is wrong: %v", tool.Name, err)
	case mock != nil:
		return ft.mock(ctx, mock, ft.env().With("args", call.Args))
	case !ft.isReal(tool):
		return nil, ft.problem("no mock fits the call %s %s; add one under mocks", tool.Name, value.Shorten(value.JSON(call.Args), 500))
	case tool.Connection == "" && !tool.BuiltIn:
		return ft.goTool(tool.Name).Do(ctx, given)
	}
	ctx, cancel := context.WithTimeout(ctx, tool.Timeout.Std())
	defer cancel()
	request := wire.Request{Tool: tool, Args: call.Args, Vars: ft.project.Vars, Calendar: ft.project.Calendar()}
	connection := ft.real[tool.Connection]
	if tool.BuiltIn {
		connection = filetool.Tools{Files: ft.files}
	}
	result, failure := connect.Call(ctx, connection, request, call.key, func(ctx context.Context) (any, error) {
		return ft.goTool(tool.Name).Do(ctx, given)
	})
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

func (ft *fakeTools) mock(ctx context.Context, mock *plan.Mock, env expr.Env) (any, error) {
	ft.used[mock]++
	if mock.Error != "" {
		return nil, wire.Fail(wire.Kind(mock.Error), "mock_error", "the mock of {tool} says {kind}", mock.Tool, mock.Error)
	}
	result, err := expr.Render(mock.Result, env)
	returns := ft.project.Tools[mock.Tool].Returns
	if err == nil {
		result, err = ft.runner.withFiles(ctx, ft.files, returns, result)
	}
	if err == nil {
		result, err = returns.Fit(result)
	}
	if err != nil {
		return nil, ft.problem("a mock of %s is wrong: %v", mock.Tool, err)
	}
	return result, nil
}

// problem fails the case, and the call.
func (ft *fakeTools) problem(format string, args ...any) error {
	text := fmt.Sprintf(format, args...)
	ft.problems = append(ft.problems, text)
	return wire.Fail(wire.Rejected, "rehearsal_problem", "{text}", text)
}

func (ft *fakeTools) env() expr.Env {
	return expr.Env{Vars: ft.vars, Calendar: ft.project.Calendar()}.With("effects", listOf(ft.effects))
}

func listOf[T any](all []T) []any {
	list := []any{}
	if len(all) > 0 {
		_ = value.Convert(all, &list) // it is all JSON
	}
	return list
}
