// Package web is the HTTP face of the engine, and its client.
package web

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"path"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/triggers"
)

const (
	prefix  = "/api/v1"
	maxBody = 32 << 20
)

// Site is all that is served.
type Site struct {
	Services engine.Services
	Log      *slog.Logger
	// Token is the data folder's own, and stands for Local.
	Token string
	Local people.Person
	// Pages and Metrics are a worker's, and nil otherwise.
	Pages, Metrics http.Handler
}

// Serve answers on the listener until the result is called.
func (s Site) Serve(listener net.Listener) (stop func()) {
	mux, log := http.NewServeMux(), s.Log
	mux.HandleFunc("GET /healthz", health(s.Services.Records.TryWriting, log))
	a := handlers{s.Services, log}
	mux.Handle("/api/", s.guard(a.handler()))
	if s.Pages != nil {
		mux.Handle("POST /hooks/{name}", a.serve(a.hooks()))
		mux.Handle("GET /metrics", s.guard(http.HandlerFunc(s.metrics)))
		mux.Handle("GET /debug/pprof/", s.guard(http.HandlerFunc(profile)))
		mux.Handle("/", s.Pages)
	}

	stopping, endPolls := context.WithCancel(context.Background())
	server := &http.Server{
		Handler: mux, ReadHeaderTimeout: 10 * time.Second, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		BaseContext: func(net.Listener) context.Context { return stopping },
	}
	go func() { _ = server.Serve(listener) }() // returns when it is shut down
	return func() {
		endPolls()
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = server.Shutdown(ctx)
	}
}

type personKey struct{}

func personOf(r *http.Request) people.Person { return r.Context().Value(personKey{}).(people.Person) }

// guard takes no cookie, so no other site can have a browser use the API.
func (s Site) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		person, err := s.Local, error(nil)
		if subtle.ConstantTimeCompare([]byte(token), []byte(s.Token)) != 1 {
			person, err = s.Services.People.Bearer(r.Context(), token)
		}
		switch {
		case err != nil:
			respond(w, http.StatusInternalServerError, problem{wire.Fail(wire.Unavailable, "store_down", "the store does not answer")})
		case person.Name == "":
			w.Header().Set("WWW-Authenticate", "Bearer")
			respond(w, http.StatusUnauthorized, problem{wire.Fail(wire.Forbidden, "token_needed", "the API needs Authorization: Bearer TOKEN, with one that is still valid; `starter user token NAME` makes one")})
		default:
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), personKey{}, person)))
		}
	})
}

func (s Site) metrics(w http.ResponseWriter, r *http.Request) {
	if denial := s.Services.For(personOf(r)).MayCountAll(); denial != nil {
		respond(w, http.StatusForbidden, problem{denial})
		return
	}
	s.Metrics.ServeHTTP(w, r)
}

func profile(w http.ResponseWriter, r *http.Request) {
	switch denial, denied := errors.AsType[*wire.Failure](personOf(r).Can(people.TakeProfiles)); {
	case denied:
		respond(w, http.StatusForbidden, problem{denial})
	case path.Base(r.URL.Path) == "profile":
		pprof.Profile(w, r)
	default:
		pprof.Index(w, r)
	}
}

// problem is the body of every error.
type problem struct {
	Error *wire.Failure `json:"error"`
}

// created marks a result that the request has brought into being.
type created struct{ result any }

type handler func(*http.Request) (any, error)

func (a handlers) serve(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := h(r)
		failure, expected := errors.AsType[*wire.Failure](err)
		made, isNew := result.(created)
		_, isStranger := errors.AsType[*triggers.StrangerError](err)
		switch {
		case isStranger:
			respond(w, http.StatusUnauthorized, problem{wire.Fail(wire.Forbidden, "webhook_refused", "{cause}", err)})
		case expected:
			respond(w, api.HTTPStatus(failure), problem{failure})
		case err != nil:
			if r.Context().Err() == nil {
				a.log.ErrorContext(r.Context(), "a request failed", "route", r.Pattern, "error", err)
			}
			respond(w, http.StatusInternalServerError, problem{wire.Fail(wire.Unavailable, "internal_error", "{cause}", err)})
		case isNew:
			respond(w, http.StatusCreated, made.result)
		default:
			respond(w, http.StatusOK, result)
		}
	}
}

func respond(w http.ResponseWriter, status int, body any) {
	content, isFile := body.([]byte)
	if isFile {
		w.Header().Set("Content-Type", "application/octet-stream")
	} else {
		content = []byte(value.JSON(body) + "\n")
		w.Header().Set("Content-Type", "application/json")
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(content)
}

func readBody(r *http.Request, limit int64) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return nil, wire.Fail(wire.Limit, "request_too_large", "the request is over {megabytes} MB", limit>>20)
	}
	return body, err
}

// decode refuses unknown fields: a misspelt edit must not approve the original.
func decode(r *http.Request, into any) error {
	body, err := readBody(r, maxBody)
	if err != nil || len(body) == 0 {
		return err
	}
	if err := value.CheckJSON(body); err != nil {
		return api.BodyPastLimit(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return wire.Fail(wire.Invalid, "bad_body", "the request's body is not the JSON that this route takes: {cause}", err)
	}
	return nil
}
