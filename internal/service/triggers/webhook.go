package triggers

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
)

// A StrangerError refuses a delivery that does not prove where it comes from. Its text
// is for the sender, and does not tell which webhooks there are. Its Cause is for the log.
type StrangerError struct{ Cause error }

func (*StrangerError) Error() string {
	return "no webhook of this name takes this signature at this time; the worker's log has the cause"
}

// A Delivery is a request to a webhook.
type Delivery struct {
	Webhook string
	Header  http.Header
	Body    []byte
}

// A Receipt says what came of a delivery.
type Receipt struct {
	// Runs were started or woken by it.
	Runs    []string `json:"runs"`
	Ignored bool     `json:"ignored,omitempty"`
}

// Receive starts a run or sends an event. A delivery that is repeated does neither again.
func Receive(ctx context.Context, e engine.Services, d Delivery) (Receipt, error) {
	project := e.Project.Refresh().Project
	i := slices.IndexFunc(project.Triggers, func(t *plan.Trigger) bool { return t.Webhook == d.Webhook })
	if i < 0 {
		return Receipt{}, &StrangerError{errors.New("the project has no webhook of this name")}
	}
	trigger := project.Triggers[i]
	auth, id := trigger.Sender()
	if err := authenticate(d, auth, trigger.Secret); err != nil {
		return Receipt{}, err
	}

	var body any
	if err := value.Parse(d.Body, &body); errors.Is(err, value.ErrTooLarge) {
		return Receipt{}, api.BodyPastLimit(err)
	} else if err != nil {
		return Receipt{}, wire.Fail(wire.Invalid, "body_not_json", "the body is not JSON: {cause}", err).WithHint("set the sender's content type to application/json")
	}
	env := envOf(project).With("body", body).With("headers", d.headersWithout(auth.Header, "Authorization", "Proxy-Authorization", "Cookie"))
	wanted, err := trigger.When.Holds(env)
	if err == nil && !wanted {
		return Receipt{Runs: []string{}, Ignored: true}, nil
	}
	var event wire.Event
	if err == nil {
		event, err = eventOf(trigger, id, env)
	}
	if err != nil {
		return Receipt{}, wire.Fail(wire.Invalid, "body_unfit", "the body does not fit webhook {webhook}: {cause}", d.Webhook, err)
	}

	sender := people.Trigger("webhook " + d.Webhook)
	if trigger.Event != "" {
		woken, err := e.Runner.Send(ctx, sender, event)
		return Receipt{Runs: woken}, err
	}
	input, _ := event.Data.(value.Object)
	run, _, err := e.Runner.Start(ctx, sender, api.StartRequest{Workflow: trigger.Workflow, ID: trigger.Workflow + "-" + event.ID, Input: input})
	return Receipt{Runs: []string{run.ID}}, err
}

// headersWithout returns the headers as expressions see them. Those that may hold a secret must not reach a run.
func (d Delivery) headersWithout(secret ...string) value.Object {
	headers := value.Object{}
	for name, values := range d.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	for _, name := range secret {
		delete(headers, strings.ToLower(name))
	}
	return headers
}

// eventOf fills in a webhook's templates. For a workflow, the event's data is the input.
func eventOf(trigger *plan.Trigger, idTemplate expr.Text, env expr.Env) (wire.Event, error) {
	id, err := idTemplate.Eval(env)
	if err != nil {
		return wire.Event{}, err
	}
	if strings.TrimSpace(id) == "" {
		return wire.Event{}, errors.New("its id is empty, so it could not be told from the next")
	}
	event := wire.Event{ID: value.Hash(trigger.Webhook, id)[:20], Name: trigger.Event, Data: env.Vars["body"]}
	event.Key, err = trigger.Key.Eval(env)
	if trigger.With != nil && err == nil {
		event.Data, err = expr.Render(trigger.With, env)
	}
	return event, err
}
