package wire_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// fields lists, as "path type", every JSON field that a value of the type can have.
// Plans are left out: they have their own version, and saved histories hold them.
func fields(path string, t reflect.Type, within ...reflect.Type) (lines []string) {
	switch {
	case slices.Contains(within, t): // A failure can have another as its cause.
		return nil
	case t.Kind() == reflect.Pointer:
		return fields(path, t.Elem(), within...)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return fields(path+"["+t.Kind().String()+"]", t.Elem(), within...)
	case t.Kind() != reflect.Struct || t.PkgPath() != reflect.TypeFor[wire.Start]().PkgPath():
		return []string{path + " " + t.Kind().String()}
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			lines = append(lines, fields(path+"."+name, field.Type, append(within, t)...)...)
		}
	}
	return lines
}

func payloadsOf[In, Out any](activity wire.Activity[In, Out]) []string {
	return append(fields(string(activity)+"(in)", reflect.TypeFor[In]()), fields(string(activity)+"(out)", reflect.TypeFor[Out]())...)
}

func payloads() []string {
	return slices.Concat(
		fields(wire.RunWorkflow, reflect.TypeFor[wire.Start]()), fields(wire.DecideUpdate, reflect.TypeFor[wire.Decision]()),
		payloadsOf(wire.Authorize), payloadsOf(wire.Read), payloadsOf(wire.Send), payloadsOf(wire.ReadRow), payloadsOf(wire.SwapRow),
		payloadsOf(wire.FindUndone), payloadsOf(wire.FindDoubts), payloadsOf(wire.Record), payloadsOf(wire.TakeEvent), payloadsOf(wire.AddEvent), payloadsOf(wire.RunExists),
		payloadsOf(wire.Prepare), payloadsOf(wire.Fire), payloadsOf(wire.Remember), payloadsOf(wire.LookUp), payloadsOf(wire.AgentStep),
		payloadsOf(wire.ReturnEvent), payloadsOf(wire.PrepareDetached), payloadsOf(wire.FindUnreached), payloadsOf(wire.KeepsWrites),
		payloadsOf(wire.HasNotes),
	)
}

// A failure here means that runs in flight would lose a field in silence. Put it back; never edit a release's list.
func TestPayloadsKeepEveryReleasedField(t *testing.T) {
	lists, err := filepath.Glob("testdata/release-*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, lists)
	today := payloads()
	for _, list := range lists {
		released, err := os.ReadFile(list)
		require.NoError(t, err)
		for line := range strings.Lines(string(released)) {
			assert.True(t, slices.Contains(today, strings.TrimSpace(line)), "%s has %s", list, line)
		}
	}
}

// The values are release 1's. Stored tasks and ledger rows are found by them, and targets know the idempotency keys.
func TestIDsAndKeysStayAsTheyWere(t *testing.T) {
	args := value.Object{"amount": json.Number("1190.50"), "note": "für <b>", "lines": []any{nil, true}}
	row := wire.Row{RowID: wire.RowID{Tool: "erp.pay", Key: "R 1/ä"}, Generation: 2}
	long := wire.Row{RowID: wire.RowID{Tool: "erp.pay", Key: strings.Repeat("k", 60)}}
	for want, got := range map[string]string{
		"t-80ad84d0a58ce1fc":                wire.TaskID("run-1", 0, "pay", 1, wire.ApprovalTask, "erp.pay", args),
		"t-22c656bf8a743841":                wire.TaskID("run-1", 2, "all[3].ask", 2, wire.QuestionTask, "", value.Object(nil)),
		"t-f27aa90925dbbd4c":                wire.TaskID("erp.pay", "R-1", 3),
		"run-1/all[3].pay/c0285b6022e9dc96": wire.DefaultKey("run-1", "all[3].pay", args),
		"erp.pay:R+1%2F%C3%A4:2":            ledger.IdempotencyKey(row),
		"7821613c4b3fdf3cbc50ea4663f2a21a7c271b61fa5a1e8e326d0f55a24e1bed": ledger.IdempotencyKey(long),
		"c6dd393cb5a0a6ff34478d0b00187c5d64afa8b11b82c8b06eff3072a5a54c92": value.Hash("run-1", "tell", wire.Event{Name: "goods", Key: "PO-1", Data: args}),
	} {
		assert.Equal(t, want, got)
	}
}

func TestAPersonKeepsTheirID(t *testing.T) {
	assert.Equal(t, wire.PersonID("p-5c20f27ae0d0bff9"), wire.PersonIDOf("Jörg"))
}
