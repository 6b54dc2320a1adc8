// Command worker keeps the runs of a Bridle project going, and serves its API.
//
// A form with tables has more parts than the 1,000 that Go allows by default.
//
//go:debug multipartmaxparts=10000
package main

import (
	"os"

	"github.com/bridle/bridle/internal/apps/payables"
	"github.com/bridle/bridle/internal/frontend/cli"
	"github.com/bridle/bridle/internal/storage/localtemporal"
)

func main() {
	os.Exit(cli.Worker(cli.Parts{Temporal: localtemporal.Start, Tools: payables.Tools(), Drawers: payables.Drawers()}))
}
