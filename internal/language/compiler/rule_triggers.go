package compiler

import (
	"path"
	"regexp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

var projectFolder = regexp.MustCompile(`^(\.|\.bridle|\.git|tools|workflows|tests|translations|skills(/.*)?)$`)

// checkTriggers gives each trigger one source of its own and one target, and each channel of notify one way.
func checkTriggers(c *compilation) {
	type source struct{ folder, webhook string }
	taken := map[source]bool{}
	for trigger := range usableItems(c, c.project.Triggers) {
		c.exactlyOne(&trigger.Folder, &trigger.Mailbox, &trigger.Schedule, &trigger.Webhook)
		c.exactlyOne(&trigger.Workflow, &trigger.Event)
		own := source{path.Clean(trigger.Folder), trigger.Webhook}
		if taken[own] && !c.given(&trigger.Schedule) && !c.given(&trigger.Mailbox) {
			c.fault(c.node(trigger).at, message.New("duplicate_trigger", "an earlier trigger has this folder or webhook; give each its own"))
		}
		taken[own] = true
		if !c.given(&trigger.Schedule) {
			c.forbid("is for a schedule", &trigger.Overlap)
		}
		checkFolder(c, trigger)
	}
	for _, channel := range c.project.Notify {
		c.exactlyOne(&channel.SMTP, &channel.Webhook)
		if about := c.node(&channel.About); about.usable() && len(about.items()) == 0 {
			c.fault(about.at, message.New("empty_list", `"about" needs at least one topic; leave it out for all`))
		}
	}
}

func checkFolder(c *compilation, trigger *plan.Trigger) {
	switch {
	case !c.given(&trigger.Folder):
		c.forbid("is for a folder", &trigger.Quiet)
	case projectFolder.MatchString(path.Clean(trigger.Folder)):
		c.faultIn(c.node(&trigger.Folder), message.New("invalid_path", "its files are moved away, so this must be a folder of its own"))
	}
}
