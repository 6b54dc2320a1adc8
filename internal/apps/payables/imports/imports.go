// Package imports reads suppliers, their bank accounts, order lines and goods receipts from the tables that an ERP exports.
// It finds what is wrong with a file in itself; package books finds what does not fit the books.
package imports

import (
	"errors"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/formats/sheet"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Options are what a person says of a file.
type Options struct {
	Kind string `json:"kind,omitempty"`
	sheet.Options
	// Columns say what columns hold whose names do not.
	Columns []sheet.Assignment `json:"columns,omitempty"`
}

// Source is a file with all that is known of it.
type Source struct {
	Content []byte
	Options
	// Remembered are the layouts that people have explained before.
	Remembered []books.Layout
	// Today decides whether a block or a bank account has run out.
	Today string
}

// Reading is what came of a file. If it has faults, it has no rows.
type Reading struct {
	Rows     books.Import   `json:"rows"`
	Count    int            `json:"count"` // of the rows
	Faults   []books.Remark `json:"faults"`
	Warnings []books.Remark `json:"warnings"`
	// Unclear is set if a person can end the faults by saying what the columns hold, or how the text is encoded.
	Unclear bool `json:"unclear"`
	// Columns has the first values of each column. Where there are no faults, they are as they were read.
	Columns []sheet.ColumnPreview `json:"columns"`
	// Layout is set if the options have said something that is worth remembering.
	Layout *books.Layout `json:"layout,omitempty"`
}

// Read reads a table of the kind that the options name or, failing that, its header shows.
func Read(s Source) Reading {
	reading := Reading{Rows: noRows(""), Faults: []books.Remark{}, Warnings: []books.Remark{}, Columns: []sheet.ColumnPreview{}}
	found, err := s.recognise()
	if found.header.Exists() {
		reading.Rows.Kind, reading.Columns = found.header.Layout(), found.header.Preview()
		reading.Unclear = err != nil
	}
	i := newImporter(found.header, s.Today)
	if err == nil {
		err = i.read(s.Options.Options)
	}
	if faults, failed := errors.AsType[sheet.Faults](err); failed {
		reading.Faults = books.Remarks(faults.First())
		return reading
	}
	reading.Rows, reading.Warnings, reading.Layout = i.Import, books.Remarks(i.warnings), found.worthRemembering
	reading.Count = len(i.Suppliers) + len(i.Orders) + len(i.Receipts)
	for at, column := range reading.Columns {
		if column.Holds != "" {
			reading.Columns[at].Values = i.table.FirstValues(column.Holds)
		}
	}
	return reading
}

func noRows(kind string) books.Import {
	return books.Import{Kind: kind, Suppliers: []books.SupplierRow{}, Orders: []books.OrderRow{}, Receipts: []books.ReceiptRow{}, UnusedColumns: []string{}}
}

// An importer turns the rows of one table into those of the books.
type importer struct {
	books.Import
	header   sheet.Header
	table    sheet.Table
	today    string
	isPlain  bool // see ReadPlain
	faults   sheet.Faults
	warnings []message.Message
	first    map[string]int // where a key was first seen
	// noted has the rows that a warning is about.
	noted map[rowWarning][]int
}

func newImporter(header sheet.Header, today string) *importer {
	return &importer{Import: noRows(header.Layout()), header: header, today: today, first: map[string]int{}, noted: map[rowWarning][]int{}}
}

func (i *importer) read(options sheet.Options) error {
	table, err := i.header.Read(options)
	if err != nil {
		return err
	}
	i.table = table
	if i.Kind == orders {
		i.Orders = slices.Grow(i.Orders, len(table.Rows))
	}
	for _, row := range table.Rows {
		switch i.Kind {
		case suppliers, bankAccounts:
			i.supplier(row)
		case orders:
			i.order(row)
		default:
			i.receipt(row)
		}
	}
	i.doubtNames()
	i.noted[totalsLeftOut] = table.Totals
	i.warnOfRows()
	i.warnOfUnused(table.Unused)
	return i.faults.Err()
}

// earlier returns where the key was seen before, and otherwise notes that it is here.
func (i *importer) earlier(here int, key ...string) (int, bool) {
	joined := strings.ToUpper(strings.Join(key, "\x00"))
	at, seen := i.first[joined]
	if !seen {
		i.first[joined] = here
	}
	return at, seen
}

// flag is nil if the file has no such column.
func flag(row sheet.Row, name string) *bool {
	if cell, given := row.Fields[name]; given {
		return new(cell != "")
	}
	return nil
}
