package sqltool

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (c *Connection) openSQLite(ctx context.Context, path string) (*database, error) {
	path = c.folders.Path(path)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if c.settings.Script == "" {
			return nil, fmt.Errorf("there is no database %s; create it, or name a script that does under setup", path)
		}
		if err := create(ctx, path, c.settings.Script); err != nil {
			return nil, fmt.Errorf("cannot create %s from %s: %w", path, strings.Join(c.settings.Setup, " and "), err)
		}
	}
	db := &database{reader: sqlitePool(path, "query_only(1)"), writer: sqlitePool(path, "foreign_keys(1)"), bind: bindByName, explain: explainSQLite}
	db.writer.SetMaxOpenConns(1)
	db.reader.SetMaxOpenConns(4)
	return db, nil
}

func sqlitePool(path, pragma string) *sql.DB {
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {"busy_timeout(5000)", pragma}}
	db, _ := sql.Open("sqlite", "file:"+(&url.URL{Path: path}).EscapedPath()+"?"+options.Encode()) // fails only without the driver
	return db
}

// create builds the database aside, so that it appears whole or not at all.
func create(ctx context.Context, path, script string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	db := sqlitePool(draft.Name(), "synchronous(off)")
	_, err = db.ExecContext(ctx, script+"pragma journal_mode = wal")
	if err := errors.Join(err, db.Close(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

var (
	orderingBefore = regexp.MustCompile(`(^|[^-<>])[<>]=?\s*$`)
	orderingAfter  = regexp.MustCompile(`^\s*(>|<[^>])`)
)

// bindByName casts a number that is compared by size. As text, which keeps its digits, 9.5 would be more than 10.
func bindByName(query string, args value.Object) (string, []any) {
	var statement strings.Builder
	var parameters []any
	end, bound := 0, map[string]bool{}
	for _, p := range plan.Parameters(query) {
		before, name := query[end:p.Offset], ":"+p.Name
		end = p.Offset + len(name)
		if _, isNumber := args[p.Name].(json.Number); isNumber && (orderingBefore.MatchString(before) || orderingAfter.MatchString(query[end:])) {
			name = "cast(" + name + " as numeric)"
		}
		if statement.WriteString(before + name); !bound[p.Name] {
			parameters, bound[p.Name] = append(parameters, sql.Named(p.Name, parameter(args[p.Name]))), true
		}
	}
	return statement.String() + query[end:], parameters
}

func explainSQLite(err error, tool string) *wire.Failure {
	return wire.Failf(sqliteKind(err), "%s: %v", tool, err)
}

func sqliteKind(err error) wire.Kind {
	failed, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return wire.Unavailable
	}
	const primaryCode = 0xff
	switch code := failed.Code(); {
	case code == sqlite3.SQLITE_CONSTRAINT_UNIQUE || code == sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY:
		return wire.Conflict
	case code&primaryCode == sqlite3.SQLITE_BUSY || code&primaryCode == sqlite3.SQLITE_LOCKED || code&primaryCode == sqlite3.SQLITE_IOERR:
		return wire.Unavailable
	case code&primaryCode == sqlite3.SQLITE_CANTOPEN || code&primaryCode == sqlite3.SQLITE_FULL:
		return wire.Forbidden
	default:
		return wire.Rejected
	}
}
