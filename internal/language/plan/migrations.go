package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/protocol/message"
)

// Dialect is a kind of database. It is also the name of the folder with the SQL files for that kind alone.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
)

// ProjectOwner owns the migrations that a connection names itself.
const ProjectOwner = "project"

// MigrationSet is the migrations of one owner. A database counts each owner's apart.
type MigrationSet struct {
	Owner string    `json:"owner"`
	Files []SQLFile `json:"files"`
}

// SQLFile is a numbered script.
type SQLFile struct {
	Number int    `json:"number"`
	Path   string `json:"path"`
	// Dialect is empty if the file is for every database.
	Dialect Dialect `json:"dialect,omitempty"`
	Text    string  `json:"text"`
}

// Suits reports whether the file runs on that kind of database.
func (f SQLFile) Suits(dialect Dialect) bool { return f.Dialect == "" || f.Dialect == dialect }

// SQLFault is a mistake in a folder of SQL files. Line is zero unless it is in a file's text.
type SQLFault struct {
	Message      message.Message
	File         SQLFile
	Line, Column int
}

// ReadSQLFiles reads a folder of numbered files, in the order of their numbers.
// The files in its subfolders sqlite and postgres are for that database alone.
func ReadSQLFiles(files fs.FS, folder string) ([]SQLFile, []SQLFault) {
	r := sqlReader{files: files}
	r.readFolder(folder, "")
	slices.SortStableFunc(r.found, func(a, b SQLFile) int { return cmp.Compare(a.Number, b.Number) })
	for i, file := range r.found {
		r.checkNumber(file, r.found[:i])
		r.checkText(file)
	}
	return r.found, r.faults
}

type sqlReader struct {
	files  fs.FS
	found  []SQLFile
	faults []SQLFault
}

func (r *sqlReader) fault(m message.Message) {
	r.faults = append(r.faults, SQLFault{Message: m})
}

func (r *sqlReader) readFolder(folder string, dialect Dialect) {
	entries, err := fs.ReadDir(r.files, folder)
	if err != nil {
		r.fault(message.New("unreadable_file", "cannot read the folder {file} in the project: {cause}", folder, cmp.Or(errors.Unwrap(err), err)))
	}
	for _, entry := range entries {
		name, inner := path.Join(folder, entry.Name()), Dialect(entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir() && dialect == "" && (inner == SQLite || inner == Postgres):
			r.readFolder(name, inner)
		case entry.IsDir():
			r.fault(message.New("invalid_migration", "the folder {folder} would not be read; the files for one database go in {sqlite}/ or {postgres}/", name, SQLite, Postgres))
		case strings.EqualFold(path.Ext(name), ".sql"):
			r.readFile(name, dialect)
		}
	}
}

var sqlFileName = regexp.MustCompile(`^0*([1-9]\d{0,13})[_-][\pL\d_-]+\.sql$`)

func (r *sqlReader) readFile(name string, dialect Dialect) {
	parts := sqlFileName.FindStringSubmatch(path.Base(name))
	if parts == nil {
		r.fault(message.New("invalid_migration", "{file} is not named like 001_start.sql: a number from 1, an underscore, and words without dots", name))
		return
	}
	content, err := fs.ReadFile(r.files, name)
	if err != nil {
		r.fault(message.New("unreadable_file", "cannot read {file} in the project: {cause}", name, cmp.Or(errors.Unwrap(err), err)))
		return
	}
	number, _ := strconv.Atoi(parts[1]) // The pattern allows only digits.
	r.found = append(r.found, SQLFile{Number: number, Path: name, Dialect: dialect, Text: strings.TrimPrefix(string(content), "\uFEFF")})
}

func (r *sqlReader) checkNumber(file SQLFile, earlier []SQLFile) {
	for _, other := range earlier {
		if other.Number == file.Number && (file.Dialect == "" || other.Suits(file.Dialect)) {
			r.fault(message.New("invalid_migration", "{earlier} and {file} have the same number; give the newer one the next free number", other.Path, file.Path))
		}
	}
}

var (
	// A trigger's begin has no semicolon after it, and so is not matched.
	transactionControl = regexp.MustCompile(`(?im)(?:^|;)\s*((?:begin|commit|rollback)(?:\s+(?:transaction|immediate|exclusive|deferred|work))*|start\s+transaction)\s*;`)
	// Other tools keep the way back in the same file, under such a comment.
	downSection = regexp.MustCompile(`(?im)^(--\s*(?:\+goose|\+migrate|migrate:)\s*down)\b`)
)

func (r *sqlReader) checkText(file SQLFile) {
	report := func(match []int, m message.Message) {
		if match == nil {
			return
		}
		before := file.Text[:match[2]]
		column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
		r.faults = append(r.faults, SQLFault{Message: m, File: file, Line: strings.Count(before, "\n") + 1, Column: column})
	}
	report(transactionControl.FindStringSubmatchIndex(SQLCode(file.Text)), message.New("invalid_migration", "the file already runs in a transaction; remove its begin, commit and rollback"))
	report(downSection.FindStringSubmatchIndex(file.Text), message.New("invalid_migration", "the whole file is run, so what follows would take the migration back at once; remove it"))
}
