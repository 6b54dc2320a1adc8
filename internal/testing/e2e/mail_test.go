package e2e_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/formats/eml"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// An office is a site whose connection mail has real servers.
type office struct {
	*site
	smtp *testkit.SMTP
	imap *testkit.Dovecot
}

func newOffice(t *testing.T, login, body string) office {
	t.Helper()
	s := triggered(t, "triggers: [{mailbox: {connection: mail, every: 1s}, workflow: main}]", body)
	imap, smtp := testkit.NewDovecot(t), testkit.NewSMTP(t)
	s.env = []string{"MAIL_PASSWORD=" + testkit.MailPassword, "TOKEN_URL=" + imap.TokenURL}
	s.edit("bridle.yaml", "connections:", fmt.Sprintf("connections:\n  mail: {mail: {from: %[1]s, user: %[1]s, smtp: '%s', imap: '%s', %s}}", testkit.MailUser, smtp.Address, imap.Address, login))
	return office{s, smtp, imap}
}

const (
	byPassword = `password: "${env.MAIL_PASSWORD}"`
	byToken    = `oauth2: {token_url: "${env.TOKEN_URL}", client_id: bridle, client_secret: "${env.MAIL_PASSWORD}"}`
)

// sent waits for the mail with this number, from 1.
func (o office) sent(number int) eml.Mail {
	o.until("a mail", func() bool { return len(o.smtp.Mails()) >= number })
	mail, err := eml.Read([]byte(o.smtp.Mails()[number-1].Content))
	require.NoError(o.tb, err)
	return mail
}

func replyTo(id, headers, text string) string {
	return fmt.Sprintf("From: anna@example.test\nSubject: Re\nIn-Reply-To: <%s>\n%s\n%s", id, headers, text)
}

func TestEachMailGetsOneRunThroughThreeKills(t *testing.T) {
	const mails = 200
	o := newOffice(t, byPassword, `
input: {mail: mail}
steps: [{id: name, finish: "${input.mail.text}"}]`)
	var delivered []any
	for i := range mails {
		delivered = append(delivered, fmt.Sprint("order ", i))
		o.imap.Deliver(fmt.Sprint("From: scanner@example.test\nMessage-ID: <always-the-same@example.test>\n\norder ", i))
	}
	o.imap.Deliver("this is no mail")

	for _, enough := range []int{20, 80, 140} {
		o.startWorker()
		o.until("mails to be taken", func() bool { return o.imap.Count("Done") >= enough })
		o.kill()
	}
	o.startWorker()
	o.until("an empty inbox", func() bool { return o.imap.Count("INBOX") == 0 })

	var taken []any
	for _, run := range o.runs("") {
		taken = append(taken, o.end(run.ID).Result)
	}
	assert.ElementsMatch(t, delivered, taken)
	assert.Equal(t, mails, o.imap.Count("Done"))
	assert.Equal(t, 1, o.imap.Count("Refused"))
}

func TestAReplyReachesTheRunThatAsked(t *testing.T) {
	o := newOffice(t, byToken, `
input: {mail: mail}
steps:
  - {id: quiet, if: input.mail.automatic, finish: automatic}
  - {id: ask, call: mail.send, with: {to: "${input.mail.reply_to.address}", subject: "Which order?", text: Tell us., in_reply_to: "${input.mail.id}"}}
  - {id: go, ask: {title: "Go on?", output: {approved: boolean}}}
  - {id: reply, wait: {event: mail.reply, key: "${steps.ask.id}", timeout: 5d}}
result: ${steps.reply.data.text}`)
	o.imap.Deliver("From: anna@example.test\nMessage-ID: <1@example.test>\n\nI want my money back.")
	o.startWorker()
	question := o.sent(1)
	assert.Equal(t, "1@example.test", question.InReplyTo)
	asking := o.runs("")[0].ID

	// Both come before the run has reached its wait.
	o.imap.Deliver(replyTo(question.ID, "", "Order 7"))
	o.imap.Deliver(replyTo(question.ID, "Auto-Submitted: auto-replied\n", "I am away."))
	o.until("the absence notice's own run", func() bool { return len(o.runs(wire.Completed)) == 1 })
	o.succeeds("approve", o.task(asking).ID)

	completed(t, o.end(asking), `"Order 7"`)
	o.until("an empty inbox", func() bool { return o.imap.Count("INBOX") == 0 })
	assert.Len(t, o.runs(""), 2)
	assert.Len(t, o.smtp.Mails(), 1)
}

func TestAnAgentWaitsForAReplyThroughAMigrationAndAKill(t *testing.T) {
	o := newOffice(t, byPassword, `
input: {mail: mail}
steps:
  - id: work
    agent: {goal: Find the order., tools: [{tool: mail.send, fix: {to: "${input.mail.from.address}"}}], replies: 5d, output: {order: string}}
result: ${steps.work.order}`)
	o.edit("bridle.yaml", "policy:", "policy:\n  - {tools: [mail.send], then: allow}")
	o.model.Will(testkit.Call("mail_send", `{"subject": "Which order?", "text": "Tell us."}`))
	o.model.Decides(func(r testkit.Request) testkit.Reply {
		if id := regexp.MustCompile(`^\{"id":"bridle[^"]+"}$`).FindString(r.Last()); id != "" {
			return testkit.Call("wait_for_reply", id)
		}
		assert.Contains(t, r.Last(), "Order 7")
		return testkit.Say(`{"order": "7"}`)
	})
	o.imap.Deliver("From: anna@example.test\n\nI want my money back.")
	o.startWorker()
	question := o.sent(1)
	id := o.runs("")[0].ID
	waiting := o.await(id, func(run wire.Run) bool { return run.Status == wire.Waiting })
	assert.NotContains(t, o.model.Requests()[0].Offered(), "wait_for_reply")
	assert.Contains(t, o.model.Requests()[1].Offered(), "wait_for_reply")

	o.edit("workflows/main.yaml", "${steps.work.order}", "order ${steps.work.order}")
	assert.Equal(t, waiting.Waits[0].Until, o.starter("migrate", id).Waits[0].Until)
	o.kill()
	o.startWorker()
	o.imap.Deliver(replyTo("other@example.test", "References: <"+question.ID+"> <other@example.test>\n", "Order 7"))

	completed(t, o.end(id), `"order 7"`)
	assert.Len(t, o.smtp.Mails(), 1)
	assert.Len(t, o.model.Requests(), 3)
}
