package workflows

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	maxMisses      = 5
	maxCompactions = 8 // before one turn
	// longestTurn is above any model's own timeout; heartbeats notice a lost worker.
	longestTurn = 24 * time.Hour
)

// An ending is how a conversation ended.
type ending struct {
	outcome
	// givesUp is why a person must take over, if one must.
	givesUp *message.Message
	// stuck is set if another conversation might still succeed where this one gave up.
	stuck bool
}

func endIn(failure *wire.Failure) *ending { return &ending{outcome: failed(failure)} }

func giveUp(code message.Code, template string, values ...any) *ending {
	return &ending{givesUp: new(message.New(code, template, values...))}
}

// getStuck gives up one conversation, where another might still succeed.
func getStuck(code message.Code, template string, values ...any) *ending {
	return &ending{givesUp: new(message.New(code, template, values...)), stuck: true}
}

// turn is the agent loop's body: one reply of the model, and what follows from it.
// It returns nil while the conversation goes on.
func (a agent) turn(r role, talk *conversation) *ending {
	if failure := cmp.Or(a.stopped(), a.outOfRoom()); failure != nil {
		return endIn(failure)
	}
	switch end := a.limitReached(); {
	case end != nil:
		return end
	case r.turns > 0 && talk.Turns >= r.turns:
		return getStuck("turns_used_up", "Its {turns} turns are used up.", r.turns)
	case talk.Misses >= maxMisses:
		return getStuck("useless_replies", "The model gave {count} replies in a row that were of no use.", maxMisses)
	}
	if end := a.hooks(plan.BeforeModel, talk, nil).apply(talk); end != nil {
		return end
	}
	reply, end := a.nextReply(r, talk)
	if end != nil {
		return end
	}
	talk.Turns, talk.LastWords = talk.Turns+1, value.Shorten(cmp.Or(reply.Text, talk.LastWords), 2000)
	if reply.Correction != "" {
		a.miss(talk, reply.Correction)
		return nil
	}
	hooked := a.hooks(plan.AfterModel, talk, value.Object{"text": reply.Text})
	switch {
	case hooked.end != nil:
		return hooked.end
	case len(reply.Calls) > 0:
		talk.Misses = 0
		return cmp.Or(a.useTools(r, talk, reply.Calls), hooked.apply(talk))
	case len(hooked.said) > 0:
		return hooked.apply(talk)
	default:
		return a.checkAnswer(r, talk, reply.Text)
	}
}

func (a agent) miss(talk *conversation, complaint string) {
	a.note(wire.EntryNote, "model_corrected", "told the model: {text}", complaint)
	talk.Misses++
	talk.tell(complaint)
}

// nextReply gets the model's next reply, compacting first if the window demands it.
func (a agent) nextReply(r role, talk *conversation) (wire.Turn, *ending) {
	if len(talk.Pending) > 0 {
		a.remember(r, talk, wire.Addition{TranscriptPart: wire.TranscriptPart{Offers: a.laterOffers(r), Messages: talk.Pending}})
		talk.Pending = nil
	}
	mayCompact := a.Spec.Has(plan.Compaction)
	request := wire.TurnRequest{MayCompact: mayCompact}
	for range 2 * maxCompactions {
		reply, end := a.reply(r, talk, request)
		switch {
		case end != nil:
			return reply, end
		case reply.Full && !mayCompact:
			return reply, getStuck("window_full", "The model's window is full.")
		case reply.Full:
			request = (wire.TurnRequest{Compact: true, Notes: a.noteKeys(r)})
			if request.Notes != nil {
				a.sync()
			}
		case request.Compact:
			request = wire.TurnRequest{}
		default:
			return reply, nil
		}
	}
	return wire.Turn{}, getStuck("window_stays_full", "The model's window stays full, however much is summarised.")
}

// reply asks the model, unless it has answered before the turn was taken again.
func (a agent) reply(r role, talk *conversation, request wire.TurnRequest) (reply wire.Turn, end *ending) {
	a = a.enterPart("reply" + r.label)
	if a.checkpoint.Done {
		must(value.Convert(a.checkpoint.Value, &reply))
		a.recordTurn(r, talk, request, reply, 1)
		return reply, nil
	}
	reply, end = a.callModel(r, talk, request)
	if end == nil {
		a.checkpoint.finish(outcome{Value: reply})
	}
	return reply, end
}

// callModel runs AgentStep, with the step's retry rule and the model's fallbacks.
func (a agent) callModel(r role, talk *conversation, request wire.TurnRequest) (wire.Turn, *ending) {
	attempts := a.attempts(a.Retry, "model "+talk.Model)
	for {
		if end := a.limitReached(); end != nil {
			return wire.Turn{}, end
		}
		request.TargetModel, request.Transcript, request.MustCall = talk.TargetModel, talk.Transcript, a.unread(r, talk) != nil
		if limit := a.Spec.Limits.Time; limit > 0 {
			request.Deadline = limit.Std() - a.elapsed()
		}
		reply, err := remote(a.frame, workflow.ActivityOptions{StartToCloseTimeout: longestTurn, RetryPolicy: untilDone}, wire.AgentStep, request)
		if err != nil {
			return reply, endIn(cmp.Or(a.stopped(), wire.Fail(wire.Unavailable, "turn_broke_off", "the model's turn broke off: {cause}", err)))
		}
		a.recordTurn(r, talk, request, reply, attempts.count)
		attempts.unattended = reply.Fallback != ""
		switch {
		case reply.GivesUp != "":
			return reply, &ending{givesUp: new(reply.WhyGivenUp())}
		case reply.Failure == nil:
			return reply, nil
		case a.limitReached() != nil || attempts.again(reply.Failure):
		case reply.Fallback != "" && a.stopped() == nil:
			a.note(wire.EntryRetry, "model_fallback", "model {fallback} takes over from {model}", reply.Fallback, talk.Model)
			talk.TargetModel, attempts = wire.TargetModel{Model: reply.Fallback}, a.attempts(a.Retry, "model "+reply.Fallback)
		default:
			return reply, endIn(cmp.Or(a.stopped(), reply.Failure))
		}
	}
}

func (a agent) recordTurn(r role, talk *conversation, request wire.TurnRequest, reply wire.Turn, attempt int) {
	talk.Transcript, talk.Window = cmp.Or(reply.Transcript, talk.Transcript), cmp.Or(reply.Window, talk.Window)
	a.Usage = a.Usage.Plus(reply.Usage)
	a.Run.UsedModel = a.Run.UsedModel || reply.Transcript != ""
	entry := wire.Entry{Kind: wire.EntryTurn, By: talk.Model + r.label, Model: talk.Model, Text: value.Shorten(reply.Text, 2000), Usage: &reply.Usage, Transcript: reply.Transcript}
	for _, call := range reply.Calls {
		entry.Text = strings.TrimSpace(entry.Text + " → " + value.Shorten(call.Name, 64))
	}
	switch {
	case reply.Failure != nil:
		entry.Error, entry.Attempt, entry.Usage = reply.Failure, attempt, nil
	case reply.Window > 0:
		entry.Kind, entry.Usage = wire.EntryCompact, nil
		entry = entry.Saying(message.New("window_overflowed", "the window overflowed; now assuming {tokens} tokens", reply.Window))
	case reply.Usage.Turns == 0 && reply.Transcript == "":
		return
	case request.Compact:
		entry.Kind = wire.EntryCompact
	}
	a.log(entry)
}

// parseJSON reads what a model has written. A run of release 1 may have gone on with JSON that is past the limits, and must replay.
func (a agent) parseJSON(text string, into any) error {
	if a.onEngine1() {
		return value.Unmarshal([]byte(text), into)
	}
	return value.Parse([]byte(text), into)
}

var codeFence = regexp.MustCompile("(?s)```(?i:json)?\\s*(.*)```")

// checkAnswer ends the conversation with an answer that fits, or sends it back.
func (a agent) checkAnswer(r role, talk *conversation, text string) *ending {
	if r.answer == nil {
		return &ending{outcome: outcome{Value: text}}
	}
	if unread := a.unread(r, talk); unread != nil {
		a.miss(talk, "It is too early for an answer. Call "+strings.Join(unread, " and ")+" first.")
		return nil
	}
	var answer any
	err := a.parseJSON(text, &answer)
	if fenced := codeFence.FindStringSubmatch(text); err != nil && fenced != nil {
		err = a.parseJSON(fenced[1], &answer)
	}
	if err != nil {
		a.miss(talk, fmt.Sprintf("That is not JSON (%v). Reply with nothing but one JSON object like %s", err, r.answer.Sketch()))
		return nil
	}
	answer, err = r.answer.Fit(answer)
	if err != nil {
		a.miss(talk, fmt.Sprintf("Your answer does not fit: %v. Reply with one JSON object like %s", err, r.answer.Sketch()))
		return nil
	}
	if !r.final {
		return &ending{outcome: outcome{Value: answer}}
	}
	if hooked := a.hooks(plan.BeforeFinish, talk, value.Object{"result": answer}); hooked.end != nil || len(hooked.said) > 0 {
		return hooked.apply(talk)
	}
	out := a.with("calls", append([]any{}, talk.Evidence...)).verified(a.Verify, outcome{Value: answer, By: wire.ByModel})
	if out.Failure != nil && out.Failure.Kind == wire.VerifyFailed {
		a.miss(talk, "Your answer was not accepted: "+out.Failure.Message)
		return nil
	}
	return &ending{outcome: out}
}
