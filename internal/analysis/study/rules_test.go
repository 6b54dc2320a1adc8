package study

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

var text = value.Object{"type": "string"}

var codingStep = agentStep{agent: &plan.Agent{OpenEnded: plan.OpenEnded{Output: schema.Object(value.Object{
	"approved": value.Object{"type": "boolean"}, "account": text, "reference": text, "reason": text,
}, "approved")}}}

// codings returns episodes with the same data and answer, in which # stands for their number.
func codings(t *testing.T, times int, data, answer string) (episodes []*episode) {
	t.Helper()
	for n := range times {
		e := &episode{run: fmt.Sprint("run-", n), succeeded: true}
		require.NoError(t, value.Unmarshal([]byte(strings.ReplaceAll(`{"input": `+data+`}`, "#", fmt.Sprint(n))), &e.vars))
		require.NoError(t, value.Unmarshal([]byte(strings.ReplaceAll(answer, "#", fmt.Sprint(n))), &e.answer))
		episodes = append(episodes, e)
	}
	return episodes
}

const (
	rent      = `{"supplier": "Haus & Hof GmbH", "currency": "EUR", "number": "M-#", "total": 1190, "findings": ["no order"]}`
	rentCoded = `{"approved": true, "account": "4210", "reference": "M-#", "reason": "The rent for month #."}`
	sundry    = `{"supplier": "Shop #", "currency": "EUR", "number": "S-#", "total": 1#, "findings": []}`
)

func TestEqualAnswersBecomeARuleForDataLikeTheirs(t *testing.T) {
	advice, found := adviseRules(codingStep, slices.Concat(codings(t, 12, rent, rentCoded), codings(t, 5, sundry, `{"approved": true, "account": "49#"}`)))
	require.True(t, found)
	assert.Equal(t, `shortcut:
  mode: shadow
  sample: 0.05
  when: >-
    input.currency == "EUR"
    && input.findings == ["no order"]
    && input.supplier == "Haus & Hof GmbH"
    && input.total == 1190
  result: {account: "4210", approved: true, reference: "${input.number}"}
  ignore: ["reason"]`, advice.Shortcut)
	assert.Equal(t, &BackTest{Runs: 9, Agreed: 4, FellBack: 5}, advice.BackTest)
	assert.Contains(t, advice.Reason, "12 of its 17 answers follow from input.supplier")
	assert.Contains(t, advice.Notes[0], "does not look at input.number")
	assert.Contains(t, advice.Notes[1], "leaves out reason")
}

func TestEachSupplierGetsItsOwnBranch(t *testing.T) {
	power := strings.NewReplacer("Haus & Hof GmbH", "Stadtwerke", "1190", "10#").Replace(rent)
	var episodes []*episode
	for i, e := range codings(t, 12, power, rentCoded) {
		e.vars["input"].(value.Object)["total"] = value.Whole(100 + i%4)
		episodes = append(episodes, e, codings(t, 12, rent, rentCoded)[i])
	}
	advice, _ := adviseRules(codingStep, episodes)
	assert.Equal(t, 2, strings.Count(advice.Shortcut, "- when:"), advice.Shortcut)
	assert.Contains(t, advice.Shortcut, "input.total >= 100 && input.total <= 103")
}

func TestWhatGetsNoRule(t *testing.T) {
	rejected := codings(t, 1, rent, "{}")
	rejected[0].succeeded = false
	letter := `{"language": "de", "text": "# ` + strings.Repeat("word ", 50) + `"}`
	for name, episodes := range map[string][]*episode{
		"eleven answers":          codings(t, 11, rent, rentCoded),
		"a rejection among them":  slices.Concat(codings(t, 11, rent, rentCoded), rejected, codings(t, 11, rent, rentCoded)),
		"answers that differ":     codings(t, 20, rent, `{"approved": true, "account": "42#"}`),
		"a bare yes":              codings(t, 20, rent, `{"approved": true, "reason": "Fine."}`),
		"a lucky streak":          slices.Concat(codings(t, 30, rent, `{"approved": true, "account": "42#"}`), codings(t, 12, rent, rentCoded)),
		"a text that nobody read": codings(t, 20, letter, `{"approved": true, "account": "4210"}`),
	} {
		advice, found := adviseRules(codingStep, episodes)
		assert.False(t, found, "%s:\n%s", name, advice.Shortcut)
	}
}
