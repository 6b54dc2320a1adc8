package web

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/storage/datadir"
)

func TestOpenAPIHasTheRoutes(t *testing.T) {
	var description struct{ Paths map[string]value.Object }
	require.NoError(t, value.Unmarshal(openAPI, &description))

	var described, served []string
	for path, methods := range description.Paths {
		for method := range methods {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	for _, route := range (handlers{}).routes() {
		served = append(served, route.pattern)
	}
	assert.ElementsMatch(t, served, described)
}

func TestEveryRouteIsGuarded(t *testing.T) {
	log := slog.New(slog.DiscardHandler)
	e, err := engine.Open(t.Context(), engine.Home{Dir: datadir.Dir(t.TempDir())}, log)
	require.NoError(t, err)
	defer e.Close()
	tokenOf := func(name string, roles ...string) string {
		_, err := e.AddUser(t.Context(), wire.Account{User: wire.User{Name: name, Roles: roles}}, "test")
		require.NoError(t, err)
		issued, err := e.IssueToken(t.Context(), name, "test")
		require.NoError(t, err)
		return issued.Token
	}
	auditor, clerk, revoked := tokenOf("auditor"), tokenOf("clerk", "accounting"), tokenOf("former", wire.Admin)
	require.NoError(t, e.RevokeTokens(t.Context(), "former", "test"))

	a := handlers{e, log}
	guarded := Site{Engine: e, Token: "the-folder's"}.guard(a.handler())
	for _, route := range a.routes() {
		method, path, _ := strings.Cut(strings.ReplaceAll(route.pattern, "{id}", "x"), " ")
		status := func(token string) int {
			request, response := httptest.NewRequestWithContext(t.Context(), method, prefix+path, nil), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+token)
			guarded.ServeHTTP(response, request)
			return response.Code
		}
		for _, token := range []string{"", "guess", revoked} {
			assert.Equal(t, http.StatusUnauthorized, status(token), route.pattern)
		}
		if method != http.MethodGet {
			assert.Equal(t, http.StatusForbidden, status(auditor), route.pattern)
		}
		if route.needs == wire.Admin || route.needs == wire.Operator {
			assert.Equal(t, http.StatusForbidden, status(clerk), route.pattern)
		}
	}
}
