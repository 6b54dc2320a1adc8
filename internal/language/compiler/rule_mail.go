package compiler

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkMail makes sure that each use of mail has the server that it needs.
func checkMail(c *compilation) {
	for name, connection := range inFileOrder(c, &c.project.Connections) {
		if c.usable(&connection.Mail) {
			checkMailLogin(c, &connection.Mail.MailLogin)
		}
		if tool := c.project.Tools[name+plan.SendSuffix]; tool != nil && tool.Mail {
			checkMailTool(c, tool, connection.Mail)
		}
	}
	for _, channel := range c.project.Notify {
		if channel.SMTP != nil && c.given(&channel.SMTP.OAuth2) {
			checkMailLogin(c, &channel.SMTP.MailLogin)
		}
	}
	taken := map[[2]string]bool{}
	for trigger := range usableItems(c, c.project.Triggers) {
		if !c.usable(&trigger.Mailbox) {
			continue
		}
		checkMailbox(c, trigger)
		source := [2]string{trigger.Mailbox.Connection, trigger.Mailbox.Folder}
		if taken[source] {
			c.fault(c.place(&trigger.Mailbox), message.New("duplicate_trigger", "an earlier trigger empties this mailbox; give each its own folder"))
		}
		taken[source] = true
	}
	for step := range c.stepsOf(plan.AgentStep) {
		checkReplies(c, step.Agent)
	}
	for step := range c.stepsOf(plan.WaitStep) {
		sendsMail := slices.ContainsFunc(step.inWorkflow.Tools, func(name string) bool { return c.project.Tools[name].Mail })
		if step.Wait.Event == plan.ReplyEvent && sendsMail && !c.hasMailbox() {
			c.warn(c.place(&step.Wait.Event), noMailbox())
		}
	}
}

func (c *compilation) hasMailbox() bool {
	return slices.ContainsFunc(c.project.Triggers, func(trigger *plan.Trigger) bool { return trigger.Mailbox != nil })
}

func noMailbox() message.Message {
	return message.New("no_mailbox", `no reply can arrive, since no trigger reads mail; add one with "mailbox"`)
}

func checkMailLogin(c *compilation, login *plan.MailLogin) {
	if c.given(&login.OAuth2) {
		c.forbid(`does not go with "oauth2"; remove one`, &login.Password)
	}
	if c.given(&login.OAuth2) || c.given(&login.Password) {
		c.needs(&login.User, "whose mailbox it is")
	}
}

// checkMailTool lets a project add to the tool what concerns the write protocol, and nothing that would change what is sent.
func checkMailTool(c *compilation, tool *plan.Tool, connection *plan.MailConnection) {
	if c.isCalled(tool) {
		c.needs(&connection.SMTP, "the server that "+tool.Name+" sends by")
	}
	own := c.node(tool)
	for key, n := range own.entries() {
		if n.at.file == own.at.file && own.at.file == own.key.file && slices.Contains([]string{"input", "returns", "http", "sql", "mcp", "command", "go", "outcomes"}, key) {
			c.fault(n.key, message.New("misplaced_key", "{key:q} {reason}", key, "is not for the tool of a mail connection"))
		}
	}
	if tool.Effect == plan.Read {
		c.fault(c.place(&tool.Effect), message.New("invalid_value", "sending a mail is a write"))
	}
}

func checkMailbox(c *compilation, trigger *plan.Trigger) {
	box := trigger.Mailbox
	switch connection := c.project.Connections[box.Connection]; {
	case connection == nil:
		c.unknownConnection(&box.Connection)
	case c.omitted(&connection.Mail):
		c.fault(c.place(&box.Connection), message.New("wrong_connection", "a mailbox needs a mail connection, which {connection} is not", box.Connection))
	case c.usable(&connection.Mail):
		c.needs(&connection.Mail.IMAP, "the server of the mailbox")
		c.needs(&connection.Mail.User, "whose mailbox it is")
	}
	if strings.EqualFold(box.Folder, box.Done) || strings.EqualFold(box.Folder, box.Refused) {
		c.fault(c.place(&trigger.Mailbox), message.New("invalid_path", "mails are moved out of {folder}, so done and refused must be other folders", box.Folder))
	}
	workflow := c.project.Workflows[trigger.Workflow]
	if workflow == nil || workflow.Input == nil || c.given(&trigger.With) {
		return
	}
	if miss := expr.ObjectOf(expr.Fields{"mail": expr.FromSchema(schema.Mail())}).Misses(workflow.Input); miss != "" {
		c.fault(c.place(&trigger.Workflow), message.New("schema_mismatch", `a mailbox gives its workflow the input "mail: mail", which {workflow} does not take; declare that, or add "with"`, workflow.Name))
	}
}

func checkReplies(c *compilation, agent *plan.Agent) {
	if !c.usable(&agent.Replies) {
		return
	}
	listed := listedTools(agent)
	switch {
	case !slices.ContainsFunc(listed, func(name string) bool { return c.project.Tools[name] == nil || c.project.Tools[name].Mail }):
		c.forbid("needs the tool of a mail connection among the agent's tools", &agent.Replies)
	case slices.ContainsFunc(listed, func(name string) bool { return plan.ModelName(name) == plan.WaitForReplyTool }):
		c.forbid("brings a tool "+plan.WaitForReplyTool+", and the agent has one of that name; rename that", &agent.Replies)
	case !c.hasMailbox():
		c.fault(c.place(&agent.Replies), noMailbox())
	}
}
