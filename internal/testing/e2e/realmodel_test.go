package e2e_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// realModelSite has the settings that suit a small model on a local server.
func realModelSite(t *testing.T) *site {
	t.Helper()
	address := os.Getenv("BRIDLE_TEST_MODEL_URL")
	if address == "" {
		t.Skip("needs BRIDLE_TEST_MODEL_URL, the address of a model's server")
	}
	s := builtInSite(t)
	s.env = []string{"MODEL_URL=" + address, "MODEL_NAME=" + os.Getenv("BRIDLE_TEST_MODEL_NAME"), "MODEL_KEY=" + os.Getenv("BRIDLE_TEST_MODEL_KEY"), "MODEL_WINDOW=8192"}
	s.edit("bridle.yaml", "models:\n  default:\n", "models:\n  default:\n    structured: true\n    tools: schema\n    timeout: 20m\n    params: {temperature: 0.6, top_p: 0.95}\n")
	s.startWorker()
	return s
}

func TestARealModelTranslates(t *testing.T) {
	s := realModelSite(t)
	run := s.starter("run", "text", "--input", `{"task": "translate", "text": "Die Lieferung kommt am Montag."}`)
	assert.Contains(t, value.JSON(run.Result), "Monday")
}

// It takes ten articles of each cause, three at a time.
func TestARealModelNamesNoWrongCause(t *testing.T) {
	s := realModelSite(t)
	causes := map[int]string{1: "aborted_import", 3: "master_data", 7: "shop_settings"} // by the last digit
	ends := map[string]int{}
	for tens := 4700; tens < 4800; tens += 10 {
		started := map[int]string{}
		for digit := range causes {
			started[digit] = s.start("delivery-time", fmt.Sprintf(`{"article": "%d"}`, tens+digit))
		}
		for digit, id := range started {
			s.execute("starter", "run", "delivery-time", "--input", fmt.Sprintf(`{"article": "%d"}`, tens+digit), "--id", id) // follows it
			run := lines[wire.Run](t, s.succeeds("show", id, "--json"))[0]
			require.Nil(t, run.Error)
			end := endOfInvestigation(run, causes[digit])
			ends[causes[digit]+": "+end]++
			t.Logf("%d: %s, after %d turns", tens+digit, end, s.count(id, wire.EntryTurn))
			assert.Contains(t, []string{"right", "to a person"}, end, s.succeeds("show", id))
		}
	}
	t.Log(value.JSON(ends))
}

func endOfInvestigation(run wire.Run, cause string) string {
	end := "to a person"
	for _, e := range run.Timeline {
		answer, _ := e.Result.(value.Object)
		switch {
		case e.Step != "why":
		case e.Kind == wire.EntryDone && answer["cause"] == cause:
			return "right"
		case e.Kind == wire.EntryDone:
			return "wrong"
		case e.Code == "model_corrected" && !strings.Contains(e.Text, "not accepted"):
			end = "to a person, after a reply that was not in form"
		}
	}
	return end
}
