package web

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

type description struct {
	Paths      map[string]value.Object
	Components struct {
		Schemas map[string]struct{ Properties value.Object }
	}
}

func described(t *testing.T) (d description) {
	t.Helper()
	require.NoError(t, value.Unmarshal(openAPI, &d))
	return d
}

func TestOpenAPIHasTheRoutes(t *testing.T) {
	var routes []string
	for path, methods := range described(t).Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" "+path)
		}
	}
	assert.ElementsMatch(t, value.Keys(newHandlers(t).routes()), routes)
}

func TestOpenAPIHasTheFieldsOfTheReplies(t *testing.T) {
	schemas := described(t).Components.Schemas
	for name, reply := range map[string]reflect.Type{
		"Failure":  reflect.TypeFor[wire.Failure](),
		"Run":      reflect.TypeFor[wire.Run](),
		"Task":     reflect.TypeFor[wire.Task](),
		"Entry":    reflect.TypeFor[wire.Entry](),
		"Note":     reflect.TypeFor[wire.Note](),
		"Remark":   reflect.TypeFor[api.Remark](),
		"StandIn":  reflect.TypeFor[api.StandIn](),
		"File":     reflect.TypeFor[value.File](),
		"Offering": reflect.TypeFor[api.CatalogItem](),
		"Account":  reflect.TypeFor[people.Account](),
		"Figures":  reflect.TypeFor[study.Figures](),
		"Advice":   reflect.TypeFor[study.Advice](),
	} {
		var fields []string
		for _, field := range reflect.VisibleFields(reply) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				fields = append(fields, key)
			}
		}
		assert.ElementsMatch(t, fields, value.Keys(schemas[name].Properties), name)
	}
}
