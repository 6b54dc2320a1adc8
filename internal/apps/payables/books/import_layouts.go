package books

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"

	"github.com/bridle/bridle/internal/formats/sheet"
)

// Layout is what a person has said of all files that have one header.
type Layout struct {
	Header string `json:"header"` // its key
	// Kind is empty if only the encoding was told.
	Kind     string      `json:"kind"`
	Encoding string      `json:"encoding"`
	Columns  Assignments `json:"columns,omitempty"`
}

// Assignments are stored as a JSON list.
type Assignments []sheet.Assignment

// Value implements driver.Valuer.
func (list Assignments) Value() (driver.Value, error) {
	text, err := json.Marshal(append(Assignments{}, list...))
	return string(text), err
}

// Scan implements sql.Scanner.
func (list *Assignments) Scan(cell any) error {
	if err := json.Unmarshal(fmt.Appendf(nil, "%s", cell), list); err != nil {
		return fmt.Errorf("a remembered layout has the columns %s, which is not a JSON list; delete it from import_layouts", cell)
	}
	return nil
}

var importLayouts = query[Layout]{
	"select header, kind, encoding, assignments from import_layouts order by header",
	func(l *Layout) []any { return []any{&l.Header, &l.Kind, &l.Encoding, &l.Columns} },
}

// Layouts returns all that are remembered.
func (b Books) Layouts(ctx context.Context) ([]Layout, error) { return importLayouts.all(ctx, b) }

// OfLayout holds a layout.
type OfLayout struct {
	Layout Layout `json:"layout"`
}

// RememberLayout replaces what was known of files with the layout's header.
func (b Books) RememberLayout(ctx context.Context, of OfLayout) error {
	const statement = `insert into import_layouts (header, kind, encoding, assignments) values ($1, $2, $3, $4)
		on conflict (header) do update set kind = excluded.kind, encoding = excluded.encoding, assignments = excluded.assignments`
	return b.exec(ctx, statement, of.Layout.Header, of.Layout.Kind, of.Layout.Encoding, of.Layout.Columns)
}
