// Command starter starts, follows and decides the runs of a Bridle project.
package main

import (
	"os"

	"github.com/bridle/bridle/internal/apps/payables"
	"github.com/bridle/bridle/internal/frontend/cli"
	"github.com/bridle/bridle/internal/storage/localtemporal"
)

func main() {
	os.Exit(cli.Starter(cli.Parts{Temporal: localtemporal.Start, Tools: payables.Tools()}))
}
