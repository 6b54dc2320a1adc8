package web

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/storage/datadir"
)

// Who may use a route, from the fewest rights to the most. Each may also use the routes of those before.
const (
	anyoneSignedIn = iota
	anyRole
	operator
	admin
)

// leastRights is written out here, so that lowering a route's role in the code fails a test.
var leastRights = map[string]int{
	"GET /openapi.json":         anyoneSignedIn,
	"GET /catalog":              anyoneSignedIn,
	"GET /files/{id}":           anyoneSignedIn,
	"GET /runs":                 anyoneSignedIn,
	"GET /runs/{id}":            anyoneSignedIn,
	"GET /tasks":                anyoneSignedIn,
	"GET /tasks/{id}":           anyoneSignedIn,
	"GET /notes":                anyoneSignedIn,
	"GET /transcripts/{id}":     anyoneSignedIn,
	"GET /report":               anyoneSignedIn,
	"GET /advice":               anyoneSignedIn,
	"GET /audit":                anyoneSignedIn,
	"GET /tasks/{id}/remarks":   anyoneSignedIn,
	"POST /tasks/{id}/comment":  anyoneSignedIn, // as a reply
	"GET /stand-ins":            anyoneSignedIn,
	"DELETE /stand-ins/{id}":    anyoneSignedIn, // their own
	"POST /stand-ins":           anyRole,
	"POST /tasks/{id}/forward":  anyRole,
	"POST /tasks/{id}/ask":      anyRole,
	"POST /files":               anyRole,
	"POST /runs":                anyRole,
	"POST /workflows/{id}/rank": anyRole,
	"POST /events":              anyRole,
	"POST /tasks/{id}/approve":  anyRole,
	"POST /tasks/{id}/reject":   anyRole,
	"POST /tasks/{id}/answer":   anyRole,
	"POST /tasks/{id}/resolve":  anyRole,
	"POST /tools/{id}/call":     operator,
	"POST /runs/{id}/cancel":    operator,
	"POST /runs/{id}/resume":    operator,
	"POST /runs/{id}/migrate":   operator,
	"POST /runs/{id}/retry":     operator,
	"DELETE /notes":             operator,
	"GET /users":                admin,
	"POST /users":               admin,
	"PATCH /users/{id}":         admin,
	"PUT /users/{id}/password":  admin,
	"DELETE /users/{id}":        admin,
	"POST /users/{id}/tokens":   admin,
	"DELETE /users/{id}/tokens": admin,
}

// emptyTemporal has no workflows.
type emptyTemporal struct{ client.Client }

func (emptyTemporal) DescribeWorkflowExecution(context.Context, string, string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	return nil, serviceerror.NewNotFound("no such workflow")
}

// newHandlers has every service, on an empty project and with no Temporal behind the runner.
func newHandlers(t *testing.T) handlers {
	t.Helper()
	dir, log := t.TempDir(), slog.New(slog.DiscardHandler)
	records, err := engine.Open(t.Context(), engine.Home{Dir: datadir.Dir(dir)})
	require.NoError(t, err)
	project, err := records.Load(reload.Source{Dir: dir, Load: func() (*definitions.Project, error) {
		return definitions.Load(fstest.MapFS{"bridle.yaml": {Data: []byte("version: 1")}})
	}}, nil, log)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(project.Close(), records.Close())) })
	return handlers{engine.Services{People: records.People(), Records: records, Project: project, Runner: project.Runner(emptyTemporal{})}, log}
}

func TestEveryRouteNeedsItsRole(t *testing.T) {
	a, owner := newHandlers(t), people.Named("owner", wire.Admin)
	require.ElementsMatch(t, value.Keys(leastRights), value.Keys(a.routes()))
	tokenOf := func(name string, roles ...string) string {
		_, err := a.People.Add(t.Context(), owner, people.Account{Person: people.Named(name, roles...)})
		require.NoError(t, err)
		issued, err := a.People.IssueToken(t.Context(), owner, name)
		require.NoError(t, err)
		return issued.Token
	}
	tokens := []string{
		anyoneSignedIn: tokenOf("auditor"), anyRole: tokenOf("clerk", "accounting"), operator: tokenOf("olga", wire.Operator), admin: tokenOf("adam", wire.Admin),
	}
	revoked := tokenOf("former", wire.Admin)
	require.NoError(t, a.People.RevokeTokens(t.Context(), owner, "former"))

	guarded := Site{Services: a.Services, Token: "the-folder's"}.guard(a.handler())
	for pattern, least := range leastRights {
		method, path, _ := strings.Cut(strings.ReplaceAll(pattern, "{id}", "x"), " ")
		var body string
		if strings.HasSuffix(path, "/resolve") {
			body = `{"outcome": "applied"}`
		}
		status := func(token string) int {
			request, response := httptest.NewRequestWithContext(t.Context(), method, prefix+path, strings.NewReader(body)), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+token)
			guarded.ServeHTTP(response, request)
			return response.Code
		}
		for _, token := range []string{"", "guess", revoked} {
			assert.Equal(t, http.StatusUnauthorized, status(token), pattern)
		}
		for rights, token := range tokens {
			if rights < least {
				assert.Equal(t, http.StatusForbidden, status(token), "%s with rights %d", pattern, rights)
			} else { // what it names does not exist, or the body is empty
				assert.Contains(t, []int{http.StatusOK, http.StatusCreated, http.StatusBadRequest, http.StatusNotFound}, status(token), "%s with rights %d", pattern, rights)
			}
		}
	}
}
