// Package e2e_test drives the two commands as processes, on the embedded Temporal server.
package e2e_test

import (
	"os"
	"testing"

	"github.com/bridle/bridle/internal/apps/payables"
	"github.com/bridle/bridle/internal/frontend/cli"
	"github.com/bridle/bridle/internal/storage/localtemporal"
)

// asCommand makes the test binary act as a command, which spares linking the server again.
const asCommand = "BRIDLE_TEST_AS"

func TestMain(m *testing.M) {
	parts := cli.Parts{Temporal: localtemporal.Start, Tools: payables.Tools(), Drawers: payables.Drawers()}
	switch os.Getenv(asCommand) {
	case "starter":
		os.Exit(cli.Starter(parts))
	case "worker":
		os.Exit(cli.Worker(parts))
	case "plain":
		plainWorker()
	default:
		m.Run()
	}
}
