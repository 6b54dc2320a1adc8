package definitions

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

const defaultQuiet = value.Duration(3 * time.Second)

var (
	hookName    = regexp.MustCompile(`^[\w-]{1,64}$`)
	projectsOwn = regexp.MustCompile(`^(\.|\.bridle|\.git|tools|workflows|tests|skills(/.*)?)$`)
)

func (c *checker) triggers() {
	taken := map[[2]string]bool{}
	for i, trigger := range c.project.Triggers {
		n := c.root.get("triggers").item(i)
		if !n.usable() {
			continue
		}
		n.name, n.key = "a trigger", n.at
		c.exactlyOne(n, "folder", "schedule", "webhook")
		c.exactlyOne(n, "workflow", "event")
		source := [2]string{path.Clean(trigger.Folder), trigger.Webhook}
		if taken[source] && !n.has("schedule") {
			c.fault(n.at, "an earlier trigger has this folder or webhook; give each its own")
		}
		taken[source] = true
		c.target(trigger, n, c.source(trigger, n))
	}
	for i := range c.project.Notify {
		if n := c.root.get("notify").item(i); n.usable() {
			n.name, n.key = "notify", n.at
			c.exactlyOne(n, "smtp", "webhook")
			c.template(n, envScope)
		}
	}
}

// source returns what the trigger's templates see.
func (c *checker) source(trigger *plan.Trigger, n *node) expr.Scope {
	if folder := n.get("folder"); folder == nil {
		c.forbid(n, "is for a folder", "quiet")
	} else if trigger.Quiet = cmp.Or(trigger.Quiet, defaultQuiet); projectsOwn.MatchString(path.Clean(trigger.Folder)) {
		c.refuse(folder, "its files are moved away, so this must be a folder of its own")
	}
	if schedule := n.get("schedule"); schedule.usable() {
		switch times, err := cron.ParseStandard(trigger.Schedule); {
		case err != nil:
			c.fault(schedule.at, `this is not a schedule like "0 7 * * 1-5": %v`, err)
		case times.Next(time.Now()).IsZero():
			c.fault(schedule.at, "this schedule never fires; check its day and month")
		case dayAndWeekday(trigger.Schedule):
			c.warn(schedule.at, "it fires only where both the day and the weekday fit, unlike cron")
		}
	}
	if !n.has("webhook") {
		c.forbid(n, "is for a webhook", "secret", "event")
		return c.base
	}
	if !hookName.MatchString(trigger.Webhook) {
		c.refuse(n.get("webhook"), "a webhook's name is up to 64 letters, digits, dashes and underscores")
	}
	c.needs(n, "secret", "what its sender signs with")
	c.template(n.get("secret"), envScope)
	return c.base.With("body", expr.Any)
}

func dayAndWeekday(schedule string) bool {
	f := strings.Fields(schedule)
	return len(f) == 5 && f[2] != "*" && f[4] != "*"
}

// awaited warns of an event that no step waits for.
func (c *checker) awaited(event string, at position) {
	if awaited := c.project.AwaitedEvents(); !c.incomplete && awaited[event] == nil {
		c.warn(at, "no step waits for the event %q%s", event, suggest(event, value.Keys(awaited)))
	}
}

func (c *checker) target(trigger *plan.Trigger, n *node, scope expr.Scope) {
	if n.has("event") {
		c.awaited(trigger.Event, n.place("event"))
		c.needs(n, "key", "what the event is about")
		c.template(n.get("key"), scope)
		c.template(n.get("with"), scope)
		return
	}
	c.forbid(n, "is for an event", "key")
	workflow, at := c.project.Workflows[trigger.Workflow], n.place("workflow")
	if workflow == nil {
		if n.get("workflow").usable() && !c.incomplete {
			c.fault(at, "unknown workflow %q%s", trigger.Workflow, suggest(trigger.Workflow, value.Keys(c.project.Workflows)))
		}
		return
	}
	input := workflow.Input
	if n.has("folder") {
		files := slices.DeleteFunc(input.Names(), func(name string) bool { return !input.Property(name).IsFile() })
		if len(files) != 1 {
			c.fault(at, "a folder needs a workflow with one input of the type file, and %s has %d", workflow.Name, len(files))
			return
		}
		trigger.FileField, input = files[0], input.Without(files)
	}
	if n.has("with") || !n.has("webhook") {
		c.arguments(n.get("with"), input, "workflow "+workflow.Name, &at, scope)
	}
}
