package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// settings types the parts that see env, and so can hold secrets.
func (in *inferrer) settings() {
	for _, model := range inFileOrder(in.compilation, &in.project.Models) {
		in.templates(envScope, &model.BaseURL, &model.APIKey, &model.Model, &model.ContextWindow, &model.Headers)
	}
	withData := envScope.With("data", expr.String)
	for _, connection := range inFileOrder(in.compilation, &in.project.Connections) {
		in.templates(envScope, &connection.HTTP, &connection.Mail)
		if connection.SQL != nil {
			in.template(&connection.SQL.URL, withData)
		}
		in.template(&connection.MCP, withData)
		if connection.Workspace != nil {
			in.template(&connection.Workspace.Dir, withData)
		}
	}
	for _, channel := range in.project.Notify {
		in.template(channel, envScope)
	}
	if sso := in.project.SSO; sso != nil {
		in.templates(envScope, &sso.Issuer, &sso.ClientID, &sso.ClientSecret)
	}
}

// policyRule types a rule for any arguments. checkPolicyArguments tries it with those of each of its tools.
func (in *inferrer) policyRule(rule *plan.Rule) {
	write := expr.ObjectOf(expr.Fields{"tool": expr.OneOf(value.Keys(in.project.Tools)...), "args": expr.Any})
	scope := in.base.With("run", runType).With("caller", oneOf(wire.ByStep, wire.ByAgent, wire.ByCheck, wire.ByUndo)).
		With("writes", expr.ListOf(write)).With("args", expr.Any)
	in.condition(&rule.When, scope)
	in.assignment(&rule.Assignment, scope)
}

func (in *inferrer) trigger(trigger *plan.Trigger) {
	scope := in.base
	if in.given(&trigger.Webhook) {
		in.template(&trigger.Secret, envScope)
		scope = scope.With("body", expr.Any).With("headers", expr.Headers)
		in.condition(&trigger.When, scope)
		in.template(&trigger.ID, scope)
	}
	if in.given(&trigger.Mailbox) {
		scope = scope.With("mail", expr.FromSchema(schema.Mail()))
	}
	if in.given(&trigger.Event) {
		in.templates(scope, &trigger.Key, &trigger.With)
		return
	}
	workflow := in.project.Workflows[trigger.Workflow]
	if workflow == nil {
		return
	}
	input := workflow.Input
	if in.given(&trigger.Folder) {
		files := fileInputs(workflow)
		if len(files) != 1 {
			return
		}
		input = input.Without(files)
	}
	if in.given(&trigger.With) || !in.given(&trigger.Webhook) && !in.given(&trigger.Mailbox) { // These two have an input by default.
		in.arguments(&trigger.With, argumentSite{input: input, callee: "workflow " + workflow.Name, required: new(in.place(&trigger.Workflow))}, scope)
	}
}

func (in *inferrer) testFile(file *plan.TestFile) {
	tested := in.project.Workflows[file.Workflow]
	calls := expr.ListOf(expr.ObjectOf(expr.Fields{"tool": expr.OneOf(value.Keys(in.project.Tools)...), "args": expr.Any, "result": expr.Any}))
	scope := expr.Scope{}.With("vars", expr.TypeOf(in.project.Vars)).With("input", expr.FromSchema(tested.Input)).With("effects", calls)
	for _, mock := range in.mocksOf(file) {
		in.mock(mock, scope)
	}

	task := expr.ObjectOf(expr.Fields{
		"kind": oneOf(wire.ApprovalTask, wire.QuestionTask, wire.UnknownWriteTask, wire.BlockedTask),
		"step": expr.String, "title": expr.String, "tool": expr.String, "args": expr.Any, "roles": expr.ListOf(expr.String),
		"people": expr.ListOf(expr.String), "not_by": expr.ListOf(expr.String),
	})
	scope = scope.With("status", oneOf(wire.Statuses...)).With("result", expr.FromSchema(tested.Output)).With("error", errorType).
		With("calls", calls).With("tasks", expr.ListOf(task)).With("turns", expr.Number).With("elapsed", expr.Duration)
	for _, test := range file.Cases {
		for _, expectation := range test.Expect {
			in.condition(&expectation.Holds, scope)
		}
	}
}

func (in *inferrer) mock(mock *plan.Mock, scope expr.Scope) {
	tool := in.toolNamed(&mock.Tool)
	if tool == nil {
		return
	}
	scope = scope.With("args", expr.FromSchema(tool.Input))
	in.condition(&mock.When, scope)
	if mock.Error == "" {
		in.template(&mock.Result, scope)
	}
}
