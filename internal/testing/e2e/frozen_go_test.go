package e2e_test

import (
	"bytes"
	"os/exec"
	"path/filepath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// startRefund runs the example, which starts the refund of order A-2 or, if that is under way, follows it.
func (s *site) startRefund(folder string) (program *exec.Cmd, out *bytes.Buffer) {
	out = new(bytes.Buffer)
	program = exec.CommandContext(s.tb.Context(), filepath.Join(folder, "refund"), "-temporal", s.temporal, "A-2", "It came broken.")
	program.Dir, program.Env, program.Stdout, program.Stderr = s.dir, []string{"MODEL_URL=" + s.model.URL}, out, s.tb.Output()
	require.NoError(s.tb, program.Start())
	return program, out
}

func beginRefund(s *site) {
	s.copyFromCheckout(refundExample...)
	s.startWorker()
	s.model.Will(testkit.Call("shop_order", `{"number": "A-2"}`), testkit.Say(`{"refund": true}`))
	program, _ := s.startRefund(s.binaries)
	s.until("the approval", func() bool { return len(s.runs(wire.Waiting)) > 0 })
	require.NoError(s.tb, program.Process.Kill())
	_ = program.Wait()
}

// finishRefund builds the program, as it was written for the earlier release, with today's packages.
func finishRefund(s *site) {
	s.buildRefund()
	s.startWorker()
	program, out := s.startRefund(s.dir)
	s.succeeds("approve", s.runs(wire.Waiting)[0].Tasks[0].ID)
	require.NoError(s.tb, program.Wait())
	assert.Equal(s.tb, "refunded 120.00\n", out.String())
	assert.FileExists(s.tb, s.path(".bridle/bank.refund:A-2:0"))
	assert.Empty(s.tb, s.model.Requests(), "the agent had answered")
}
