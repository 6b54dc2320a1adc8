package e2e_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const repliesFile = "replies.json"

// An exchange is a command or a request, with what a release answered.
type exchange struct {
	// Ask is "starter ARGS…" or "METHOD PATH". In it, TASK stands for the id of the task that was opened last.
	Ask string `json:"ask"`
	// Input is a command's last argument, or a request's body.
	Input string `json:"input,omitempty"`
	// Status is the exit code or the HTTP status.
	Status int   `json:"status"`
	Reply  []any `json:"reply"`
}

const repliesWorkflow = `
description: Pay, ask and wait.
input: {reference: string, amount: {type: number, default: 20000.50}}
steps:
  - {id: order, call: erp.order, with: {id: "${input.reference}"}}
  - {id: pay, due: 2099-01-01, show: {total: "${steps.order.total / 3}"}, call: erp.pay, with: {reference: "${input.reference}", amount: "${input.amount}"}}
  - {id: question, ask: {title: Go on?, by: controller, output: {approved: boolean, reason: string}}}
  - {id: goods, wait: {event: goods, key: "${input.reference}"}}
result: {summary: "${steps.question.reason}", paid: "${steps.pay.amount}", goods: "${steps.goods.data}"}
-- workflows/remind.yaml --
name: remind
steps: [{id: remind, call: erp.remind, with: {supplier: a}}]
-- workflows/think.yaml --
name: think
steps:
  - {id: which, switch: [{when: "false", result: 1}, {result: 2}]}
  - id: work
    agent:
      goal: Look.
      tools: [erp.order]
      memory: desk
      shortcut: {mode: shadow, steps: [{id: look, call: erp.order, with: {id: a}}], when: "true", result: {summary: other}}
      output: {summary: string}
result: ${steps.work}
-- broken/bridle.yaml --
version: 1
policy: [{tools: [erp.pay], then: aprove}]`

// conversation uses every route, and every command that has --json and does not depend on the built-in project.
var conversation = []exchange{
	{Ask: "starter check"},
	{Ask: "starter check --project broken"},
	{Ask: "starter tools"},
	{Ask: "starter graph main"},
	{Ask: "starter call erp.order --input", Input: `{"id": "a"}`},
	{Ask: "starter user add ben --role controller --email ben@example.test"},
	{Ask: "starter user token ben"},
	{Ask: "starter user list"},
	{Ask: "starter run main --id one --input", Input: `{"reference": "a"}`},
	{Ask: "starter inbox"},
	{Ask: "starter approve TASK --edit", Input: `{"amount": 15000.10}`},
	{Ask: "starter answer TASK --input", Input: `{"approved": true, "reason": "fine"}`},
	{Ask: "starter wait one"},
	{Ask: "starter send goods --key a --input", Input: `{"count": 1.50}`},
	{Ask: "starter show one"},
	{Ask: "starter run main --id two --input", Input: `{"reference": "b"}`},
	{Ask: "starter reject TASK --reason", Input: "too much"},
	{Ask: "starter retry two"},
	{Ask: "starter cancel two"},
	{Ask: "starter run remind --id three"},
	{Ask: "starter resolve TASK applied"},
	{Ask: "starter run think --id four"},
	{Ask: "starter show four"},
	{Ask: "starter notes"},
	{Ask: "starter list"},
	{Ask: "starter report think"},
	{Ask: "starter advise think"},
	{Ask: "starter show nothing"},

	{Ask: "GET /catalog"},
	{Ask: "POST /files?name=a.txt", Input: `"text"`},
	{Ask: "GET /files/1e1d0f251d3a76fa2b1bfc81164078572623403887db02988b504b0492e9f076"},
	{Ask: "POST /tools/erp.order/call", Input: `{"id": "a"}`},
	{Ask: "POST /tools/erp.order/call", Input: `{"id": "missing"}`},
	{Ask: "POST /runs", Input: `{"workflow": "main", "input": {"reference": 5}}`},
	{Ask: "POST /runs", Input: `{"workflow": "nothing"}`},
	{Ask: "POST /runs", Input: `{"workflow": "main", "id": "five", "input": {"reference": "c"}}`},
	{Ask: "GET /runs/five?follow=1m"},
	{Ask: "GET /tasks"},
	{Ask: "GET /tasks/TASK"},
	{Ask: "POST /tasks/TASK/answer", Input: `{"input": {}}`},
	{Ask: "POST /tasks/TASK/approve", Input: `{"edit": {"amount": "much"}}`},
	{Ask: "POST /tasks/TASK/approve", Input: `{"edit": {"amount": 300000}}`},
	{Ask: "POST /tasks/TASK/approve", Input: `{"reason": "agreed"}`},
	{Ask: "POST /tasks/TASK/approve"},
	{Ask: "GET /runs/five?follow=1m"},
	{Ask: "POST /tasks/TASK/reject", Input: `{"reason": "no"}`},
	{Ask: "GET /runs/five?follow=1m&timeline=true"},
	{Ask: "POST /events", Input: `{"event": "goods", "key": "c"}`},
	{Ask: "GET /runs/five?follow=1m"},
	{Ask: "POST /events", Input: `{"event": "nothing", "key": "c"}`},
	{Ask: "POST /runs/five/cancel"},
	{Ask: "POST /runs/five/retry"},
	{Ask: "POST /tasks/TASK/resolve", Input: `{"outcome": "perhaps"}`},
	{Ask: "GET /runs?status=cancelled"},
	{Ask: "GET /notes?key=desk"},
	{Ask: "DELETE /notes?key=desk"},
	{Ask: "GET /transcripts/TRANSCRIPT"},
	{Ask: "GET /transcripts/nothing"},
	{Ask: "GET /report?workflow=main"},
	{Ask: "GET /advice?workflow=main"},
	{Ask: "POST /users", Input: `{"name": "carl", "roles": ["sales"]}`},
	{Ask: "POST /users", Input: `{"name": "Carl"}`},
	{Ask: "POST /users/carl/tokens"},
	{Ask: "DELETE /users/carl/tokens"},
	{Ask: "DELETE /users/carl"},
	{Ask: "GET /users"},
	{Ask: "GET /audit?after=100000"},
	{Ask: "GET /nothing"},
	{Ask: "starter audit"},
}

// varying matches what differs from one conversation to the next: times, entries' ids, secrets and durations.
var varying = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`), "TIME"},
	{regexp.MustCompile(`"(id|password|token)":"([0-9a-f-]{36}/[\d.]+|\w+/[\d.]+/end|[A-Z2-7]{26}|[0-9a-f]{64})"`), `"$1":"RANDOM"`},
	{regexp.MustCompile(`"(transcript|author)":"\w+"`), `"$1":"HASH"`}, // of the model's address, among other things
	{regexp.MustCompile(`"date":"[\d-]+"`), `"date":"DATE"`},
	{regexp.MustCompile(`,"ms":\d+`), ""},
	{regexp.MustCompile(`"(seq|\w*(?:seconds|_ms))":[\d.]+`), `"$1":0`},
	{regexp.MustCompile(`127\.0\.0\.1:\d+`), "HOST"},
}

var (
	openTask   = regexp.MustCompile(`"tasks":\[\{"id":"(t-\w+)"`)
	transcript = regexp.MustCompile(`"transcript":"(\w+)"`)
)

// converse returns the exchanges with the site's own answers.
func (s *site) converse(exchanges []exchange) (answered []exchange) {
	testkit.Write(s.tb, s.dir, testkit.ERPProject(s.erp.URL, s.model.URL)+"-- workflows/main.yaml --\nname: main"+repliesWorkflow)
	s.erp.Next(testkit.Remind, testkit.LoseReply)
	s.model.Will(testkit.Call("erp_order", `{"id": "a"}`, "write_note", `{"text": "Mind the total."}`), testkit.Say(`{"summary": "fine"}`))
	s.startWorker()
	s.api = s.as("anna", "admin")
	s.env = []string{"BRIDLE_URL=" + s.api.URL, "BRIDLE_TOKEN=" + s.api.Token}
	account, err := user.Current()
	require.NoError(s.tb, err)

	latest := map[string]string{}
	for _, e := range exchanges {
		ask := strings.Fields(strings.NewReplacer("TASK", latest["TASK"], "TRANSCRIPT", latest["TRANSCRIPT"]).Replace(e.Ask))
		var reply string
		e.Status, reply = s.answer(ask, e.Input)
		for name, pattern := range map[string]*regexp.Regexp{"TASK": openTask, "TRANSCRIPT": transcript} {
			if found := pattern.FindStringSubmatch(reply); found != nil {
				latest[name] = found[1]
			}
		}
		reply = strings.ReplaceAll(reply, `"by":`+value.JSON(account.Username), `"by":"LOCAL"`)
		for _, v := range varying {
			reply = v.pattern.ReplaceAllString(reply, v.replacement)
		}
		e.Reply = lines[any](s.tb, reply)
		answered = append(answered, e)
	}
	return answered
}

func (s *site) answer(ask []string, input string) (status int, reply string) {
	if ask[0] == "starter" {
		args := append([]string{"--json"}, ask[1:]...)
		if input != "" {
			args = append(args, input)
		}
		ended := s.execute("starter", args...)
		return ended.code, ended.out
	}
	request, err := http.NewRequestWithContext(s.tb.Context(), ask[0], s.api.URL+"/api/v1"+ask[1], strings.NewReader(input))
	require.NoError(s.tb, err)
	request.Header.Set("Authorization", "Bearer "+s.api.Token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s.tb, err)

	// A run that was just moved on is answered in whichever state it has reached.
	if ask[0] == http.MethodPost && response.StatusCode < 300 && strings.Contains(string(body), `"started_by"`) {
		var run value.Object
		require.NoError(s.tb, value.Unmarshal(body, &run))
		return response.StatusCode, value.JSON(value.Object{"id": run["id"], "workflow": run["workflow"], "input": run["input"]})
	}
	return response.StatusCode, string(body)
}

func saveReplies(s *site, path string) {
	text, err := json.MarshalIndent(s.converse(conversation), "", " ")
	require.NoError(s.tb, err)
	require.NoError(s.tb, os.WriteFile(path, append(text, '\n'), 0o600))
}

// A failure here would break users' programs. A reply may gain fields, and must keep those that it had.
func TestRepliesKeepWhatAReleaseAnswered(t *testing.T) {
	t.Parallel()
	for _, release := range releases(t) {
		t.Run(filepath.Base(release), func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(release, repliesFile))
			require.NoError(t, err)
			var then []exchange
			require.NoError(t, value.Unmarshal(text, &then))
			for i, now := range emptySite(t).converse(then) {
				what := fmt.Sprintf("exchange %d (%s %s)", i, now.Ask, now.Input)
				assert.Equal(t, then[i].Status, now.Status, what)
				keeps(t, what, then[i].Reply, now.Reply)
			}
		})
	}
}

// corrected has the wrong results of a release, by their place, with what is right.
var corrected = map[*regexp.Regexp]any{
	regexp.MustCompile(`^exchange (46 .*timeline\[9]|68 .*\[18])\.text$`): "rejected by anna: no",
	regexp.MustCompile(`^exchange 58 .*\.with_person$`):                   json.Number("2"), // The third run has failed.
	regexp.MustCompile(`^exchange 61 .*\.message$`):                       "there is already a user Carl; `starter user set` and `starter user password` change them",
}

// keeps asserts that the JSON now has all that then had. Its objects may have more fields.
func keeps(tb testing.TB, path string, then, now any) {
	tb.Helper()
	for place, right := range corrected {
		if place.MatchString(path) && now == right {
			return
		}
	}
	switch then := then.(type) {
	case value.Object:
		fields, isObject := now.(value.Object)
		assert.True(tb, isObject, path)
		for name, field := range then {
			if assert.Contains(tb, fields, name, path) {
				keeps(tb, path+"."+name, field, fields[name])
			}
		}
	case []any:
		items, _ := now.([]any)
		items = slices.DeleteFunc(items, func(item any) bool { return isNewTool(item, then) || isNewBrief(item, then) })
		if assert.Len(tb, items, len(then), path) {
			for i, item := range then {
				keeps(tb, fmt.Sprintf("%s[%d]", path, i), item, items[i])
			}
		}
	case string:
		const choices = "; the choices are " // These grow with the built-in tools.
		was, _, _ := strings.Cut(then, choices)
		is, _, _ := strings.Cut(fmt.Sprint(now), choices)
		assert.Equal(tb, was, is, path)
		assert.IsType(tb, then, now, path)
	default:
		assert.Equal(tb, then, now, path)
	}
}

// isNewTool reports whether an item is a tool that a later release has built in.
func isNewTool(item any, then []any) bool {
	tool, _ := item.(value.Object)
	return tool["effect"] == "read" && !slices.ContainsFunc(then, func(old any) bool { return old.(value.Object)["name"] == tool["name"] })
}

// isNewBrief reports whether an item is the journal's line on what a question has shown. A release may add lines.
func isNewBrief(item any, then []any) bool {
	line, _ := item.(value.Object)
	return line["event"] == "brief" && !slices.ContainsFunc(then, func(old any) bool {
		return old.(value.Object)["event"] == "brief" && old.(value.Object)["step"] == line["step"]
	})
}
