package mailtool

import (
	"context"
	"errors"
	"io"
	"net"
	"net/textproto"
	"regexp"
	"strconv"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// Send tries once. A failure is Unsure only if the server got the whole mail and gave no answer.
// Its kind is rejected if the fault lies with this mail or its recipients. Then none of them has got it.
func (a Account) Send(ctx context.Context, message *mail.Msg, keeper *secrets.Keeper) *wire.Failure {
	v, failure := a.visit(ctx, keeper)
	if failure != nil {
		return failure
	}
	return v.send(ctx, message)
}

func (v visit) send(ctx context.Context, message *mail.Msg) *wire.Failure {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	client, failure := v.smtpClient(ctx)
	if failure != nil {
		return failure
	}
	defer client.Close()
	if err := client.Send(message); !message.IsDelivered() {
		return v.notSent(ctx, message, err)
	}
	return nil
}

func (v visit) smtpClient(ctx context.Context) (*mail.Client, *wire.Failure) {
	client, err := mail.NewClient(v.host, v.smtpOptions(ctx)...)
	if err != nil {
		return nil, v.notSignedIn(err)
	}
	if err := client.DialWithContext(ctx); err != nil {
		return nil, v.notConnected(ctx, err)
	}
	return client, nil
}

func (v visit) smtpOptions(ctx context.Context) []mail.Option {
	const endedByContext = 24 * time.Hour
	port, _ := strconv.Atoi(v.port)
	options := []mail.Option{
		mail.WithPort(port), mail.WithTimeout(endedByContext), mail.WithTLSConfig(v.tlsConfig()),
		mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return v.dial(ctx) }),
	}
	if !v.needsStartTLS() {
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
	}
	switch {
	case v.token.Text != "":
		return append(options, mail.WithSMTPAuth(mail.SMTPAuthXOAUTH2), mail.WithUsername(v.user), mail.WithPassword(v.token.Text))
	case v.user != "":
		return append(options, mail.WithUsername(v.user), mail.WithPassword(v.password), mail.WithOpportunisticSMTPAuth(
			mail.SMTPAuthPlain, mail.SMTPAuthLogin, mail.SMTPAuthSCRAMSHA256, mail.SMTPAuthSCRAMSHA1, mail.SMTPAuthCramMD5, mail.SMTPAuthNTLM))
	default:
		return options
	}
}

// notConnected tells a server that is away from one that will refuse again.
func (v visit) notConnected(ctx context.Context, err error) *wire.Failure {
	_, isNetwork := errors.AsType[*net.OpError](err)
	reply, isReply := errors.AsType[*textproto.Error](err)
	if isNetwork || isReply && reply.Code/100 == 4 || ctx.Err() != nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return tools.NoAnswer(errors.Join(ctx.Err(), err), v.Owner)
	}
	return v.notSignedIn(err)
}

// aboutTheSender matches the refusals of a recipient that mean relaying or a sign-in.
var aboutTheSender = regexp.MustCompile(`(?i)\b5\.7\.\d|\b53[0458] |\brelay|\bauthenticat`)

func (v visit) notSent(ctx context.Context, message *mail.Msg, err error) *wire.Failure {
	refusal, ok := errors.AsType[*mail.SendError](message.SendError())
	if !ok {
		return tools.NoAnswer(errors.Join(ctx.Err(), err), v.Owner)
	}
	kind, code := wire.Rejected, refusal.ErrorCode()
	switch {
	case code == 0 && (refusal.Reason == mail.ErrSMTPDataClose || refusal.Reason == mail.ErrAmbiguous):
		return wire.Fail(wire.Unavailable, "mail_unconfirmed", "the server of {who} got the mail and did not answer; look in its log for the Message-ID {id}", v.Owner, message.GetMessageID()).Maybe()
	case code == 0:
		return tools.NoAnswer(errors.Join(ctx.Err(), refusal), v.Owner)
	case code/100 == 4:
		kind = wire.Unavailable
	case refusal.Reason == mail.ErrSMTPMailFrom, refusal.Reason == mail.ErrSMTPRcptTo && aboutTheSender.MatchString(refusal.Error()):
		kind = wire.Forbidden
	}
	failure := wire.Fail(kind, "mail_refused", "the server of {who} did not take the mail: {cause}", v.Owner, refusal)
	failure.Status = code
	return failure
}
