package activities

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/formats/eml"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func mailDesk(t *testing.T, server, login string) desk {
	t.Helper()
	return newDesk(t, fmt.Sprintf("\nconnections: {mail: {mail: {from: Büro <office@example.test>, smtp: '%s', %s}}}", server, login))
}

func letterTo(recipients ...any) string {
	return value.JSON(value.Object{"to": recipients, "subject": "s", "text": "t"})
}

func TestAMailArrivesAsItWasWrittenUnderOneID(t *testing.T) {
	server := testkit.NewSMTP(t)
	d := mailDesk(t, server.Address, "user: office, password: "+testkit.MailPassword)
	letter := value.Object{
		"to": "Jörg <relay@example.test>", "bcc": []any{"copy@example.test"}, "subject": "Grüße\r\nBcc: x@example.test", "text": "a\n.\nb €",
		"attachments": []any{d.file("Übersicht 1.pdf", notText), d.file("a.csv", "M\xfcller\n")},
	}
	first, again := d.result("mail.send", letter), d.result("mail.send", letter)
	assert.Equal(t, first, again)

	sent := server.Mails()[0]
	assert.Equal(t, []string{"relay@example.test", "copy@example.test"}, sent.To)
	assert.NotContains(t, sent.Content, "copy@")
	mail, err := eml.Read([]byte(sent.Content))
	require.NoError(t, err)
	assert.Equal(t, value.Object{"id": mail.ID}, first)
	assert.Equal(t, []string{"Büro", "Grüße Bcc: x@example.test", "a\n.\nb €"}, []string{mail.From.Name, mail.Subject, mail.Text})
	assert.Equal(t, []eml.Attachment{{Name: "Übersicht 1.pdf", Content: []byte(notText)}, {Name: "a.csv", Content: []byte("M\xfcller\n")}}, mail.Attachments)
}

func TestOnlyAMailWithoutAnAnswerMayHaveGone(t *testing.T) {
	server := testkit.NewSMTP(t)
	d := mailDesk(t, server.Address, "")
	d.refuses("mail.send", letterTo("a@example.test", "unknown@example.test"), wire.Rejected, "No such user")
	d.refuses("mail.send", letterTo("relay@example.test"), wire.Forbidden, "Access denied")
	d.refuses("mail.send", letterTo("full@example.test"), wire.Unavailable, "Mailbox full")
	d.refuses("mail.send", letterTo("spam@example.test"), wire.Rejected, "spam")
	d.refuses("mail.send", letterTo("a@example.test, b@example.test"), wire.Invalid, "as a list")
	d.refuses("mail.send", strings.Replace(letterTo("a@example.test"), "{", `{"in_reply_to": "a>\r\nBcc: <b",`, 1), wire.Invalid, "in_reply_to")
	t.Setenv("SECRET", "wr0ng-password")
	mailDesk(t, server.Address, `user: office, password: "${env.SECRET}"`).refuses("mail.send", letterTo("a@example.test"), wire.Forbidden, "cannot sign in")
	closed, _ := testkit.FreeAddress(t)
	mailDesk(t, closed, "").refuses("mail.send", letterTo("a@example.test"), wire.Unavailable, "gave no answer")
	assert.Empty(t, server.Mails())

	d.leavesOpen("mail.send", letterTo("silent@example.test"), wire.Unavailable, "Message-ID <bridle.")
	assert.Len(t, server.Mails(), 1)
}
