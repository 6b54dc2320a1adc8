package crashes

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyWhatADeadWorkerHadInFlightCounts(t *testing.T) {
	dir := t.TempDir()
	open := func() *Watch {
		w, err := Open(dir)
		require.NoError(t, err)
		t.Cleanup(func() { _ = w.Close() })
		return w
	}
	ended, inFlight, ofLiving, ofStopped := mark{1}, mark{2}, mark{3}, mark{4}
	open().mark(ofLiving)
	stopped := open()
	stopped.mark(ofStopped)
	require.NoError(t, stopped.Close())
	for range 2 {
		dead := open()
		unmark := dead.mark(ended)
		dead.mark(inFlight)
		dead.mark(inFlight)
		unmark()
		require.NoError(t, errors.Join(dead.file.Close(), dead.lock.Close()))
	}
	counts := open().crashes
	delete(counts, mark{}) // a slot that is free
	assert.Equal(t, map[mark]int{inFlight: 2}, counts)
}

func TestSuspectsTakeTurns(t *testing.T) {
	w, err := Open(t.TempDir())
	require.NoError(t, err)
	defer w.Close()
	end := w.markInTurn(mark{1})
	assert.Nil(t, w.markInTurn(mark{2}))
	end()
	assert.NotNil(t, w.markInTurn(mark{2}))
}
