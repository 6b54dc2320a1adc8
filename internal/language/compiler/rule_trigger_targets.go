package compiler

import (
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkTriggerTargets makes sure that a trigger starts a workflow that can take its input, or sends an event that is awaited.
func checkTriggerTargets(c *compilation) {
	awaited := c.project.AwaitedEvents()
	for trigger := range usableItems(c, c.project.Triggers) {
		if c.given(&trigger.Event) {
			if !c.incomplete && awaited[trigger.Event] == nil {
				c.warn(c.place(&trigger.Event),
					message.New("unawaited_event", "no step waits for the event {event:q}; {choices}", trigger.Event, suggest(trigger.Event, value.Keys(awaited))))
			}
			c.needs(&trigger.Key, "what the event is about")
			continue
		}
		c.forbid("is for an event", &trigger.Key)
		switch workflow := c.project.Workflows[trigger.Workflow]; {
		case workflow == nil:
			c.unknownWorkflow(&trigger.Workflow)
		case c.given(&trigger.Folder) && len(fileInputs(workflow)) != 1:
			c.fault(c.place(&trigger.Workflow),
				message.New("no_file_input", "a folder needs a workflow with one input of the type file, and {workflow} has {count}", workflow.Name, len(fileInputs(workflow))))
		}
	}
}
