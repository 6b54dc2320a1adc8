package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// quoting ends a workflow with a question that has a copy of a value.
func quoting(expression string) string {
	return `
  - {id: quote, ask: {title: "Is ${` + expression + `} right?", show: {copy: "${` + expression + `}"}, output: {sure: boolean}}}`
}

func TestASensitiveValueIsHiddenWhereverItComesFrom(t *testing.T) {
	const pay = "{type: number, sensitive: [hr]}"
	sources := map[string]string{
		"model": `
  - {id: read, model: {prompt: Read., output: {pay: ` + pay + `}}}` + quoting("steps.read.pay"),
		"event": `
  - {id: tell, send: {event: told, key: a, data: {pay: "${87000 + 654}"}}}
  - {id: hear, wait: {event: told, key: a, data: {pay: ` + pay + `}}}` + quoting("steps.hear.data.pay"),
		"input-of-a-part": `
  - {id: part, workflow: takes, with: {pay: "${87000 + 654}"}}`,
		"result-of-a-part": `
  - {id: part, workflow: gives}` + quoting("steps.part.pay"),
		"round": `
  - {id: all, for_each: {over: "[1, 2]", steps: [{id: get, call: staff.get}], result: "${steps.get.iban}"}}` + quoting("steps.all[1]"),
		"large-result": `
  - {id: get, call: staff.get, with: {who: long}}` + quoting("steps.get.iban"),
		"incident": `
  - {id: get, call: staff.broken}`,
	}
	s := emptyPersonnelSite(t)
	s.model.Will(testkit.Say(`{"pay": ` + salary + `}`))
	files := "-- workflows/takes.yaml --\nname: takes\ninput: {pay: " + pay + "}\nsteps:" + quoting("input.pay") +
		"\n-- workflows/gives.yaml --\nname: gives\noutput: {pay: " + pay + "}\nsteps: [{id: end, finish: {pay: \"${87000 + 654}\"}}]\n"
	for name, steps := range sources {
		files += "-- workflows/" + name + ".yaml --\nname: " + name + "\non_failure: pause\nsteps:" + steps + "\n"
	}
	testkit.Write(t, s.dir, files)
	s.succeeds("check")
	s.open()

	hanna, otto := s.caller(s.hanna.Token), s.caller(s.otto.Token)
	for name := range sources {
		id := s.start(name, "{}")
		s.task(id)
		whole := probe("/runs/" + id + "?timeline=true")
		assert.Regexp(t, secret, hanna(http.MethodGet, whole).body, name)
		seen := otto(http.MethodGet, whole)
		require.Equal(t, http.StatusOK, seen.status)
		assert.Empty(t, secret.FindString(seen.body), "%s: %s", name, seen.body)

		var run wire.Run
		require.NoError(t, value.Unmarshal([]byte(seen.body), &run))
		assert.Equal(t, name == "large-result", !strings.Contains(run.Tasks[0].Title, " "), "only where a value is not on record is all hidden")
	}
}
