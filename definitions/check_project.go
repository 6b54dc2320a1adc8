package definitions

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	languageVersion = 1
	defaultWindow   = 128_000
	smallestWindow  = 1000
	defaultTurnTime = value.Duration(5 * time.Minute)
)

var envScope = expr.Scope{}.With("env", expr.MapOf(expr.String))

func (l *loader) check() {
	c := &checker{loader: l, base: expr.Scope{}.With("vars", expr.TypeOf(l.project.Vars)), results: map[string]*expr.Type{}}
	if l.root.get("vars").broken() {
		c.base = c.base.With("vars", expr.Any)
	}
	c.settings()
	for name, n := range l.root.get("models").entries() {
		c.model(l.project.Models[name], n)
	}
	c.connections()
	c.allTools()
	for i, rule := range l.project.Policy {
		c.rule(rule, l.root.get("policy").item(i))
	}
	for _, name := range value.Keys(l.project.Workflows) {
		c.resultOf(name)
	}
	c.triggers()
}

func (c *checker) settings() {
	if n := c.root.get("version"); n.usable() && c.project.Version != languageVersion {
		c.fault(n.at, "this build reads version %d of the language; upgrade Bridle for version %s", languageVersion, n.text)
	}
	if _, err := time.LoadLocation(c.project.Timezone); err != nil || c.project.Timezone == "Local" {
		c.fault(c.root.place("timezone"), "unknown time zone %q; name one such as Europe/Berlin", c.project.Timezone)
	}
	for i, day := range c.project.Holidays {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			c.refuse(c.root.get("holidays").item(i), "%q is not a date; write it like 2026-12-25", day)
		}
	}
}

func (c *checker) model(model *plan.Model, n *node) {
	if n.name == plan.Person {
		c.fault(n.key, "%q means that a person does the step; give the model another name", plan.Person)
	}
	for _, name := range []string{"base_url", "api_key", "model", "headers"} {
		c.template(n.get(name), envScope)
	}
	model.Timeout, model.ContextWindow = cmp.Or(model.Timeout, defaultTurnTime), cmp.Or(model.ContextWindow, defaultWindow)
	if model.ContextWindow < smallestWindow {
		c.refuse(n.get("context_window"), "the window is counted in tokens, and must be at least %d", smallestWindow)
	}
	models := c.project.Models
	if fallback := n.get("fallback"); fallback.usable() && models[model.Fallback] == nil {
		c.fault(fallback.at, "unknown model %q%s", model.Fallback, suggest(model.Fallback, value.Keys(models)))
	}
	for next, hops := model.Fallback, 0; models[next] != nil && hops < len(models); next, hops = models[next].Fallback, hops+1 {
		if next == n.name {
			c.fault(n.place("fallback"), "the fallbacks lead back to %q; remove one", n.name)
			break
		}
	}
}

var bareExpression = regexp.MustCompile(`"(run|args|vars|writes)\.`)

func (c *checker) rule(rule *plan.Rule, n *node) {
	if !n.usable() {
		return
	}
	rule.Place = n.at.String()
	if rule.Then != plan.Approve && n.get("then").usable() {
		c.forbid(n, "is only for a rule with then: approve", "by", "expires", "approvals", "not_by", "escalate")
	}
	names := value.Keys(c.project.Tools)
	for i, pattern := range rule.Tools {
		if !c.incomplete && !slices.ContainsFunc(names, func(name string) bool { return plan.Matches(pattern, name) }) {
			c.refuse(n.get("tools").item(i), "no tool matches %q%s", pattern, suggest(pattern, names))
		}
	}
	// A rule that cannot be evaluated denies, so it must be right for each of its tools.
	scope := c.base.With("run", runType).With("caller", oneOf(wire.ByStep, wire.ByAgent, wire.ByCheck, wire.ByUndo))
	scope = scope.With("writes", expr.ListOf(expr.ObjectOf(expr.Fields{"tool": expr.OneOf(names...), "args": expr.Any})))
	faults := len(c.diagnostics)
	before := len(c.reads)
	c.condition(n.get("when"), scope.With("args", expr.Any))
	c.template(n.get("not_by"), scope.With("args", expr.Any))
	if bareExpression.MatchString(value.JSON(rule.NotBy)) {
		c.refuse(n.get("not_by"), `this is taken as a person's name; write an expression like "${run.started_by}"`)
	}
	rule.CountsWrites = slices.ContainsFunc(c.reads[before:], func(path expr.Path) bool { return path[0] == "writes" })
	rule.ReadsClock = slices.ContainsFunc(c.reads[before:], func(path expr.Path) bool {
		return path[0] == "run" && (len(path) == 1 || path[1] == "now" || path[1] == "today")
	})
	for _, name := range names {
		if rule.Covers(name) && len(c.diagnostics) == faults {
			scope := scope.With("args", expr.FromSchema(c.project.Tools[name].Input))
			c.condition(n.get("when"), scope)
			if notBy := n.get("not_by"); notBy != nil {
				c.fit(notBy, schema.Schema{"type": "array", "items": value.Object{"type": "string"}}, `"not_by"`, scope)
			}
		}
	}
}
