package plan

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	// SendSuffix ends the name of a mail connection's tool.
	SendSuffix = ".send"
	// ReplyEvent is sent for a mail that answers one of Bridle's. Its key is the id of that one.
	ReplyEvent = "mail.reply"
	// WaitForReplyTool is what an agent with replies waits by.
	WaitForReplyTool = "wait_for_reply"
)

// MailConnection is a mail account.
type MailConnection struct {
	From expr.Text `json:"from" syntax:"required" doc:"The sender, such as Support <support@example.com>."`
	SMTP expr.Text `json:"smtp,omitempty" doc:"HOST:PORT, to send. Any but this machine must offer TLS."`
	IMAP expr.Text `json:"imap,omitempty" doc:"HOST:PORT, for a mailbox trigger. Any but this machine must offer TLS."`
	MailLogin
}

// MailLogin is how to sign in to a mail server.
type MailLogin struct {
	User     expr.Text `json:"user,omitempty" doc:"To sign in with."`
	Password expr.Text `json:"password,omitempty" doc:"As ${env.NAME}."`
	OAuth2   *OAuth2   `json:"oauth2,omitempty" doc:"In place of a password: client credentials, which are exchanged for a token."`
}

// Mailbox is a folder of a mail account, in which each mail becomes a run or a reply.
type Mailbox struct {
	Connection string         `json:"connection" syntax:"required,short" doc:"A mail connection with imap."`
	Folder     string         `json:"folder,omitempty" doc:"The folder to empty. Default: INBOX."`
	Done       string         `json:"done,omitempty" doc:"Where a mail goes once its run is durable. Default: Done."`
	Refused    string         `json:"refused,omitempty" doc:"Where a mail goes that can start no run. Default: Refused."`
	Every      value.Duration `json:"every,omitempty" doc:"How often to look. Default: 30s."`
}
