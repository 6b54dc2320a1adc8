package triggers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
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
				return n.send(ctx, channel, alert)
			}))
		}
	}
	return err
}

// noticeFor words an alert with no more than the person may see.
func (n notifier) noticeFor(ctx context.Context, person people.Person, alert store.Alert) (notice, error) {
	seen, hidden, err := n.engine.For(person).Alert(ctx, alert)
	if hidden {
		return confidentialNotice(seen, n.address), err
	}
	return noticeOf(seen, n.address), err
}

func (n notifier) send(ctx context.Context, channel *plan.Channel, alert store.Alert) error {
	ctx, cancel := context.WithTimeout(ctx, noticeTime)
	defer cancel()
	notice, err := n.noticeFor(ctx, people.Person{}, alert) // anyone may read a channel
	if err != nil {
		return err
	}
	keeper := new(secrets.Keeper)
	if channel.SMTP != nil {
		err = n.mail(ctx, channel, alert, notice, keeper)
	} else {
		err = post(ctx, channel, notice, keeper)
	}
	if err != nil {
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

// A letter is a notice on its way to one address.
type letter struct {
	to string
	notice
}

// letters has the general notice for the channel's own addresses, and for each person concerned their own.
func (n notifier) letters(ctx context.Context, channel *plan.Channel, alert store.Alert, general notice) (letters []letter, _ error) {
	for _, address := range channel.SMTP.To {
		letters = append(letters, letter{address, general})
	}
	users, err := n.engine.People.Everyone(ctx)
	for _, user := range users {
		if user.Email == "" {
			continue
		}
		concerned, err := n.engine.For(user).IsConcerned(ctx, alert)
		if err != nil {
			return nil, err
		}
		if !concerned {
			continue
		}
		own, err := n.noticeFor(ctx, user, alert)
		if err != nil {
			return nil, err
		}
		letters = append(letters, letter{user.Email, own})
	}
	return letters, err
}

func (n notifier) mail(ctx context.Context, channel *plan.Channel, alert store.Alert, general notice, keeper *secrets.Keeper) error {
	letters, err := n.letters(ctx, channel, alert, general)
	if err != nil {
		return err
	}
	account := mailtool.Account{Owner: owner, Server: channel.SMTP.Server, Login: channel.SMTP.MailLogin, Tokens: n.tokens.of(channel.SMTP.OAuth2)}
	// A mail each, so that an address that is refused holds up no other.
	for _, letter := range letters {
		recipient, notice := letter.to, letter.notice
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
