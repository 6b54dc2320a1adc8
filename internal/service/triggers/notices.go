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

// A notice has no arguments or findings; those are for people who have signed in.
type notice struct {
	Type  string        `json:"type"`
	Text  string        `json:"text"` // which chat services show as it is
	URL   string        `json:"url"`
	Task  string        `json:"task"`
	Run   string        `json:"run"`
	Kind  wire.TaskKind `json:"kind"`
	Roles []string      `json:"roles,omitempty"`
	Due   string        `json:"due,omitempty"`
}

func (n notifier) tell(ctx context.Context, project *plan.Project) (err error) {
	for _, channel := range project.Notify {
		smtp := cmp.Or(channel.SMTP, &plan.SMTP{})
		name := value.Hash(channel.Webhook, smtp.Server, smtp.To)
		err = errors.Join(err, n.engine.Project.Tell(ctx, name, func(alert store.Alert) error {
			ctx, cancel := context.WithTimeout(ctx, noticeTime)
			defer cancel()
			send, keeper := n.post, new(secrets.Keeper)
			if channel.SMTP != nil {
				send = n.mail
			}
			if err := send(ctx, channel, alert, keeper); err != nil {
				_, hidden := keeper.Hide(nil, wire.Fail(wire.Unavailable, "notice_failed", "the notice of task {task}: {cause}", alert.Task.ID, err))
				return hidden
			}
			return nil
		}))
	}
	return err
}

func (n notifier) link(task wire.Task) string { return n.address + "/tasks/" + task.ID }

func (n notifier) post(ctx context.Context, channel *plan.Channel, alert store.Alert, keeper *secrets.Keeper) error {
	t := alert.Task
	// The title may be a supplier's words, which a chat service would take for markup.
	text := fmt.Sprintf("A task (%s) is %s: %s", t.Kind, alert.Occasion, n.link(t))
	body := value.JSON(notice{"task." + alert.Occasion, text, n.link(t), t.ID, t.Run, t.Kind, t.Roles, t.Due})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, keeper.Credential(channel.Webhook, owner), strings.NewReader(body))
	if failure := keeper.Failure(); failure != nil {
		return failure
	} else if err != nil {
		return err
	}
	id, now := t.ID+"-"+alert.Occasion, time.Now()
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

func (n notifier) mail(ctx context.Context, channel *plan.Channel, alert store.Alert, keeper *secrets.Keeper) error {
	users, err := n.engine.People.Everyone(ctx)
	if err != nil {
		return err
	}
	t, recipients := alert.Task, slices.Clone(channel.SMTP.To)
	for _, user := range users {
		if user.Email != "" && t.Admit(user.Decider(), true) == nil {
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
		title := value.Shorten(strings.Join(strings.Fields(t.Title), " "), 150)
		if t.ByModel && t.Tool == "" {
			title = "An agent has a question"
		}
		m.Subject(fmt.Sprintf("[%s] %s", alert.Occasion, title))
		m.SetBodyString(mail.TypeTextPlain, fmt.Sprintf("%s\n\nRun %s waits for a decision:\n%s\n", title, t.Run, n.link(t)))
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
