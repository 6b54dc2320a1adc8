package expr_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

const sample = `{
	"input": {"amount": 12.50, "name": "Größe", "sneaky": "${1 + 1}", "none": null, "big": 12345678901234567890.12,
		"lines": [{"qty": 2, "price": 0.10}, {"qty": 1, "price": 0.2}], "rates": {"z": 1, "a": 2, "m": 3}},
	"steps": {"order": {"total": 100}, "review": {"ok": true}}}`

func fixture(t *testing.T) (expr.Env, expr.Scope) {
	t.Helper()
	var vars value.Object
	require.NoError(t, value.Unmarshal([]byte(sample), &vars))
	env := expr.Env{Vars: vars, Calendar: expr.Calendar{Timezone: "Europe/Berlin", Holidays: []string{"2026-12-25"}}}
	scope := expr.Scope{Vars: expr.TypeOf(vars).Fields, Skippable: []string{"review"}}
	return env.With("now", time.Date(2026, 12, 23, 23, 30, 0, 0, time.UTC)).With("kind", "timeout"),
		scope.With("now", expr.Timestamp).With("kind", expr.OneOf("timeout", "denied"))
}

func TestValues(t *testing.T) {
	env, scope := fixture(t)
	for source, want := range map[expr.Expr]string{
		`0.1 + 0.2 == 0.3`:                               `true`,
		`7 / 2`:                                          `3.5`,
		`1 / 3`:                                          `0.3333333333333333`,
		`7 % 4`:                                          `3`,
		`-1.50 - -0.25`:                                  `-1.25`,
		`0.12345678901234567890123`:                      `0.12345678901234567890123`,
		`'ä' + string(1.10)`:                             `"ä1.10"`,
		`input.amount * 2`:                               `25.00`,
		`input.big + 0.01`:                               `12345678901234567890.13`,
		`1 == 1.0 && 2 in [1, 2.00]`:                     `true`,
		`[round(2.5), round(-2.5)]`:                      `[3,-3]`,
		`2.675.round(2)`:                                 `2.68`,
		`fixed(3, 2)`:                                    `"3.00"`,
		`int('7.9') + number(' 0.5')`:                    `7.5`,
		`size(input.lines) / 4`:                          `0.5`,
		`input.lines[size(input.name) - 4]`:              `{"price":0.2,"qty":1}`,
		`input.name.substring(1, 3)`:                     `"rö"`,
		`input.lines.map(l, l.qty * l.price).sum()`:      `0.40`,
		`input.lines.exists_one(l, l.qty == 2)`:          `true`,
		`input.lines.sortBy(l, l.qty)[0].price`:          `0.2`,
		`[[3, 1].sort(), [1, 1.0].distinct()].flatten()`: `[1,3,1]`,
		`[[2, 9, 4].max(), range(3).min()]`:              `[9,0]`,
		`input.rates.map(k, k)`:                          `["a","m","z"]`,
		`{'b': 1, 'a': 2, 'c': 3}.filter(k, k != 'c')`:   `["a","b"]`,
		`input.rates[kind == 'timeout' ? 'a' : 'z']`:     `2`,
		`cel.bind(x, 2, x * x)`:                          `4`,
		`steps.?review.ok.orValue(false)`:                `true`,
		`input.lines[?5].qty.orValue(0)`:                 `0`,
		`has(steps.review) && steps.review.ok`:           `true`,
		`!has(steps.review) || steps.review.ok`:          `true`,
		`has(steps.review) ? steps.review.ok : null`:     `true`,
		`[input.?none.orValue(1), dyn(input).?none.x.orValue(2), {'a': {'b': null}}.?a.b.orValue(3), [null][?0].orValue(4)]`: `[1,2,3,4]`,
		`dyn(input.none).?x.hasValue()`:                                           `false`,
		`range(14).sortBy(x, x % 2)`:                                              `[0,2,4,6,8,10,12,1,3,5,7,9,11,13]`,
		`[[].sort(), [].sortBy(x, x), ['b', 'a'].sort()]`:                         `[[],[],["a","b"]]`,
		`duration(string(now - (now + duration('2d')))) < duration('0s')`:         `true`,
		`size(string(cel.bind(a, 1 / 3 / 7, cel.bind(b, a * a * a, b * b * b))))`: `102`,
		`input.none == null`:                                                      `true`,
		`[date(now), now.getHours()]`:                                             `["2026-12-24",0]`,
		`date(now).addWorkdays(1)`:                                                `"2026-12-28"`,
		`'2026-12-28'.addWorkdays(-1)`:                                            `"2026-12-24"`,
		`'2028-02-28'.addDays(2)`:                                                 `"2028-03-01"`,
		`'2026-03-28'.daysUntil('2026-03-30')`:                                    `2`,
		`timestamp('2026-03-30') - timestamp('2026-03-28')`:                       `"1d23h"`,
		`duration('1d') == duration('24h')`:                                       `true`,
	} {
		assert.Empty(t, source.Check(scope).Faults, source)
		got, err := source.Eval(env)
		if assert.NoError(t, err, source) {
			assert.Equal(t, want, value.JSON(got), source)
		}
	}
}

func TestErrorsAtRunTime(t *testing.T) {
	env, _ := fixture(t)
	for source, want := range map[expr.Expr]string{
		`'31.12.2026'.addDays(1)`: "is not a date",
		`uuid()`:                  "only in a step's set or with",
		`cel.bind(long, range(100000).map(n, 'ten bytes.').join(), range(200).map(n, md5(long)))`: "more than 500000",
		`range(1000).map(a, range(1000).map(b, 1)).size() > 0 || true`:                            "more than 500000 list items",
	} {
		_, err := source.Eval(env)
		assert.ErrorContains(t, err, want, source)
	}
}

// A ^ marks where the one fault is expected.
func TestFaults(t *testing.T) {
	_, scope := fixture(t)
	for marked, want := range map[string]string{
		`steps.order.^totl > 1`:                    `steps.order has no field "totl"; it has "total"`,
		`steps.^ordr.total`:                        `no step "ordr" comes before this place; there are "order", "review"`,
		`^order.total`:                             `write steps.order`,
		`^env.TOKEN`:                               `env exists only under`,
		`steps.^review.ok`:                         `may be skipped`,
		`has(steps.review) || steps.^review.ok`:    `may be skipped`,
		`input.name ^> 1`:                          `> does not work on a string and a number`,
		`input.amount ^== '12.5'`:                  `a number never equals a string`,
		`steps.?review ^!= null`:                   `use hasValue() or orValue`,
		`input.?name ^== dyn(1)`:                   `use hasValue() or orValue`,
		`kind in ['timeout', '^denid']`:            `"denid" is not a possible value`,
		`input.lines.map(l, l.^prize).sum()`:       `l has no field "prize"`,
		`input.lines.^sum()`:                       `sum does not take (a list of objects)`,
		`^length(input.name)`:                      `unknown function "length"`,
		`^trim(input.name)`:                        `write trim after its value`,
		`input.lines.^indexBy(l, l.qty)`:           `the key of indexBy must be a string, but this is a number`,
		`input.lines.^groupBy(l, input.?name)`:     `use orValue`,
		`input.lines.indexBy(l, 'k')['k'].^prize`:  `has no field "prize"`,
		`input.lines.groupBy(l, 'k').k[0].^prize`:  `has no field "prize"`,
		`input.lines.indexBy(^1, 'k')`:             `not an identifier`,
		`input.name.captures('(?<year>.)').^yaer`:  `has no field "yaer"; it has "year"`,
		`input.name.captures(^'(.)')`:              `with named groups`,
		`input.name.extract(^'(?!a)')`:             `not a pattern`,
		`input.name.extract('a') ^== 'a'`:          `use hasValue() or orValue`,
		`^sha256(input.amount)`:                    `sha256 does not take (a number)`,
		`^uuid()`:                                  `only in a step's set or with`,
		`input.amount ^= 1`:                        `compare with ==`,
		`input.amount >^`:                          `ends too early`,
		`'ü' + input.lines.map(l, {'a': 1})[0].^b`: `has no field "b"; it has "a"`,
	} {
		before, after, _ := strings.Cut(marked, "^")
		faults := expr.Expr(before + after).Check(scope).Faults
		if assert.Len(t, faults, 1, marked) {
			assert.Contains(t, faults[0].Message.Text, want)
			assert.Equal(t, len([]rune(before)), faults[0].Offset, marked)
		}
	}
}

func TestPruneKeepsWhatIsRead(t *testing.T) {
	env, scope := fixture(t)
	source := expr.Expr(`input.amount + input.rates.a + steps.?order.total.orValue(0)`)
	pruned := expr.Prune(env.Vars, source.Check(scope).Reads)
	assert.Equal(t, `{"input":{"amount":12.50,"rates":{"a":2}},"steps":{"order":{"total":100}}}`, value.JSON(pruned))
}

func TestEachCallOfUUIDMakesItsOwnIDAndAnAddedFieldChangesNone(t *testing.T) {
	env := expr.Env{Seed: "step"}
	template := value.Object{"b": "${uuid()}", "c": []any{"${uuid()}", "${uuid()} ${uuid()}"}, "d": "${range(3).map(i, uuid())}"}
	first, err := expr.RenderObject(template, env)
	require.NoError(t, err)
	ids := regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}`).FindAllString(value.JSON(first), -1)
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(ids))), 7)

	template["a"] = "${uuid()}"
	second, err := expr.RenderObject(template, env)
	require.NoError(t, err)
	assert.Subset(t, second, first)
}

func TestTheSpellingsOfATime(t *testing.T) {
	env, _ := fixture(t)
	for want, spellings := range map[string][]string{
		"2026-03-31T08:00:00+02:00": {
			"2026-03-31 08:00", "2026-03-31 08:00:00", "2026-03-31T08", "20260331T080000", "2026-03-31t06:00:00z", "2026-03-31T06:00Z", "20260331T060000Z",
			"2026-03-31 08:00:00+02", "2026-03-31T08:00:00.000+0200", "2026-03-31 01:00:00 -05:00", "2026-03-31 06:00:00 UTC", "2026-03-31 06:00:00 +0000 UTC",
			"2026-03-31T08:00+02:00[Europe/Berlin]", "2026-03-31 06:53:28+00:53:28",
		},
		"2026-03-31T08:00:00.25+02:00": {"2026-03-31 08:00:00,25", "2026-03-31T08:00:00.2500000000001+0200"},
		"2026-03-30T00:00:00+02:00":    {"20260330", "2026-03-29T24:00", "2026-03-29T24:00:00+02:00"},
	} {
		for _, text := range spellings {
			got, err := expr.Expr("timestamp(text)").Eval(env.With("text", text))
			assert.NoError(t, err)
			assert.Equal(t, want, got, text)
		}
	}
	for _, text := range []string{"2026-02-30 08:00", "2026-03-31 25:00", "2026-03-31 24:01", "2026-03-31 08:00 CET", "2026-03-31T08:00[Asia/Tokyo]", "31.03.2026", "1774936800"} {
		_, err := expr.Expr("timestamp(text)").Eval(env.With("text", text))
		assert.ErrorContains(t, err, "is not a date or time", text)
	}
}
