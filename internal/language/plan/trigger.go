package plan

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// Trigger starts runs, or sends events, while a worker is up.
type Trigger struct {
	Folder   string         `json:"folder,omitempty" doc:"A run for each file that is put there."`
	Quiet    value.Duration `json:"quiet,omitempty" doc:"How long a file must stay unchanged to count as complete. Default: 3s."`
	Schedule string         `json:"schedule,omitempty" doc:"Cron, in the project's time zone: minute hour day month weekday."`
	Overlap  Overlap        `json:"overlap,omitempty" enum:"allow,skip,wait" doc:"If an earlier run is still open at a schedule's time: start another, start none, or start when it has ended. Default: allow."`
	Mailbox  *Mailbox       `json:"mailbox,omitempty" doc:"A run for each mail that arrives there."`
	Webhook  string         `json:"webhook,omitempty" doc:"A name. It answers at /hooks/NAME."`
	Secret   expr.Text      `json:"secret,omitempty" doc:"What the webhook's sender signs with, or its token, as ${env.NAME}."`
	Auth     *WebhookAuth   `json:"auth,omitempty" doc:"How the sender proves that it has the secret. Default: standard."`
	ID       expr.Text      `json:"id,omitempty" doc:"What a delivery and its repeats have in common. It sees body and headers. Default: the scheme's own."`
	When     expr.Expr      `json:"when,omitempty" doc:"CEL over body and headers. A delivery for which it does not hold is ignored."`

	Workflow string        `json:"workflow,omitempty" doc:"What to start."`
	Event    string        `json:"event,omitempty" doc:"What a webhook sends instead."`
	Key      expr.Text     `json:"key,omitempty" doc:"The event's key. It sees body and headers."`
	With     expr.Template `json:"with,omitempty" doc:"The input, or the event's data. For a webhook it sees headers, and body, which is the default. For a mailbox it sees mail; the default is {mail: ${mail}}."`

	// FileField is the input of the workflow that gets a folder's file.
	FileField string `json:"file_field,omitempty" syntax:"-"`
}

// Overlap is what a schedule does at a time when an earlier run is still open.
type Overlap string

// The choices besides allow.
const (
	SkipOverlap Overlap = "skip"
	WaitOverlap Overlap = "wait"
)

// Channel is a way to tell people of a task or a failed run.
type Channel struct {
	SMTP    *SMTP     `json:"smtp,omitempty" doc:"Mail to those who can act on it."`
	Webhook expr.Text `json:"webhook,omitempty" doc:"An address to post it to."`
	Secret  expr.Text `json:"secret,omitempty" doc:"A whsec_ secret to sign that with, as ${env.NAME}."`
	About   []Topic   `json:"about,omitempty" enum:"tasks,failures" doc:"What it hears of. Default: both."`
}

// Topic is a kind of thing that a channel hears of.
type Topic string

// The topics.
const (
	Tasks    Topic = "tasks"
	Failures Topic = "failures"
)

// Topics returns what the channel hears of.
func (c *Channel) Topics() []Topic {
	if len(c.About) == 0 {
		return []Topic{Tasks, Failures}
	}
	return c.About
}

// SMTP is a mail server.
type SMTP struct {
	Server expr.Text `json:"server" syntax:"required" doc:"HOST:PORT. Any but this machine must offer TLS."`
	From   expr.Text `json:"from" syntax:"required" doc:"The sender's address."`
	To     []string  `json:"to,omitempty" doc:"Addresses that get every notice."`
	MailLogin
}
