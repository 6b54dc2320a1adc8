package triggers

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// ErrStranger does not tell which webhooks there are.
var ErrStranger = errors.New("no webhook of this name takes this signature at this time; see standardwebhooks.com")

// Receive returns the ids of the runs that a webhook has started or woken. A delivery that is repeated does neither again.
func Receive(ctx context.Context, e engine.Services, name string, header http.Header, body []byte) ([]string, error) {
	project := e.Project.Refresh().Project
	i := slices.IndexFunc(project.Triggers, func(t *plan.Trigger) bool { return t.Webhook == name })
	if i < 0 {
		return nil, ErrStranger
	}
	trigger := project.Triggers[i]
	signer, err := signerOf(new(secrets.Keeper), trigger.Secret, "webhook "+name)
	if err != nil {
		return nil, errors.New(err.Error()) // not the sender's fault, whatever its kind
	}
	if signer.Verify(body, header) != nil {
		return nil, ErrStranger
	}

	var data any
	if err := value.Unmarshal(body, &data); err != nil {
		return nil, wire.Fail(wire.Invalid, "body_not_json", "the body is not JSON: {cause}", err)
	}
	env := envOf(project).With("body", data)
	key, err := trigger.Key.Eval(env)
	if trigger.With != nil && err == nil {
		data, err = expr.Render(trigger.With, env)
	}
	if err != nil {
		return nil, wire.Fail(wire.Invalid, "body_unfit", "the body does not fit webhook {webhook}: {cause}", name, err)
	}

	sender := people.Trigger("webhook " + name)
	delivery := value.Hash(name, header.Get("Webhook-Id"))[:20]
	if trigger.Event != "" {
		return e.Runner.Send(ctx, sender, wire.Event{ID: delivery, Name: trigger.Event, Key: key, Data: data})
	}
	input, _ := data.(value.Object)
	run, _, err := e.Runner.Start(ctx, sender, api.StartRequest{Workflow: trigger.Workflow, ID: trigger.Workflow + "-" + delivery, Input: input})
	return []string{run.ID}, err
}

func signerOf(keeper *secrets.Keeper, secret expr.Text, owner string) (*webhooks.Webhook, error) {
	const shortest = 32 // 24 bytes in base64
	text := keeper.Credential(secret, owner)
	if failure := keeper.Failure(); failure != nil {
		return nil, failure
	}
	signer, err := webhooks.NewWebhook(text)
	if err != nil || len(strings.TrimPrefix(text, "whsec_")) < shortest {
		return nil, fmt.Errorf("the secret of %s must be whsec_ and at least 24 bytes in base64", owner)
	}
	return signer, nil
}
