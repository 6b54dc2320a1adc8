package compiler

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// readText reads a file of the project. If it cannot, the fault is at the place that wants the file.
func (c *compilation) readText(name string, wanted position) (text string, ok bool) {
	if text, ok := c.input.Replaced[name]; ok {
		return text, true
	}
	data, err := fs.ReadFile(c.input.Files, name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		c.fault(wanted, message.New("unreadable_file", "cannot read {file} in the project: {cause}", name, err))
	}
	return string(data), err == nil
}

func (c *compilation) parseFile(name string) *node {
	text, ok := c.readText(name, startOf(name))
	if !ok {
		return &node{at: startOf(name), faulty: true}
	}
	return c.parse(name, text)
}

// parseFolder parses the YAML files directly in a folder.
func (c *compilation) parseFolder(folder string) []*node {
	names, _ := fs.Glob(c.input.Files, folder+"/[^.]*.y*ml")
	for _, name := range value.Keys(c.input.Replaced) {
		if path.Dir(name) == folder && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	deeper, _ := fs.Glob(c.input.Files, folder+"/[^.]*/[^.]*.y*ml")
	for _, name := range deeper {
		c.warn(startOf(name), message.New("ignored_file", "this file is not read; move it to {folder}/", folder))
	}
	var files []*node
	for _, name := range names {
		if ext := path.Ext(name); ext == ".yaml" || ext == ".yml" {
			files = append(files, c.parseFile(name))
		}
	}
	return files
}
