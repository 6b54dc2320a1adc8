package triggers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const (
	noticeTime = 30 * time.Second
	owner      = "a channel under notify"
)

// A notifier tells each channel of each alert at least once.
type notifier struct {
	engine  engine.Services
	address string
}

func (n notifier) tell(ctx context.Context, project *plan.Project) (err error) {
	for _, channel := range project.Notify {
		smtp := cmp.Or(channel.SMTP, &plan.SMTP{})
		name := value.Hash(channel.Webhook, smtp.Server, smtp.To)
		for _, topic := range channel.Topics() {
			err = errors.Join(err, n.engine.Project.Tell(ctx, name, topic, func(alert store.Alert) error {
				return n.send(ctx, channel, noticeOf(alert, n.address))
			}))
		}
	}
	return err
}

func (n notifier) send(ctx context.Context, channel *plan.Channel, notice notice) error {
	ctx, cancel := context.WithTimeout(ctx, noticeTime)
	defer cancel()
	send, keeper := post, new(secrets.Keeper)
	if channel.SMTP != nil {
		send = n.mail
	}
	if err := send(ctx, channel, notice, keeper); err != nil {
		_, hidden := keeper.Hide(nil, wire.Fail(wire.Unavailable, "notice_failed", "the notice of {link}: {cause}", notice.event.URL, err))
		return hidden
	}
	return nil
}

func post(ctx context.Context, channel *plan.Channel, notice notice, keeper *secrets.Keeper) error {
	body := value.JSON(notice.event)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, keeper.Credential(channel.Webhook, owner), strings.NewReader(body))
	if failure := keeper.Failure(); failure != nil {
		return failure
	} else if err != nil {
		return err
	}
	id, now := notice.id, time.Now()
	request.Header = http.Header{"Content-Type": {"application/json"}, "Webhook-Id": {id}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}}
	if channel.Secret != "" {
		signer, err := signerOf(keeper, channel.Secret, owner)
		if err != nil {
			return err
		}
		signature, _ := signer.Sign(id, now, []byte(body)) // cannot fail
		request.Header.Set("Webhook-Signature", signature)
	}

	response, err := tools.SendingOnce().Do(request)
	if err != nil {
		return tools.NoAnswer(err, "the webhook")
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return tools.Refusal(response, "the webhook", "")
	}
	return nil
}

func (n notifier) mail(ctx context.Context, channel *plan.Channel, notice notice, keeper *secrets.Keeper) error {
	users, err := n.engine.People.Everyone(ctx)
	if err != nil {
		return err
	}
	recipients := slices.Clone(channel.SMTP.To)
	for _, user := range users {
		if user.Email != "" && notice.concerns(user) {
			recipients = append(recipients, user.Email)
		}
	}
	if len(recipients) == 0 {
		return nil
	}
	client, err := mailClient(channel.SMTP, keeper)
	if err != nil {
		return err
	}

	// A mail each, so that an address that is refused holds up no other.
	var messages []*mail.Msg
	for _, recipient := range recipients {
		m := mail.NewMsg()
		if err := errors.Join(m.From(keeper.Text(channel.SMTP.From, owner)), m.To(recipient)); err != nil {
			return err
		}
		m.Subject(notice.subject)
		m.SetBodyString(mail.TypeTextPlain, notice.letter)
		messages = append(messages, m)
	}
	err = client.DialAndSendWithContext(ctx, messages...)
	if err != nil && !slices.ContainsFunc(messages, func(m *mail.Msg) bool { return !m.IsDelivered() && !isUnknownAddress(m.SendError()) }) {
		return nil
	}
	return err
}

func isUnknownAddress(err error) bool {
	refused, ok := errors.AsType[*mail.SendError](err)
	return ok && refused.Reason == mail.ErrSMTPRcptTo && !refused.IsTemp()
}

func mailClient(settings *plan.SMTP, keeper *secrets.Keeper) (*mail.Client, error) {
	const implicitTLS = 465
	host, portText, err := net.SplitHostPort(keeper.Text(settings.Server, owner))
	user, password := keeper.Text(settings.User, owner), keeper.Credential(settings.Password, owner)
	if failure := keeper.Failure(); failure != nil {
		return nil, failure
	} else if err != nil {
		return nil, fmt.Errorf("the server must be HOST:PORT: %w", err)
	}
	port, _ := strconv.Atoi(portText) // the client objects to 0
	options := []mail.Option{mail.WithPort(port)}
	if port == implicitTLS {
		options = append(options, mail.WithSSL())
	} else if host == "localhost" || net.ParseIP(host).IsLoopback() {
		options = append(options, mail.WithTLSPolicy(mail.NoTLS))
	}
	if user != "" {
		options = append(options, mail.WithSMTPAuth(mail.SMTPAuthAutoDiscover), mail.WithUsername(user), mail.WithPassword(password))
	}
	return mail.NewClient(host, options...)
}
