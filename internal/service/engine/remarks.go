package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

// Forward puts a task in one person's inbox, and takes it out of the others'. It changes nothing about who may decide,
// but for those whom the project names under forward_to. So Temporal need not know: a decision says that it was forwarded.
func (p *Project) Forward(ctx context.Context, by people.Person, id string, request api.RemarkRequest) (api.Remark, error) {
	r := p.reader(by)
	task, to, err := r.addressed(ctx, id, request)
	if err != nil {
		return api.Remark{}, err
	}
	way, err := r.Capacity(ctx, task)
	if err != nil {
		return api.Remark{}, err
	}
	if refusal := cmp.Or(mayForward(task, way), mayGet(task, by, to)); refusal != nil {
		return api.Remark{}, refusal
	}
	said := message.New("task_forwarded", "forwarded by {person} to {to}", by.Name, to.Name)
	return r.remark(ctx, task, api.Remark{Kind: api.Forwarded, To: []string{to.Name}, Text: request.Text}, said)
}

func mayForward(task wire.Task, by wire.Decider) *wire.Failure {
	if task.Unattended && by.Holds(wire.Operator) {
		return nil
	}
	return task.Admit(by, false)
}

// mayGet refuses whoever could not decide the task after it. Nobody gains a say by forwarding a task to themselves.
func mayGet(task wire.Task, by, to people.Person) *wire.Failure {
	way := to.Decider()
	way.Forwarded = to.ID != by.ID
	if refusal := task.Admit(way, true); refusal != nil {
		return wire.Fail(wire.Invalid, "forward_refused", "{to} cannot get the task: {cause}", to.Name, refusal).WithHint("you can still ask them about it")
	}
	return nil
}

// Ask puts a task in a colleague's inbox until they have commented on it. It gives them no say.
func (p *Project) Ask(ctx context.Context, by people.Person, id string, request api.RemarkRequest) (api.Remark, error) {
	r := p.reader(by)
	task, to, err := r.addressed(ctx, id, request)
	if err != nil {
		return api.Remark{}, err
	}
	if to.ID == by.ID {
		return api.Remark{}, wire.Fail(wire.Invalid, "asks_oneself", "you cannot ask yourself; name a colleague, or write a comment")
	}
	said := message.New("colleague_asked", "{person} asked {to}", by.Name, to.Name)
	return r.remark(ctx, task, api.Remark{Kind: api.Asked, To: []string{to.Name}, Text: request.Text, Unanswered: true}, said)
}

// Comment adds to the conversation about a task in any state. From someone who was asked it is the reply, and needs no role.
func (p *Project) Comment(ctx context.Context, by people.Person, id string, request api.RemarkRequest) (api.Remark, error) {
	r := p.reader(by)
	task, err := r.Task(ctx, id)
	if err != nil {
		return api.Remark{}, err
	}
	if request.To != "" {
		return api.Remark{}, wire.Fail(wire.Invalid, "comment_addressed", "a comment is for all who see the task; to reach {to}, ask them", request.To)
	}
	earlier, err := r.store.Remarks(ctx, task)
	if err != nil {
		return api.Remark{}, err
	}
	if askers := WaitingFor(by, earlier); askers != nil {
		said := message.New("colleague_replied", "{person} replied to {to}", by.Name, strings.Join(askers, ", "))
		return r.remark(ctx, task, api.Remark{Kind: api.Replied, To: askers, Text: request.Text}, said)
	}
	if err := by.Can(people.DecideTasks); err != nil {
		return api.Remark{}, err
	}
	return r.remark(ctx, task, api.Remark{Kind: api.Commented, Text: request.Text}, message.New("task_commented", "{person} commented", by.Name))
}

// WaitingFor returns those who have asked a person, and have had no reply.
func WaitingFor(person people.Person, remarks []api.Remark) (askers []string) {
	for _, remark := range remarks {
		if remark.Unanswered && wire.PersonIDOf(remark.To[0]) == person.ID && !slices.Contains(askers, remark.By) {
			askers = append(askers, remark.By)
		}
	}
	return askers
}

func (p *Project) reader(person people.Person) *Reader { return newReader(p.records, p, person) }

// addressed returns an open task and the person who is to get it, if both see it.
func (r *Reader) addressed(ctx context.Context, id string, request api.RemarkRequest) (task wire.Task, to people.Person, err error) {
	if err := r.person.Can(people.DecideTasks); err != nil {
		return task, to, err
	}
	task, err = r.Task(ctx, id)
	if err := cmp.Or(err, api.CheckOpen(task)); err != nil {
		return task, to, err
	}
	to, err = r.records.People().Find(ctx, request.To)
	if err != nil {
		return task, to, err
	}
	sees, err := r.isSeenBy(ctx, task.Run, to)
	if err == nil && !sees {
		err = wire.Fail(wire.Invalid, "run_hidden_from", "{to} may not see this run; choose someone who may", to.Name)
	}
	return task, to, err
}

func (r *Reader) isSeenBy(ctx context.Context, run string, other people.Person) (bool, error) {
	s, err := newReader(r.records, r.project, other).sightOf(ctx, run)
	return !s.hidden, err
}

func (r *Reader) remark(ctx context.Context, task wire.Task, remark api.Remark, said message.Message) (api.Remark, error) {
	remark.Text = strings.TrimSpace(strings.ReplaceAll(remark.Text, "\r\n", "\n"))
	switch {
	case remark.Text == "" && remark.Kind != api.Forwarded:
		return api.Remark{}, wire.Fail(wire.Invalid, "remark_empty", "the text is empty; write what you want to say")
	case utf8.RuneCountInString(remark.Text) > api.MaxRemark:
		return api.Remark{}, wire.Fail(wire.Invalid, "remark_too_long", "the text can have at most {limit} characters; shorten it", api.MaxRemark)
	}
	record := r.person.Did(wire.EntryRemark, said.Because(remark.Text))
	record.Task, record.Step = task.ID, task.Step
	remark.ID, remark.Task, remark.By, remark.At = record.ID, task.ID, r.person.Name, record.At
	added, err := r.store.AddRemark(ctx, task, remark, record)
	if err == nil && !added {
		task, err = r.Task(ctx, task.ID)
		err = cmp.Or(err, api.CheckOpen(task))
	}
	return remark, err
}

// Remarks returns the conversation about a task, with that about earlier tasks of its step.
func (r *Reader) Remarks(ctx context.Context, id string) ([]api.Remark, error) {
	task, err := r.records.Task(ctx, id)
	if err != nil {
		return nil, err
	}
	remarks, err := r.store.Remarks(ctx, task)
	if err != nil {
		return nil, err
	}
	return shown(ctx, r, task.Run, remarks, unknownTask(id))
}

// Asking returns the ids of the open tasks that wait for the person's reply, as a set.
func (r *Reader) Asking(ctx context.Context) (map[string]bool, error) {
	return r.store.Asking(ctx, r.person.ID)
}

// Colleagues are the names that a person can choose from for a task.
type Colleagues struct{ ToForward, ToAsk []string }

// Colleagues returns to whom the person can forward a task, and whom they can ask about it.
func (r *Reader) Colleagues(ctx context.Context, task wire.Task) (c Colleagues, _ error) {
	if task.State != wire.TaskOpen || r.person.Can(people.DecideTasks) != nil {
		return c, nil
	}
	way, err := r.Capacity(ctx, task)
	if err != nil {
		return c, err
	}
	everyone, err := r.records.People().Everyone(ctx)
	for _, other := range everyone {
		sees, err := r.isSeenBy(ctx, task.Run, other)
		if err != nil {
			return c, err
		}
		isOther, hasIt := other.ID != r.person.ID, other.ID == wire.PersonIDOf(cmp.Or(task.ForwardedTo, r.person.Name))
		if sees && isOther {
			c.ToAsk = append(c.ToAsk, other.Name)
		}
		if sees && (isOther || !hasIt) && mayForward(task, way) == nil && mayGet(task, r.person, other) == nil {
			c.ToForward = append(c.ToForward, other.Name)
		}
	}
	return c, err
}
