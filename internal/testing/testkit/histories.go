package testkit

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/protocol/codec"
	"github.com/bridle/bridle/workflows"
)

// Histories is the executions of a run, with the blobs that they name.
type Histories struct {
	Executions []json.RawMessage `json:"executions"`
	Blobs      map[string][]byte `json:"blobs"`
}

// Write refuses to replace a file: what a release recorded must replay for good.
func (h Histories) Write(tb testing.TB, path string) {
	tb.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	require.NoError(tb, err)
	defer file.Close()
	packed := gzip.NewWriter(file)
	require.NoError(tb, json.NewEncoder(packed).Encode(h))
	require.NoError(tb, packed.Close())
}

// ReadHistories reads what Write wrote.
func ReadHistories(tb testing.TB, path string) (h Histories) {
	tb.Helper()
	file, err := os.Open(path)
	require.NoError(tb, err)
	defer file.Close()
	packed, err := gzip.NewReader(file)
	require.NoError(tb, err)
	require.NoError(tb, json.NewDecoder(packed).Decode(&h))
	return h
}

// Replay runs today's workflow code over each history.
func (h Histories) Replay(tb testing.TB) {
	tb.Helper()
	require.NotEmpty(tb, h.Executions)
	for _, text := range h.Executions {
		history, err := client.HistoryFromJSON(bytes.NewReader(text), client.HistoryJSONOptions{})
		require.NoError(tb, err)
		replayer, err := worker.NewWorkflowReplayerWithOptions(worker.WorkflowReplayerOptions{DataConverter: codec.Converter(h), DisableDeadlockDetection: true})
		require.NoError(tb, err)
		workflows.Register(replayer)
		started := history.GetEvents()[0].GetWorkflowExecutionStartedEventAttributes()
		require.NoError(tb, replayer.ReplayWorkflowHistoryWithOptions(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), history, worker.ReplayWorkflowHistoryOptions{
			OriginalExecution: workflow.Execution{ID: started.GetWorkflowId(), RunID: started.GetOriginalExecutionRunId()},
		}), started.GetWorkflowType().GetName())
	}
}

// PutBlob implements codec.Blobs. A replay reads nothing that it writes.
func (Histories) PutBlob(context.Context, []byte) (string, error) { return "replayed", nil }

// Blob implements codec.Blobs.
func (h Histories) Blob(_ context.Context, hash string) ([]byte, error) {
	if data, ok := h.Blobs[hash]; ok {
		return data, nil
	}
	return nil, fmt.Errorf("blob %s was not saved", hash)
}
