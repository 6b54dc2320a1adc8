package cli

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"

	"github.com/bridle/bridle/internal/analysis/rehearsal"
	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/protocol/wire"
)

var (
	notInFileName   = regexp.MustCompile(`[^\w-]+`)
	errBuiltInFixed = errors.New("the built-in project cannot be changed; `starter init` copies it out")
)

func (a *app) caseFromRun(ctx context.Context, s site, id string) (string, error) {
	if s.builtIn {
		return "", errBuiltInFixed
	}
	client, err := a.connect(ctx, toLook)
	if err != nil {
		return "", err
	}
	return a.record(ctx, s, client, id, "")
}

// record saves a run as a file of tests, and returns its path. The case holds the shortcut of the step shadow, if one is named, to that run.
func (a *app) record(ctx context.Context, s site, client web.Client, id, shadow string) (string, error) {
	project, err := a.compile(s)
	if err != nil {
		return "", err
	}
	run, err := client.Show(ctx, id)
	if err != nil {
		return "", err
	}
	recording, err := rehearsal.Record(project, run, shadow, func(hash string) ([]wire.Message, error) { return client.Transcript(ctx, hash) })
	if err != nil {
		return "", err
	}
	for name, file := range recording.Files {
		content, err := client.Download(ctx, file)
		if err == nil {
			err = save(filepath.Join(s.dir, name), content, "move it away")
		}
		if err != nil {
			return "", err
		}
	}
	name := run.ID
	if shadow != "" {
		name = shadow + "-" + name
	}
	file := filepath.Join("tests", notInFileName.ReplaceAllString(name, "-")+".yaml")
	return file, save(filepath.Join(s.dir, file), []byte(recording.YAML), "move it away")
}
