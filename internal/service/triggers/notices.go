package triggers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/mailtool"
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
	log     *slog.Logger
	tokens  tokenSources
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
	account := mailtool.Account{Owner: owner, Server: channel.SMTP.Server, Login: channel.SMTP.MailLogin, Tokens: n.tokens.of(channel.SMTP.OAuth2)}
	// A mail each, so that an address that is refused holds up no other.
	for _, recipient := range recipients {
		m := mailtool.NewMessage(notice.subject, notice.letter)
		if err := errors.Join(m.From(keeper.Text(channel.SMTP.From, owner)), m.To(recipient)); err != nil {
			return cmp.Or(keeper.Failure(), wire.Fail(wire.Invalid, "notice_address", "an address is wrong: {cause}", err))
		}
		_, failure := keeper.Hide(nil, account.Send(ctx, m, keeper))
		if failure != nil && failure.Kind != wire.Rejected {
			return failure
		} else if failure != nil {
			n.log.WarnContext(ctx, "a notice was refused, and is not sent again", "to", recipient, "link", notice.event.URL, "error", failure)
		}
	}
	return nil
}
