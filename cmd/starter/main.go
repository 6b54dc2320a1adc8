// Command starter starts, follows and decides the runs of a Bridle project.
package main

import (
	"os"

	"github.com/bridle/bridle/internal/cli"
	"github.com/bridle/bridle/internal/localtemporal"
	"github.com/bridle/bridle/internal/payables"
)

func main() {
	os.Exit(cli.Starter(cli.Parts{Temporal: localtemporal.Start, Tools: payables.Tools()}))
}
