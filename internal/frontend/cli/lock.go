package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/mcptool"
)

// listingTime allows for a server that is downloaded when it first starts.
const listingTime = time.Minute

// refreshLock asks the MCP servers for their tools, and says what has changed. It writes nothing if one fails.
func (a *app) refreshLock(ctx context.Context, s site, onlyCheck bool) error {
	project, err := s.loadConnections()
	if err != nil {
		return err
	}
	path := filepath.Join(s.dir, plan.LockFile)
	before, now := map[string]plan.Listing{}, map[string]plan.Listing{}
	if data, err := os.ReadFile(path); err == nil {
		_ = value.Unmarshal(data, &before) // a broken one is replaced
	}

	for _, name := range value.Keys(project.Connections) {
		if server := project.Connections[name].MCP; server != nil {
			now[name], err = list(ctx, mcptool.New(name, server, tools.Folders{Project: s.dir, Data: a.dataPath(s)}, tools.Files{}))
			if err != nil {
				return err
			}
			for _, change := range drift(before[name], now[name]) {
				a.say("Connection %s: %s", name, change)
			}
		}
	}
	switch {
	case len(now) == 0 || value.Equal(before, now):
		return nil
	case onlyCheck:
		a.exit = exitFailed
		a.say("%s is out of date; `starter tools` refreshes it.", plan.LockFile)
		return nil
	default:
		a.say("Wrote %s.", plan.LockFile)
		return os.WriteFile(path, []byte(indented(now)+"\n"), 0o644)
	}
}

func list(ctx context.Context, server *mcptool.Connection) (plan.Listing, error) {
	defer server.Close()
	ctx, cancel := context.WithTimeout(ctx, listingTime)
	defer cancel()
	listing, failure := server.List(ctx)
	if failure != nil {
		return nil, failure
	}
	return listing, nil
}

func drift(before, now plan.Listing) (changes []string) {
	if before == nil {
		return []string{count(len(now), "tool") + "."}
	}
	for _, name := range value.Keys(before) {
		if _, kept := now[name]; !kept {
			changes = append(changes, name+" is gone.")
		}
	}
	for _, name := range value.Keys(now) {
		old, known := before[name]
		var parts []string
		for part, same := range map[string]bool{
			"description": old.Description == now[name].Description, "input": value.Equal(old.Input, now[name].Input), "output": value.Equal(old.Output, now[name].Output),
		} {
			if !same {
				parts = append(parts, part)
			}
		}
		slices.Sort(parts)
		if !known {
			changes = append(changes, name+" is new.")
		} else if len(parts) > 0 {
			changes = append(changes, fmt.Sprintf("%s has changed its %s.", name, strings.Join(parts, " and ")))
		}
	}
	return changes
}
