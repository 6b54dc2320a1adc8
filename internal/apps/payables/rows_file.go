package payables

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/klauspost/compress/gzip"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// A long list goes from tool to tool as a file of compressed JSON Lines, so that neither the run nor the ledger has to carry it.

const maxRowsFile = 200 << 20 // unpacked

func putInFile(ctx context.Context, call activities.Call, rows *books.Import) error {
	var content bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&content, gzip.BestSpeed) // The level is valid.
	if err := cmp.Or(writeRows(packer, &rows.Orders), writeRows(packer, &rows.Receipts), packer.Close()); err != nil {
		return err
	}
	file, err := call.WriteFile(ctx, rows.Kind+".jsonl.gz", content.Bytes())
	rows.File = &file
	return err
}

// writeRows takes away a list that is not empty.
func writeRows[Row any](to io.Writer, rows *[]Row) error {
	encoder := json.NewEncoder(to)
	for _, row := range *rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	if len(*rows) > 0 {
		*rows = nil
	}
	return nil
}

func takeFromFile(ctx context.Context, call activities.Call, rows *books.Import) error {
	if rows.File == nil {
		return nil
	}
	content, err := call.ReadFile(ctx, *rows.File)
	if err != nil {
		return err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(content))
	switch {
	case err != nil:
	case rows.Orders == nil:
		rows.Orders, err = readRows[books.OrderRow](unpacker)
	default:
		rows.Receipts, err = readRows[books.ReceiptRow](unpacker)
	}
	if err != nil {
		return fmt.Errorf("%s is not a file that books.read_table has made: %w", rows.File.Name, err)
	}
	return nil
}

func readRows[Row any](from io.Reader) (rows []Row, _ error) {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, io.NopCloser(from), maxRowsFile))
	decoder.DisallowUnknownFields()
	for len(rows) <= sheet.MaxRows {
		var row Row
		if err := decoder.Decode(&row); errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return nil, fmt.Errorf("it has over %d rows", sheet.MaxRows)
}
