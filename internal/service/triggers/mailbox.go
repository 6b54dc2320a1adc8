package triggers

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/formats/eml"
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/tools/filetool"
	"github.com/bridle/bridle/internal/tools/mailtool"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const (
	// A visit takes so many mails, and then lets the other mailboxes have their turn.
	mailsPerVisit = 100
	visitTime     = 10 * time.Minute
	// replyGrace is how long a reply stays in the mailbox for a run that has yet to reach its wait.
	replyGrace = time.Minute
)

// mailboxes empties folders of mail. The ids of runs and events come from a mail's bytes, and
// a mail is moved last. So a crash, or a second worker, makes nothing twice and loses nothing.
type mailboxes struct {
	engine engine.Services
	log    *slog.Logger
	tokens tokenSources
	states map[plan.Mailbox]*mailboxState
}

type mailboxState struct {
	nextVisit time.Time
	// held has, for each reply that no run has taken yet, when it was first seen.
	held map[mailtool.Place]time.Time
}

func newMailboxes(e engine.Services, log *slog.Logger) *mailboxes {
	return &mailboxes{e, log, tokenSources{}, map[plan.Mailbox]*mailboxState{}}
}

// sweep tells of a failure itself, so that one mailbox which is down does not slow the others.
func (m *mailboxes) sweep(ctx context.Context, project *plan.Project) error {
	for _, trigger := range project.Triggers {
		if trigger.Mailbox == nil {
			continue
		}
		box := *trigger.Mailbox
		if m.states[box] == nil {
			m.states[box] = &mailboxState{held: map[mailtool.Place]time.Time{}}
		}
		if time.Now().Before(m.states[box].nextVisit) {
			continue
		}
		var keeper secrets.Keeper
		more, err := mailboxVisit{m, m.states[box], project, trigger}.empty(ctx, &keeper)
		if err != nil && ctx.Err() == nil {
			_, hidden := keeper.Hide(nil, wire.Fail(wire.Unavailable, "mailbox_failed", "the mailbox of connection {connection}: {cause}", box.Connection, err))
			m.log.WarnContext(ctx, "failed, and will be tried again", "job", "mailboxes", "error", hidden)
		}
		if err != nil || !more {
			m.states[box].nextVisit = time.Now().Add(box.Every.Std())
		}
	}
	return nil
}

type mailboxVisit struct {
	*mailboxes
	*mailboxState
	project *plan.Project
	trigger *plan.Trigger
}

func (v mailboxVisit) empty(ctx context.Context, keeper *secrets.Keeper) (more bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, visitTime)
	defer cancel()
	box := v.trigger.Mailbox
	settings := v.project.Connections[box.Connection].Mail
	account := mailtool.Account{Owner: "connection " + box.Connection, Server: settings.IMAP, Login: settings.MailLogin, Tokens: v.tokens.of(settings.OAuth2)}
	folder, err := account.Open(ctx, box.Folder, keeper)
	if err != nil {
		return false, err
	}
	defer folder.Close()
	places, err := folder.List()
	maps.DeleteFunc(v.held, func(at mailtool.Place, _ time.Time) bool { return !slices.Contains(places, at) })
	due := min(len(places), mailsPerVisit+len(v.held))
	for _, at := range places[:due] {
		err = errors.Join(err, v.take(ctx, folder, at))
	}
	return due < len(places), err
}

// unfit is a mail that would fail in the same way however often it was tried.
type unfit struct{ error }

func (v mailboxVisit) take(ctx context.Context, folder *mailtool.Folder, at mailtool.Place) error {
	content, err := folder.Fetch(at)
	settled := false
	if errors.Is(err, mailtool.ErrTooLarge) {
		err = unfit{err}
	} else if content != nil {
		settled, err = v.deliver(ctx, content, at)
	}
	if refusal, ok := errors.AsType[unfit](err); ok {
		v.log.WarnContext(ctx, "a mail was refused", "connection", v.trigger.Mailbox.Connection, "folder", v.trigger.Mailbox.Refused, "error", refusal)
		return folder.Move(at, v.trigger.Mailbox.Refused)
	}
	if err != nil || !settled {
		return err
	}
	return folder.Move(at, v.trigger.Mailbox.Done)
}

// deliver gives a mail to the run that waits for it, or else to a new one.
func (v mailboxVisit) deliver(ctx context.Context, content []byte, at mailtool.Place) (settled bool, _ error) {
	parsed, err := eml.Read(content)
	if err != nil {
		return false, unfit{err}
	}
	files := v.engine.Records.Files()
	original, failure := files.Keep(ctx, "mail.eml", content)
	if failure != nil {
		return false, failure
	}
	mail, err := filetool.KeepMail(ctx, files, parsed, original)
	if err != nil {
		return false, err
	}
	sender := people.Trigger("mailbox")
	if answered := mailtool.Answered(parsed); answered != "" {
		fate, err := v.engine.Runner.Offer(ctx, sender, wire.Event{ID: original.SHA256, Name: plan.ReplyEvent, Key: answered, Data: mail})
		if _, seen := v.held[at]; !seen {
			v.held[at] = time.Now()
		}
		if err != nil || fate == engine.Taken || fate == engine.Kept && time.Since(v.held[at]) < replyGrace {
			return fate == engine.Taken, err
		}
	}
	input, err := expr.RenderObject(v.trigger.With, envOf(v.project).With("mail", mail))
	if err != nil {
		return false, unfit{err}
	}
	request := api.StartRequest{Workflow: v.trigger.Workflow, ID: v.trigger.Workflow + "-" + original.SHA256[:20], Input: input}
	_, _, err = v.engine.Runner.Start(ctx, sender, request)
	if failure, ok := errors.AsType[*wire.Failure](err); ok && failure.Kind == wire.Invalid {
		return false, unfit{err}
	}
	return err == nil, err
}
