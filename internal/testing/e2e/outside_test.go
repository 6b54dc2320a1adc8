package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const module = "github.com/bridle/bridle"

// tool runs a program of the developer's machine.
func tool(tb testing.TB, dir string, env []string, name string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), tb.Output()
	out, err := cmd.Output()
	require.NoError(tb, err, "%s %v: %s", name, args, out)
	return string(out)
}

// copyFromCheckout puts files of the checkout into the site, without their folders.
func (s *site) copyFromCheckout(names ...string) {
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(testkit.Root(s.tb), name))
		require.NoError(s.tb, err)
		require.NoError(s.tb, os.WriteFile(s.path(filepath.Base(name)), text, 0o600))
	}
}

var refundExample = []string{"examples/refund/main.go", "examples/refund/refund.go", "examples/refund/bridle.yaml", "examples/refund/shop.sql"}

// buildRefund builds the site's Go files as a module of their own, which uses today's Bridle.
func (s *site) buildRefund() {
	s.copyFromCheckout("go.mod", "go.sum")
	tool(s.tb, s.dir, nil, "go", "mod", "edit", "-module", "example.test/refund", "-require", module+"@v0.0.0", "-replace", module+"="+testkit.Root(s.tb))
	tool(s.tb, s.dir, nil, "go", "build", "-o", "refund", ".")
}

func TestAnotherModuleUsesTheGate(t *testing.T) {
	s := emptySite(t)
	s.copyFromCheckout(refundExample...)
	s.buildRefund()
	s.startWorker()
	refund := func(args ...string) string {
		return tool(t, s.dir, []string{"MODEL_URL=" + s.model.URL}, s.path("refund"), append([]string{"-temporal", s.temporal}, args...)...)
	}

	for range 2 {
		assert.Equal(t, "refunded 49.90\n", refund("A-1"))
	}
	assert.Equal(t, 1, strings.Count(s.succeeds("audit"), "send"), "the second is the same write")

	s.model.Will(testkit.Call("shop_order", `{"number": "A-2"}`), testkit.Say(`{"refund": true}`))
	var approving sync.WaitGroup
	approving.Go(func() {
		s.until("the approval", func() bool { return len(s.runs(wire.Waiting)) > 0 })
		assert.NoFileExists(t, s.path(".bridle/bank.refund:A-2:0"))
		s.succeeds("approve", s.runs(wire.Waiting)[0].Tasks[0].ID)
	})
	assert.Equal(t, "refunded 120.00\n", refund("A-2", "It came broken."))
	approving.Wait()
	assert.FileExists(t, s.path(".bridle/bank.refund:A-2:0"))
}
