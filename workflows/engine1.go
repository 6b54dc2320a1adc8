package workflows

import (
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Plans of engine 1 come from release 1, whose histories hold neither the words that
// became values nor a journal-free rule for sending the outbox. To replay, they need
// release 1's words and its count of journal lines. Nothing in this file may change.

// engine1MaxEntries is how many journal lines made release 1 send its outbox.
const engine1MaxEntries = 50

func (x *execution) onEngine1() bool { return x.Plan.Engine < 2 }

// engine1Text words a message as release 1 did. Any that is not listed here came from
// an activity or a child, and so the history has its text.
func engine1Text(m message.Message) string {
	worded := func(template string) string {
		return message.Message{Text: message.Render(template, m.Params)}.Because(m.Params[message.Reason]).Text
	}
	if template, ok := engine1Phrases[m.Code]; ok {
		return worded(template)
	}
	if template, ok := engine1Failures[m.Code]; ok {
		return value.Shorten(worded(template), wire.MaxMessage)
	}
	return m.Text
}

var engine1Phrases = map[message.Code]string{
	"approved":    "approved by {person}",
	"rejected":    "rejected by {person}",
	"noted":       "Noted.",
	"skill_files": "Files of this skill: {files}",
}

var engine1Failures = map[message.Code]string{
	"approval_in_shadow":      "{tool} needs an approval, and a shadow asks nobody",
	"arguments_unfit":         "the arguments do not fit {tool}: {cause}",
	"bad_key":                 "the key of {tool} must be 1 to {limit} bytes, but these arguments make it {key:q}",
	"bad_run_id":              "{id:q} cannot be a run's id: use 1 to 200 printable characters, not starting with a space, dot or dash",
	"call_rejected":           "{tool} was rejected by {person}",
	"check_ambiguous":         "the check of {tool} gave an empty list; say under found what that means, as in size(result) > 0",
	"check_result_unfit":      "the check found the write, but its result does not fit {tool}: {cause}",
	"claim_lost":              "{tool} was answered, but the ledger no longer held its claim",
	"condition_fails":         "{condition} does not hold",
	"condition_fails_for":     "{condition} does not hold for {result}",
	"earlier_send_unanswered": "an earlier send of {tool} got no answer",
	"event_data_unfit":        "the data of event {event} with key {key:q} does not fit: {cause}",
	"history_full":            "the run has nearly filled its history in Temporal; move the body of its longest loop into a workflow step",
	"input_unfit":             "the input does not fit workflow {workflow}: {cause}",
	"key_taken":               "{tool} with key {key:q} was already written by run {run} with other arguments: {args}; use another key, or the same arguments",
	"model_gave_no_answer":    "the model gave no answer. {why}",
	"not_a_list":              "{expression} gives {value}, not a list",
	"question_rejected":       "{title:q} was rejected by {person}",
	"result_unfit":            "the result of workflow {workflow} does not fit its output: {cause}",
	"run_not_started":         "Temporal did not start run {run}: {cause}",
	"send_broke_off":          "the send of {tool} broke off: {cause}",
	"sender_lost":             "the worker that was sending {tool} was lost",
	"shortcut_result_unfit":   "the shortcut's result does not fit the output: {cause}",
	"task_expired":            "nobody decided {title:q} within {duration}",
	"too_many_items":          "for_each takes up to {limit} items, not {count}; split the list",
	"too_many_rounds":         "{condition} did not hold after {rounds} rounds; raise max, or handle limit in on_error",
	"turn_broke_off":          "the model's turn broke off: {cause}",
	"undo_removed":            "run {run} began to undo {tool} with key {key:q} and did not finish; give the tool its undo back",
	"verify_impossible":       "the result could not be verified: {cause}",
	"write_only_in_shortcut":  "only the shortcut would make the write {tool} {args}",
}
