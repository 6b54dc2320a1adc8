package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (a *app) describeRun(run wire.Run) string {
	text := fmt.Sprintf("Run %s of %s: %s", run.ID, run.Workflow, run.Status)
	if !run.Status.Ended() && len(run.At) > 0 {
		text += " at " + run.Place()
	}
	if !run.Status.Ended() && run.Version != "" {
		text += ", on version " + run.Version
	}
	switch {
	case run.Status == wire.RunFailed:
		text += fmt.Sprintf("\n%s: %s", strings.TrimPrefix(fmt.Sprintf("%s, %s", run.Error.Step, run.Error.Kind), ", "), run.Error.Message)
	case run.Result != nil:
		text += "\n" + indented(run.Result)
		if len(value.FilesIn(run.Result)) > 0 {
			text += fmt.Sprintf("\nTo save its files:\n    %s fetch %s", a.invocation(), word(run.ID))
		}
	case run.Status == wire.Running:
		text += fmt.Sprintf("\n    %s wait %s", a.invocation(), word(run.ID))
	}
	return text + a.nextMoves(run)
}

// nextMoves says what a run waits for, with the commands that move it on.
func (a *app) nextMoves(run wire.Run) string {
	const shown = 10
	var moves []string
	for _, task := range run.Tasks {
		moves = append(moves, a.describeTask(task, false))
	}
	for _, w := range run.Waits {
		move := fmt.Sprintf("\nStep %s %s", w.Step, w.Describe(time.Local))
		if w.Event != "" {
			move += fmt.Sprintf("\n    %s send %s --key %s", a.invocation(), word(w.Event), word(w.Key))
		}
		moves = append(moves, move)
	}
	if more := len(moves) - shown; more > 0 {
		moves = append(moves[:shown], fmt.Sprintf("\n… and %d more.", more))
	}
	return strings.Join(moves, "\n")
}

func (a *app) describeTask(task wire.Task, whole bool) string {
	var text strings.Builder
	line := func(label, content string) {
		if content != "" && content != "null" {
			fmt.Fprintf(&text, "\n  %-9s%s", label, strings.ReplaceAll(content, "\n", "\n           "))
		}
	}
	fmt.Fprintf(&text, "\nTask %s (%s): %s", task.ID, task.Kind, oneLine(task.Title))
	if whole {
		line("run", strings.TrimSuffix(task.Run+", step "+task.Step, ", step "))
	}
	line("why", oneLine(task.Reason))
	line("for", strings.Join(slices.Concat(task.People, task.Roles), ", "))
	if len(task.Votes) > 0 || task.Lacking > 1 {
		line("lacks", count(task.Lacking, "approval")+"; not by "+value.Choices(task.NotBy))
	} else if task.IsWatched() {
		line("not by", strings.Join(task.NotBy, ", "))
	}
	if task.ForwardedTo != "" {
		line("with", task.ForwardedTo+", to whom it was forwarded")
	}
	if task.Unattended {
		line("warning", "too few of the people who have an account can decide it; add them, or have an admin decide")
	}
	line("due", task.Due)
	if task.Tool != "" {
		line("call", task.Tool+" "+value.JSON(task.Args))
	}
	task.Show = inSentences(task.Show)
	if shown := value.JSON(task.Show); len(shown) > 100 && whole {
		line("about", indented(task.Show))
	} else {
		line("about", value.Shorten(shown, 300))
	}
	if e := task.Evidence; e != nil {
		key := e.Key
		if e.SentBy != "" {
			key += fmt.Sprintf(", sent by run %s as Idempotency-Key %s", e.SentBy, e.IdempotencyKey)
		}
		line("key", key)
		line("send", oneLine(e.Send))
		line("check", oneLine(e.Check))
	}
	if !task.ExpiresAt.IsZero() {
		line("expires", moment(task.ExpiresAt))
	}
	if !task.RetryAt.IsZero() {
		line("next try", moment(task.RetryAt))
	}
	if task.Kind == wire.IncidentTask {
		return text.String() + a.waysOn(task)
	}
	for _, action := range task.Actions {
		// Yes or no says all that a question with two fields can take.
		if action != wire.Answer || !slices.Contains(task.Actions, wire.Approve) || len(task.Schema.Names()) > 2 {
			fmt.Fprintf(&text, "\n    %s %s", a.invocation(), command(task, action))
		}
	}
	return text.String()
}

// waysOn lists the commands that end an incident.
func (a *app) waysOn(incident wire.Task) string {
	skip := fmt.Sprintf("resume %s --at %s --skip", word(incident.Run), word(incident.Step))
	if incident.Schema != nil {
		skip += " --result " + word(incident.Schema.Sketch())
	}
	indent := "\n    " + a.invocation() + " "
	return indent + strings.Join([]string{"resume " + word(incident.Run), skip, "cancel " + word(incident.Run)}, indent)
}

func command(task wire.Task, action wire.Action) string {
	switch {
	case action == wire.Answer:
		return fmt.Sprintf("answer %s --input %s", task.ID, word(task.Schema.Sketch()))
	case action == wire.MarkApplied && task.Schema != nil:
		return fmt.Sprintf("resolve %s applied --result %s", task.ID, word(task.Schema.Sketch()))
	case action == wire.MarkApplied || action == wire.MarkNotApplied:
		return fmt.Sprintf("resolve %s %s", task.ID, action)
	default:
		return fmt.Sprintf("%s %s", action, task.ID)
	}
}

func timeline(entries []wire.Entry) string {
	var rows [][]string
	var usage wire.Usage
	day := ""
	for _, entry := range entries {
		at := entry.At.Local()
		if date := at.Format(time.DateOnly); date != day {
			day, rows = date, append(rows, []string{date, "", "", ""})
		}
		rows = append(rows, []string{at.Format("15:04:05.000"), entry.Step, string(entry.Kind), detail(entry)})
		if entry.Usage != nil {
			usage = usage.Plus(*entry.Usage)
		}
	}
	text := table([]string{"TIME", "STEP", "EVENT", "DETAIL"}, rows)
	if usage.Turns > 0 {
		text += fmt.Sprintf("\n\nModels: %s, %s.", count(usage.Turns, "turn"), describeUsage(usage))
	}
	return text
}

func detail(entry wire.Entry) string {
	const width = 120
	var parts []string
	if entry.Attempt > 1 {
		parts = append(parts, fmt.Sprintf("(attempt %d)", entry.Attempt))
	}
	switch {
	case entry.Usage != nil:
		parts = append(parts, fmt.Sprintf("[%s; %s]", entry.By, describeUsage(*entry.Usage)))
	case entry.Kind != wire.EntryDecision && entry.Kind != wire.EntryRemark && entry.By != "" && entry.Caller != wire.ByStep:
		parts = append(parts, "by "+entry.By)
	}
	parts = append(parts, entry.Task, entry.Tool, value.Shorten(entry.Text, 2*width))
	if len(entry.Args) > 0 {
		parts = append(parts, value.Shorten(value.JSON(entry.Args), width))
	}
	if entry.Error != nil {
		parts = append(parts, fmt.Sprintf("✗ %s: %s", entry.Error.Kind, value.Shorten(entry.Error.Message, 2*width)))
	} else if entry.Result != nil {
		parts = append(parts, "→ "+value.Shorten(value.Text(entry.Result), width))
	}
	return strings.Join(parts, " ")
}

func describeUsage(usage wire.Usage) string {
	text := fmt.Sprintf("%d+%d tokens", usage.Input, usage.Output)
	if cmp.Or(usage.Cost, "0") != "0" {
		text += ", cost " + string(usage.Cost)
	}
	return text
}

// inSentences leaves out the codes and parameters of messages, which repeat their text for programs.
func inSentences(v any) any {
	if m, isMessage := message.In(v); isMessage {
		return m.Text
	}
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = inSentences(item)
		}
		return items
	case value.Object:
		fields := value.Object{}
		for name, field := range v {
			fields[name] = inSentences(field)
		}
		return fields
	default:
		return v
	}
}
