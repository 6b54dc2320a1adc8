package mailtool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/bridle/bridle/internal/formats/eml"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/oauth"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// Connection is a mail account as a tool.
type Connection struct {
	account  Account
	settings *plan.MailConnection
	files    tools.Files
}

// New does not connect yet.
func New(name string, settings *plan.MailConnection, files tools.Files) *Connection {
	return &Connection{Account{"connection " + name, settings.SMTP, settings.MailLogin, new(oauth.Source)}, settings, files}
}

// Close implements tools.Connection.
func (*Connection) Close() error { return nil }

// A letter is the arguments of the tool.
type letter struct {
	To          addresses    `json:"to"`
	CC          addresses    `json:"cc"`
	BCC         addresses    `json:"bcc"`
	ReplyTo     string       `json:"reply_to"`
	Subject     string       `json:"subject"`
	Text        string       `json:"text"`
	HTML        string       `json:"html"`
	Attachments []value.File `json:"attachments"`
	InReplyTo   string       `json:"in_reply_to"`
}

// addresses may be written as one. Text with a comma is never taken for two, so that policy sees each recipient.
type addresses []string

func (a *addresses) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(a))
}

// Call implements tools.Connection.
func (c *Connection) Call(ctx context.Context, request wire.Request, idempotencyKey string) (any, *wire.Failure) {
	var keeper secrets.Keeper
	message, failure := c.compose(ctx, request.Args, &keeper)
	if failure != nil {
		return keeper.Hide(nil, failure)
	}
	sender := message.GetFrom()[0].Address
	id := "bridle." + value.Hash(idempotencyKey, request.Args)[:32] + sender[strings.LastIndex(sender, "@"):]
	message.SetMessageIDWithValue(id)
	return keeper.Hide(value.Object{"id": id}, c.account.Send(ctx, message, &keeper))
}

var ownID = regexp.MustCompile(`^bridle\.[0-9a-f]{32}@`)

// Answered returns the id of the last of Bridle's mails that a person's mail refers to, if there is one.
func Answered(m eml.Mail) string {
	for _, id := range slices.Backward(append(slices.Clone(m.References), m.InReplyTo)) {
		if ownID.MatchString(id) && !m.Automatic {
			return id
		}
	}
	return ""
}

// NewMessage begins a mail that says that a program has sent it, so that absence notices do not answer it.
func NewMessage(subject, text string) *mail.Msg {
	m := mail.NewMsg(mail.WithNoDefaultUserAgent())
	m.SetGenHeader("Auto-Submitted", "auto-generated")
	m.Subject(strings.Join(strings.Fields(subject), " "))
	m.SetBodyString(mail.TypeTextPlain, text)
	return m
}

var plainID = regexp.MustCompile(`^[!-;=?-~]*$`)

func (c *Connection) compose(ctx context.Context, args value.Object, keeper *secrets.Keeper) (*mail.Msg, *wire.Failure) {
	var l letter
	err := value.Convert(args, &l)
	m := NewMessage(l.Subject, l.Text)
	if err := m.From(keeper.Text(c.settings.From, c.account.Owner)); err != nil {
		return nil, cmp.Or(keeper.Failure(), wire.Fail(wire.Forbidden, "bad_sender", `the "from" of {who} is not an address; correct it`, c.account.Owner))
	}
	err = cmp.Or(err, m.To(l.To...), m.Cc(l.CC...), m.Bcc(l.BCC...))
	if l.ReplyTo != "" {
		err = cmp.Or(err, m.ReplyTo(l.ReplyTo))
	}
	if !plainID.MatchString(l.InReplyTo) {
		err = cmp.Or(err, errors.New("in_reply_to is not the id of a mail"))
	} else if l.InReplyTo != "" {
		m.SetGenHeader(mail.HeaderInReplyTo, "<"+l.InReplyTo+">")
		m.SetGenHeader(mail.HeaderReferences, "<"+l.InReplyTo+">")
	}
	if err != nil {
		return nil, wire.Fail(wire.Invalid, "mail_unfit", "the mail cannot be made: {cause}; give several addresses as a list", err)
	}
	if l.HTML != "" {
		m.AddAlternativeString(mail.TypeTextHTML, l.HTML)
	}
	return m, c.attach(ctx, m, l.Attachments)
}

func (c *Connection) attach(ctx context.Context, m *mail.Msg, files []value.File) *wire.Failure {
	total := 0
	for _, file := range files {
		content, failure := c.files.Open(ctx, file)
		if failure != nil {
			return failure
		}
		total += len(content)
		if total > value.MaxFileSize {
			return wire.Fail(wire.Limit, "mail_too_large", "the attachments are over {megabytes} MB in all; send fewer in one mail", value.MaxFileSize>>20)
		}
		m.AttachReadSeeker(file.Name, bytes.NewReader(content), mail.WithFileContentType(mail.ContentType(tools.MediaType(file.Name))))
	}
	return nil
}
