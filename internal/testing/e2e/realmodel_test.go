package e2e_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// TestARealModel logs how well the model does. What it asserts holds however badly that is.
func TestARealModel(t *testing.T) {
	address := os.Getenv("BRIDLE_TEST_MODEL_URL")
	if address == "" {
		t.Skip("needs BRIDLE_TEST_MODEL_URL, the address of a model's server")
	}
	s := builtInSite(t)
	s.env = []string{"MODEL_URL=" + address, "MODEL_NAME=" + os.Getenv("BRIDLE_TEST_MODEL_NAME"), "MODEL_KEY=" + os.Getenv("BRIDLE_TEST_MODEL_KEY")}
	s.startWorker()
	const letter = "Dear Ms Brandt, the 40 desk frames of order PO-1004 left our works on 6 November. Two were damaged on the way, " +
		"and we will replace them by 20 November at no charge. The invoice of 6,759.20 EUR stays due on 9 December."

	for _, c := range [][2]string{
		{"text", `{"text": "` + letter + `"}`},
		{"text", `{"task": "translate", "text": "Die Lieferung kommt am Montag. Bitte halten Sie die Rampe frei."}`},
		{"delivery-time", `{"article": "4711"}`},
		{"delivery-time", `{"article": "4713"}`},
		{"delivery-time", `{"article": "4717"}`},
	} {
		run := s.starter("run", c[0], "--input", c[1])
		t.Log("\n" + s.succeeds("show", run.ID))
		require.Nil(t, run.Error)
		assert.Positive(t, s.count(run.ID, wire.EntryTurn))
		assert.Zero(t, s.count(run.ID, wire.EntrySend), "nothing is written without approval")
	}
}
