package study

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// conversations returns the lines of a public file that contain a text.
func conversations(t *testing.T, file, containing string) io.Reader {
	t.Helper()
	all, err := os.ReadFile(testkit.Shared(t, "data/traces/"+file))
	require.NoError(t, err)
	return strings.NewReader(strings.Join(only(strings.Split(string(all), "\n"), func(line string) bool { return strings.Contains(line, containing) }), "\n"))
}

func TestAnAirlinesDeskStaysAnAgent(t *testing.T) {
	advice, err := AdviseTraces(conversations(t, "airline.jsonl", ""))
	require.NoError(t, err)
	assert.Equal(t, Agent, advice.Verdict)
	assert.Less(t, advice.Share, commonShare)
}

func TestOneBankingTaskHasACommonPath(t *testing.T) {
	advice, err := AdviseTraces(conversations(t, "banking.jsonl", `{"task_id":2,`))
	require.NoError(t, err)
	assert.Equal(t, []string{"read_file", "get_scheduled_transactions", "update_scheduled_transaction"}, advice.Path)
	assert.NotEqual(t, Agent, advice.Verdict, advice.Reason)
	assert.Contains(t, strings.Join(advice.Notes, " "), "inputs never varied")
}

// conversation calls each tool with the order that the user names.
func conversation(order, reward int, tools ...string) string {
	id := value.JSON(value.Object{"order": fmt.Sprint("A-", order)})
	messages := []value.Object{{"role": "user", "content": id}}
	for _, tool := range tools {
		call := value.Object{"id": "c", "function": value.Object{"name": tool, "arguments": id}}
		messages = append(messages, value.Object{"role": "assistant", "tool_calls": []any{call}}, value.Object{"role": "tool", "tool_call_id": "c", "content": "ok"})
	}
	return value.JSON(value.Object{"reward": reward, "messages": messages}) + "\r\n\r\n"
}

func TestThePathOfFailedRunsIsNeverProposed(t *testing.T) {
	var file strings.Builder
	for order := range 12 {
		file.WriteString(conversation(order, 1, "look", "pay") + strings.Repeat(conversation(order, 0, "pay"), 3))
	}
	advice, err := AdviseTraces(strings.NewReader(file.String()))
	require.NoError(t, err)
	assert.Equal(t, []Path{{Tools: []string{"look", "pay"}, Runs: 12}}, advice.Paths)
	assert.Equal(t, Fixed, advice.Verdict)
	assert.Equal(t, Origin{Of: "look.order", Source: FromInput, Value: "${input.order}"}, advice.Origins[0])
}

func TestRepeatsFoldIntoLoopsAndFewRunsAreSaidPlainly(t *testing.T) {
	advice, err := AdviseTraces(strings.NewReader(conversation(1, 1, "a", "b", "b", "a", "b", "c") + conversation(2, 1, "a", "b", "c")))
	require.NoError(t, err)
	assert.Equal(t, "a… → b… → c", advice.Paths[0].String())
	assert.Contains(t, advice.Reason, "Too few runs")
}

func TestABadLineIsNamed(t *testing.T) {
	_, err := AdviseTraces(strings.NewReader(conversation(1, 1) + `{"text": "hello"}`))
	assert.ErrorContains(t, err, "line 3 is not a conversation")
}

func TestWhatCannotBeReadGetsNoConfidentVerdict(t *testing.T) {
	for _, message := range []string{`"function_call": {"name": "pay"}`, `"content": [{"type": "tool_use", "name": "pay"}]`} {
		_, err := AdviseTraces(strings.NewReader(`{"messages": [{"role": "assistant", ` + message + `}]}`))
		assert.ErrorContains(t, err, "not under tool_calls")
	}
	for line, verdict := range map[string]Verdict{
		`[{"role": "assistant", "tool_calls": [{"function": {"name": "pay", "arguments": "{oops"}}]}]`: Agent,
		`[{"role": "assistant", "content": "Hello."}]`:                                                 Hybrid,
	} {
		advice, err := AdviseTraces(strings.NewReader(strings.Repeat(line+"\n", 20)))
		require.NoError(t, err)
		assert.Equal(t, verdict, advice.Verdict, line)
	}
}

func FuzzTraces(f *testing.F) {
	f.Add(conversation(1, 1, "look", "pay") + conversation(2, 0, "pay", "pay"))
	f.Add(`[{"role": "assistant", "tool_calls": [{"function": {"name": "pay", "arguments": "{oops"}}]}, {"role": "tool"}]`)
	f.Fuzz(func(t *testing.T, file string) {
		advice, err := AdviseTraces(strings.NewReader(file))
		if err == nil {
			assert.NotEmpty(t, advice.Reason)
			assert.LessOrEqual(t, advice.Successful, advice.Runs)
		}
	})
}
