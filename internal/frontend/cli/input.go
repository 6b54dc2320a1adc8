package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
)

// A jsonFlag takes JSON, or @ and the name of a file that holds it.
type jsonFlag struct{ value any }

func (*jsonFlag) Type() string   { return "JSON|@FILE" }
func (*jsonFlag) String() string { return "" }

func (f *jsonFlag) Set(text string) (err error) {
	data := []byte(text)
	if path, ok := strings.CutPrefix(text, "@"); ok {
		data, err = readFile(path)
		if err != nil {
			return err
		}
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err := value.Parse(data, &f.value); errors.Is(err, value.ErrTooLarge) {
		return fmt.Errorf("it is %w; give such data as a file", err)
	} else if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	return nil
}

// A dayFlag takes a date, which begins in the local time zone.
type dayFlag struct{ day time.Time }

func (*dayFlag) Type() string   { return "DATE" }
func (*dayFlag) String() string { return "" }

func (f *dayFlag) Set(text string) (err error) {
	f.day, err = time.ParseInLocation(time.DateOnly, text, time.Local)
	if err != nil {
		return errors.New("it is not a date like 2026-03-31")
	}
	return nil
}

func readFile(path string) ([]byte, error) {
	var content []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		content, err = io.ReadAll(io.LimitReader(file, value.MaxFileSize+1))
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", path, failed.Err)
	}
	if len(content) > value.MaxFileSize {
		return nil, fmt.Errorf("%s is over %d MB, the most that a file may have", path, value.MaxFileSize>>20)
	}
	return content, err
}

// A form is the input of a workflow or tool, with a blank for the command's FILE.
type form struct {
	client web.Client
	given  value.Object
	blank  string
}

func newForm(ctx context.Context, client web.Client, of api.CatalogItem, input *jsonFlag, withFiles bool) (form, error) {
	f := form{client: client}
	uploaded, err := f.upload(ctx, of.Input, input.value)
	if err != nil {
		return f, err
	}
	var isObject bool
	f.given, isObject = uploaded.(value.Object)
	if !isObject && uploaded != nil {
		return f, fmt.Errorf("--input must be a JSON object like %s", of.Input.Sketch())
	}
	if !withFiles {
		return f, nil
	}
	blanks := slices.DeleteFunc(of.Input.Names(), func(name string) bool { return !of.Input.Property(name).IsFile() || f.given[name] != nil })
	if len(blanks) != 1 {
		return f, fmt.Errorf("%s has %s left to put a FILE in; give its input with --input '%s'", of.Name, count(len(blanks), "field"), of.Input.Sketch())
	}
	f.blank = blanks[0]
	return f, nil
}

func (f form) fill(ctx context.Context, path string) (value.Object, error) {
	if f.blank == "" {
		return f.given, nil
	}
	file, err := f.upload(ctx, schema.File(), path)
	return value.Merge(f.given, value.Object{f.blank: file}), err
}

// inTurns groups files by the rank that their workflow gives them. One that cannot be read keeps the rank 0, and starting it says why.
func (f form) inTurns(ctx context.Context, workflow api.CatalogItem, files []string) (turns [][]string, _ error) {
	ranks := make([]int, len(files))
	for i := 0; i < len(files) && workflow.OrdersFiles; i++ {
		input, err := f.fill(ctx, files[i])
		if err != nil {
			continue
		}
		ranks[i], err = f.client.Rank(ctx, workflow.Name, input)
		if err != nil {
			return nil, err
		}
	}
	for _, places := range api.InTurns(ranks) {
		var turn []string
		for _, place := range places {
			turn = append(turn, files[place])
		}
		turns = append(turns, turn)
	}
	return turns, nil
}

func (f form) upload(ctx context.Context, s schema.Schema, v any) (any, error) {
	return s.MapPaths(v, func(path string) (any, error) {
		content, err := readFile(path)
		if err != nil {
			return nil, err
		}
		file, err := f.client.Upload(ctx, filepath.Base(path), content)
		return file.Value(), err
	})
}

// filesIn puts the files of a folder in the folder's place.
func filesIn(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path) // reading it will say what is wrong
		}
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	if len(files) == 0 && len(paths) > 0 {
		return nil, fmt.Errorf("there are no files in %s", strings.Join(paths, ", "))
	}
	return files, nil
}
