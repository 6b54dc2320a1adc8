package flow_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/flow"
)

func TestAParameterIsEchoedUnlessItOnlyChoosesRows(t *testing.T) {
	for query, echoed := range map[string]string{
		"select iban from s where id = :a and n in (select n from t where x = :b) limit :c;": "",
		"select iban from s join t on t.id = :a where coalesce(s.n, :b) = :where":            "",
		"select :a as iban": "a",
		"select coalesce(iban, :a) from s WHERE id = :b":                 "a",
		"select iban from s where id = :a union select :b":               "b",
		"select iban from s join t on t.id = :a, (select :b) u":          "b",
		"select iban from s join t on t.id = :a join json_each(:b)":      "b",
		"select distinct on (n) :a from s":                               "a",
		"select (select 1 where true) || :a":                             "a",
		"select s.where || :a, [where] || :b, 'where' || :c from s":      "a b c",
		"select /* where */ :a":                                          "a",
		"with x as (select :a as iban) select iban from x where n = :b":  "a",
		"select 1 where set_config('x.y', :a, true) > ''; select iban()": "a",
		"select 1 where set_config('x.y', :a, true) > ''\nselect iban()": "a",
	} {
		assert.Equal(t, echoed, strings.Join(flow.Echoed(strings.Split(query, "\n")), " "), query)
	}
}
