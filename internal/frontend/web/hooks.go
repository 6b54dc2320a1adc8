package web

import (
	"errors"
	"net/http"

	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/triggers"
)

const (
	maxHookBody = 1 << 20
	// Anyone can send a delivery, and must not fill the disk with the log of it.
	strangersPerSecond, strangersAtOnce = 1, 100
)

func (a handlers) hooks() handler {
	strangers := rate.NewLimiter(strangersPerSecond, strangersAtOnce)
	return func(r *http.Request) (any, error) {
		name := r.PathValue("name")
		log := a.log.With("webhook", value.Shorten(name, 64), "from", r.RemoteAddr)
		refused := func(cause error) {
			if strangers.Allow() {
				log.WarnContext(r.Context(), "a delivery was refused", "error", cause)
			}
		}
		body, err := readBody(r, maxHookBody)
		if err != nil {
			refused(err)
			return nil, err
		}
		receipt, err := triggers.Receive(r.Context(), a.Services, triggers.Delivery{Webhook: name, Header: r.Header, Body: body})
		if stranger, ok := errors.AsType[*triggers.StrangerError](err); ok {
			refused(stranger.Cause)
		} else if failure, ok := errors.AsType[*wire.Failure](err); ok {
			log.WarnContext(r.Context(), "a signed delivery was refused", "error", failure)
		} else if receipt.Ignored {
			log.InfoContext(r.Context(), "a delivery was ignored, since the webhook's when does not hold")
		}
		return receipt, err
	}
}
