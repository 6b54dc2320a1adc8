package definitions

import (
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (l *loader) loadTests() {
	for _, n := range l.readAll("tests") {
		var file plan.TestFile
		l.decode(n, &file, "a file of tests")
		workflow := l.project.Workflows[file.Workflow]
		if workflow == nil {
			if n.get("workflow").usable() {
				l.fault(n.place("workflow"), "unknown workflow %q%s", file.Workflow, suggest(file.Workflow, value.Keys(l.project.Workflows)))
			}
			continue
		}

		c := testChecker{&checker{loader: l}, workflow}
		c.mocks(file.Mocks, n.get("mocks"))
		for _, mock := range file.Mocks {
			mock.Shared = true
		}
		for i, test := range file.Cases {
			if entry := n.get("cases").item(i); entry.usable() {
				c.testCase(test, entry)
			}
			test.Workflow, test.File, test.Mocks = file.Workflow, n.at.file.name, slices.Concat(test.Mocks, file.Mocks)
		}
		l.project.Cases = append(l.project.Cases, file.Cases...)
	}
}

type testChecker struct {
	*checker
	tested *plan.Workflow
}

func (c testChecker) callsType() *expr.Type {
	return expr.ListOf(expr.ObjectOf(expr.Fields{"tool": expr.OneOf(value.Keys(c.project.Tools)...), "args": expr.Any, "result": expr.Any}))
}

func (c testChecker) scope() expr.Scope {
	return expr.Scope{}.With("vars", expr.TypeOf(c.project.Vars)).With("input", expr.FromSchema(c.tested.Input)).With("effects", c.callsType())
}

func (c testChecker) mocks(mocks []*plan.Mock, n *node) {
	for i, mock := range mocks {
		n := n.item(i)
		tool := c.tool(n.get("tool"))
		if tool == nil {
			continue
		}
		scope := c.scope().With("args", expr.FromSchema(tool.Input))
		c.condition(n.get("when"), scope)
		switch {
		case mock.Error != "":
			c.forbid(n, `does not go with "error"; remove one`, "result")
		case n.has("result"):
			c.fit(n.get("result"), tool.Returns, "the result of "+tool.Name, scope)
		case tool.Returns != nil && !n.unknown:
			c.fault(n.at, `a mock of %s needs "error", or a "result" like %s`, tool.Name, tool.Returns.Sketch())
		}
	}
}

func (c testChecker) testCase(test *plan.TestCase, n *node) {
	c.mocks(test.Mocks, n.get("mocks"))
	if _, err := (expr.Calendar{}).Moment(test.Now); err != nil && n.get("now").usable() {
		c.fault(n.place("now"), "%v", err)
	}
	for i := range test.Model {
		if turn := n.get("model").item(i); turn.usable() {
			turn.name, turn.key = "a turn", turn.at
			c.exactlyOne(turn, "calls", "answer")
		}
	}

	task := expr.ObjectOf(expr.Fields{
		"kind": oneOf(wire.ApprovalTask, wire.QuestionTask, wire.UnknownWriteTask, wire.BlockedTask),
		"step": expr.String, "title": expr.String, "tool": expr.String, "args": expr.Any, "roles": expr.ListOf(expr.String),
	})
	scope := c.scope().With("status", oneOf(wire.Statuses...)).With("result", expr.FromSchema(c.tested.Output)).With("error", expr.Union(errorType, expr.Null)).
		With("calls", c.callsType()).With("tasks", expr.ListOf(task)).With("turns", expr.Number).With("elapsed", expr.Duration)
	for i, expectation := range test.Expect {
		n := n.get("expect").item(i)
		reads := c.condition(n.get("holds"), scope).Reads
		expectation.Place = n.at.String()
		expectation.OfTheEnd = slices.ContainsFunc(reads, func(path expr.Path) bool { return path[0] == "status" || path[0] == "error" })
		expectation.OfTheCourse = slices.ContainsFunc(reads, func(path expr.Path) bool {
			return slices.Contains([]string{"calls", "effects", "tasks", "turns", "elapsed"}, path[0])
		})
	}
	if len(test.Expect) == 0 && n.get("expect").usable() {
		c.fault(n.place("expect"), "a case must expect something, such as status == 'completed'")
	}
}
