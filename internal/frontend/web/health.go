package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	healthPatience = 5 * time.Second
	// healthPause bounds the commits that callers without a token can cause.
	healthPause = 100 * time.Millisecond
)

// health answers with an error while the store cannot write. Only the log has the cause, since anyone may ask.
func health(tryWriting func(context.Context) error, log *slog.Logger) http.HandlerFunc {
	var tries singleflight.Group
	return func(w http.ResponseWriter, r *http.Request) {
		tried := tries.DoChan("", func() (any, error) {
			time.Sleep(healthPause)
			return nil, tryWriting(context.WithoutCancel(r.Context()))
		})
		var err error
		select {
		case result := <-tried:
			err = result.Err
		case <-time.After(healthPatience):
			err = errors.New("it does not answer in time")
		}
		if err != nil {
			log.ErrorContext(r.Context(), "the store cannot write", "error", err)
			http.Error(w, "the store cannot write; the worker's log has the cause", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}
