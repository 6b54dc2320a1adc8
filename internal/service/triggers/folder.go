package triggers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/people"
)

// unfinished is what programs call a file while they write it, and what file managers leave behind.
var unfinished = regexp.MustCompile(`(?i)^[.~]|\.(tmp|part|partial|filepart|crdownload|download)$|^(thumbs\.db|desktop\.ini)$`)

// folders polls, which works on network shares too.
type folders struct {
	engine engine.Services
	log    *slog.Logger
	seen   map[string]sighting // by path
}

type sighting struct {
	size     int64
	modified time.Time
	since    time.Time
}

func (s sighting) shows(info fs.FileInfo) bool {
	return s.size == info.Size() && s.modified.Equal(info.ModTime())
}

func (s sighting) holdsFor(path string) bool {
	info, err := os.Stat(path)
	return err == nil && s.shows(info)
}

func (f *folders) sweep(ctx context.Context, project *plan.Project) (err error) {
	before := f.seen
	f.seen = map[string]sighting{}
	for _, trigger := range project.Triggers {
		if trigger.Folder != "" {
			err = errors.Join(err, f.sweepOne(ctx, project, trigger, before))
		}
	}
	return err
}

func (f *folders) sweepOne(ctx context.Context, project *plan.Project, trigger *plan.Trigger, before map[string]sighting) error {
	dir := f.engine.Project.Path(trigger.Folder)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(dir, 0o755)
	}
	var ready []string
	moreAreComing := false
	for _, entry := range entries {
		info, gone := entry.Info()
		// An empty file is one that a scanner has yet to fill.
		if gone != nil || !info.Mode().IsRegular() || info.Size() == 0 || unfinished.MatchString(entry.Name()) || ctx.Err() != nil {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		seen := before[path]
		if !seen.shows(info) {
			seen = sighting{info.Size(), info.ModTime(), time.Now()}
		}
		f.seen[path] = seen
		if time.Since(seen.since) >= trigger.Quiet.Std() {
			ready = append(ready, path)
		} else {
			moreAreComing = true
		}
	}
	if len(ready) > 0 && project.Workflows[trigger.Workflow].OrderFilesBy != "" {
		ready, err = f.nextTurn(ctx, project, trigger, ready, moreAreComing)
	}
	for _, path := range ready {
		err = errors.Join(err, f.take(ctx, project, trigger, path, f.seen[path]))
	}
	return err
}

// inputFor uploads a file. There is no input if the file was refused, or has changed since it was seen.
func (f *folders) inputFor(ctx context.Context, project *plan.Project, trigger *plan.Trigger, path string, seen sighting) (value.Object, error) {
	if !seen.holdsFor(path) {
		return nil, nil
	}
	if seen.size > value.MaxFileSize {
		return nil, f.refuse(ctx, path, fmt.Errorf("it is over %d MB, the most that a file may have", value.MaxFileSize>>20))
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, f.refuse(ctx, path, err)
	}
	if !seen.holdsFor(path) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file, err := f.engine.Records.Upload(ctx, people.Trigger("folder"), filepath.Base(path), content)
	if err != nil {
		return nil, err
	}
	input, err := expr.RenderObject(trigger.With, envOf(project))
	if err != nil {
		return nil, err
	}
	return value.Merge(input, value.Object{trigger.FileField: file.Value()}), nil
}

// take moves a file once its run is durable. The run's id comes from the file, so a crash in between starts no second one.
func (f *folders) take(ctx context.Context, project *plan.Project, trigger *plan.Trigger, path string, seen sighting) error {
	input, err := f.inputFor(ctx, project, trigger, path, seen)
	if input == nil {
		return err
	}
	var file value.File
	if err := value.Convert(input[trigger.FileField], &file); err != nil {
		return err
	}
	id := trigger.Workflow + "-" + value.Hash(file, seen.modified.UnixNano())[:12]
	request := api.StartRequest{Workflow: trigger.Workflow, ID: id, Input: input}
	if _, _, err := f.engine.Runner.Start(ctx, people.Trigger("folder"), request); err != nil {
		return err
	}
	if !seen.holdsFor(path) { // another file has taken its name, and gets a run of its own
		return nil
	}
	moved, err := move(path, "done", id)
	if errors.Is(err, fs.ErrNotExist) { // another worker was quicker
		return nil
	} else if err != nil {
		return err
	}
	// With another time, the file gets a new run if someone moves it back.
	if err := os.Chtimes(moved, time.Time{}, time.Now()); err != nil {
		f.log.WarnContext(ctx, "to have this file run again, copy it back rather than move it", "file", moved, "error", err)
	}
	return nil
}

func (f *folders) refuse(ctx context.Context, path string, cause error) error {
	f.log.WarnContext(ctx, "a file was refused", "file", path, "error", cause)
	moved, err := move(path, "refused", time.Now().Format("20060102-150405"))
	if err != nil {
		return err
	}
	return os.WriteFile(moved+".why.txt", []byte(cause.Error()+"\n"), 0o644)
}

// move puts the file in a folder of its own, so that it keeps its name and replaces no other.
func move(path string, folders ...string) (string, error) {
	dir := filepath.Join(append([]string{filepath.Dir(path)}, folders...)...)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	moved := filepath.Join(dir, filepath.Base(path))
	return moved, os.Rename(path, moved)
}
