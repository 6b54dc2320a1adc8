package e2e_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func (s *site) get(path, token string) (status int, body string) {
	request, err := http.NewRequestWithContext(s.tb.Context(), http.MethodGet, s.api.URL+path, nil)
	require.NoError(s.tb, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.tb, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.tb, err)
	return response.StatusCode, string(text)
}

func TestMetricsAndTracesSayWhatWasDoneButNotWithWhat(t *testing.T) {
	batches := make(chan []byte, 100)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		batch, _ := io.ReadAll(r.Body)
		batches <- batch
	}))
	defer collector.Close()
	s := erpSite(t, `
steps:
  - {id: work, agent: {goal: Confidential., tools: [erp.order], output: {summary: string}}}
  - {id: pay, call: erp.pay, with: {reference: Confidential}}`)
	s.env = []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL}
	s.model.Will(testkit.Call("erp_order", `{"id": "Confidential"}`), testkit.Say(`{"summary": "Confidential"}`))
	s.startWorker()
	s.task(s.start("main", "{}"))

	status, _ := s.get("/metrics", "")
	assert.Equal(t, http.StatusUnauthorized, status)
	_, metrics := s.get("/metrics", s.api.Token)
	assert.Subset(t, strings.Split(metrics, "\n"), []string{
		`bridle_tool_call_seconds_count{effect="read",outcome="ok",tool="erp.order"} 1`,
		`bridle_model_tokens_total{direction="input",model="default"} 2000`,
		`bridle_open_tasks{kind="approval"} 1`,
	})

	s.stop()
	close(batches)
	var spans string
	for batch := range batches {
		spans += string(batch)
	}
	for _, name := range []string{"RunWorkflow:" + wire.RunWorkflow, "chat default", "execute_tool erp.order", "gen_ai.usage.input_tokens"} {
		assert.Contains(t, spans, name)
	}
	assert.NotContains(t, spans+metrics, "Confidential")
}
