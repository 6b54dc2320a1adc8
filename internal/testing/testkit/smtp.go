package testkit

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

// The mail servers of tests take these from any user.
const (
	MailPassword = "mail-s3cret"
	MailToken    = "mail-t0ken"
)

// SMTP is a mail server. What it does with a mail depends on the name before a recipient's @:
//
//	unknown   is refused for good
//	relay     is refused unless the sender has signed in
//	full      is refused for now
//	spam      is refused after the mail has come
//	silent    gets the mail, and the server hangs up without a word
type SMTP struct {
	Address string

	mu    sync.Mutex
	mails []SentMail
}

// SentMail is a mail that was taken.
type SentMail struct {
	To      []string
	Content string
	Secure  bool
}

// NewSMTP offers STARTTLS if it has a certificate.
func NewSMTP(tb testing.TB, certificates ...tls.Certificate) *SMTP {
	tb.Helper()
	listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	s := &SMTP{Address: listener.Addr().String()}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &smtpSession{SMTP: s, conn: conn}, nil }))
	server.AllowInsecureAuth = true
	if len(certificates) > 0 {
		server.TLSConfig = &tls.Config{Certificates: certificates}
	}
	go func() { _ = server.Serve(listener) }()
	tb.Cleanup(func() { _ = server.Close() })
	return s
}

// Mails returns what it has taken so far.
func (s *SMTP) Mails() []SentMail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

type smtpSession struct {
	*SMTP
	conn     *smtp.Conn
	signedIn bool
	to       []string
}

func (s *smtpSession) AuthMechanisms() []string { return []string{sasl.Plain, "XOAUTH2"} }

func (s *smtpSession) Auth(string) (sasl.Server, error) { return s, nil }

// Next takes both mechanisms, whose one message ends with the secret.
func (s *smtpSession) Next(response []byte) (_ []byte, done bool, _ error) {
	s.signedIn = strings.HasSuffix(string(response), "\x00"+MailPassword) || strings.HasSuffix(string(response), "\x01auth=Bearer "+MailToken+"\x01\x01")
	if !s.signedIn {
		return nil, true, smtp.ErrAuthFailed
	}
	return nil, true, nil
}

func (*smtpSession) Mail(string, *smtp.MailOptions) error { return nil }

func (s *smtpSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	switch name, _, _ := strings.Cut(to, "@"); {
	case name == "unknown":
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 1, 1}, Message: "No such user"}
	case name == "relay" && !s.signedIn:
		return &smtp.SMTPError{Code: 554, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "Access denied"}
	case name == "full":
		return &smtp.SMTPError{Code: 452, EnhancedCode: smtp.EnhancedCode{4, 2, 2}, Message: "Mailbox full"}
	}
	s.to = append(s.to, to)
	return nil
}

func (s *smtpSession) Data(r io.Reader) error {
	content, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	if strings.HasPrefix(s.to[0], "spam@") {
		return &smtp.SMTPError{Code: 554, EnhancedCode: smtp.EnhancedCode{5, 7, 1}, Message: "Looks like spam"}
	}
	_, secure := s.conn.TLSConnectionState()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mails = append(s.mails, SentMail{s.to, string(content), secure})
	if strings.HasPrefix(s.to[0], "silent@") {
		return errors.Join(s.conn.Conn().Close(), io.EOF)
	}
	return nil
}

func (s *smtpSession) Reset() { s.to = nil }

func (*smtpSession) Logout() error { return nil }
