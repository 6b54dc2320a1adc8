package testkit

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/stretchr/testify/require"
)

// MailUser owns the one mailbox of a Dovecot.
const MailUser = "office@example.test"

// Dovecot is a real IMAP server.
type Dovecot struct {
	Address string
	// TokenURL issues MailToken to any client.
	TokenURL string

	tb     testing.TB
	client *imapclient.Client
}

const dovecotSettings = `-- dovecot.conf --
base_dir = DIR/run
state_dir = DIR/state
log_path = DIR/log
protocols = imap
listen = 127.0.0.1
ssl = no
disable_plaintext_auth = no
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
first_valid_uid = 1
mail_fsync = never
mail_location = maildir:DIR/mail
passdb {
  driver = oauth2
  mechanisms = xoauth2
  args = DIR/oauth2.conf
}
passdb {
  driver = static
  mechanisms = plain
  args = password=` + MailPassword + `
}
userdb {
  driver = static
  args = uid=dovecot gid=dovecot home=DIR/mail
}
service imap-login {
  inet_listener imap {
    port = PORT
  }
}
-- oauth2.conf --
introspection_mode = post
introspection_url = TOKENS/introspect
username_attribute = email
active_attribute = active
active_value = true
`

// FreeAddress returns a port of this machine that nothing listens on.
func FreeAddress(tb testing.TB) (address, port string) {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	require.NoError(tb, listener.Close())
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	return listener.Addr().String(), port
}

// NewDovecot needs Dovecot 2.3, which only root can start.
func NewDovecot(tb testing.TB) *Dovecot {
	tb.Helper()
	version, err := exec.CommandContext(tb.Context(), "dovecot", "--version").Output()
	if err == nil && (!strings.HasPrefix(string(version), "2.3") || os.Getuid() != 0) {
		err = fmt.Errorf("this is %s, for user %d", version, os.Getuid())
	}
	Need(tb, "Dovecot 2.3, as root", err)

	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": %q, "email": %q, "active": "%t"}`, MailToken, MailUser, r.FormValue("token") == MailToken)
	}))
	tb.Cleanup(tokens.Close)
	// The path of a socket must be short, and Dovecot's own users must reach it.
	dir, err := os.MkdirTemp("", "dovecot") //nolint:usetesting
	require.NoError(tb, err)
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	address, port := FreeAddress(tb)
	Write(tb, dir, strings.NewReplacer("DIR", dir, "PORT", port, "TOKENS", tokens.URL).Replace(dovecotSettings))
	require.NoError(tb, os.Chmod(dir, 0o777))
	require.NoError(tb, os.Chmod(filepath.Join(dir, "oauth2.conf"), 0o644))

	server := exec.CommandContext(tb.Context(), "dovecot", "-F", "-c", filepath.Join(dir, "dovecot.conf"))
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	require.NoError(tb, server.Start())
	tb.Cleanup(func() { _ = server.Wait() })

	d := &Dovecot{Address: address, TokenURL: tokens.URL, tb: tb}
	require.Eventually(tb, func() bool {
		d.client, err = imapclient.DialInsecure(address, nil)
		return err == nil
	}, time.Minute, 20*time.Millisecond)
	tb.Cleanup(func() { _ = d.client.Close() })
	require.NoError(tb, d.client.Login(MailUser, MailPassword).Wait())
	return d
}

// Deliver puts a mail into the inbox.
func (d *Dovecot) Deliver(content string) {
	d.tb.Helper()
	content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\n", "\r\n")
	command := d.client.Append("INBOX", int64(len(content)), nil)
	_, err := io.WriteString(command, content)
	require.NoError(d.tb, err)
	require.NoError(d.tb, command.Close())
	_, err = command.Wait()
	require.NoError(d.tb, err)
}

// Count returns how many mails a folder has. One that does not exist has none.
func (d *Dovecot) Count(folder string) int {
	status, err := d.client.Status(folder, &imap.StatusOptions{NumMessages: true}).Wait()
	if err != nil {
		return 0
	}
	return int(*status.NumMessages)
}
