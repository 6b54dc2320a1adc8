package payables

import (
	"context"
	"fmt"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/imports"
	"github.com/bridle/bridle/internal/formats/sheet"
)

type tableFile struct {
	File activities.File `json:"file"`
	imports.Options
}

func (t tableFile) source(ctx context.Context, call activities.Call) (imports.Source, error) {
	content, err := call.ReadFile(ctx, t.File)
	return imports.Source{Content: content, Options: t.Options, Today: time.Now().In(call.Location()).Format(time.DateOnly)}, err
}

func readTable(ctx context.Context, call activities.Call, args tableFile) (books.Import, error) {
	source, err := args.source(ctx, call)
	if err != nil {
		return books.Import{}, err
	}
	rows, err := imports.ReadPlain(source)
	if err != nil {
		return books.Import{}, fmt.Errorf("nothing of %s was imported: %w", args.File.Name, err)
	}
	return rows, nil
}

type tableForBooks struct {
	tableFile
	Remap bool `json:"remap,omitempty" doc:"Leave aside what is remembered of files with this header."`
}

func (t tableForBooks) source(ctx context.Context, call activities.Call, b books.Books) (imports.Source, error) {
	source, err := t.tableFile.source(ctx, call)
	if err == nil && !t.Remap {
		source.Remembered, err = b.Layouts(ctx)
	}
	return source, err
}

type tableToImport struct {
	tableForBooks
	FileOver int `json:"file_over,omitempty" doc:"Give more orders or receipts than this as a file, which books.review_import and books.import take too."`
}

func readTableForBooks(ctx context.Context, call activities.Call, b books.Books, args tableToImport) (imports.Reading, error) {
	source, err := args.source(ctx, call, b)
	if err != nil {
		return imports.Reading{}, err
	}
	reading := imports.Read(source)
	if rows := &reading.Rows; args.FileOver > 0 && len(rows.Orders)+len(rows.Receipts) > args.FileOver {
		err = putInFile(ctx, call, rows)
	}
	return reading, err
}

func reviewImport(ctx context.Context, call activities.Call, b books.Books, args books.OfImport) (books.ImportReview, error) {
	if err := takeFromFile(ctx, call, &args.Rows); err != nil {
		return books.ImportReview{}, err
	}
	return b.ReviewImport(ctx, args)
}

func importRows(ctx context.Context, call activities.Call, b books.Books, args books.NewImport) ([]books.ChangedReceipt, error) {
	if err := takeFromFile(ctx, call, &args.Rows); err != nil {
		return nil, err
	}
	return b.Import(ctx, args)
}

func rankTable(ctx context.Context, call activities.Call, b books.Books, args tableForBooks) (int, error) {
	source, err := args.source(ctx, call, b)
	if err != nil {
		return 0, err
	}
	return imports.Rank(source), nil
}

type listFile struct {
	File     activities.File `json:"file"`
	List     string          `json:"list,omitempty"`
	Currency field.Text      `json:"currency"`
	sheet.Options
}

func readList(ctx context.Context, call activities.Call, args listFile) (imports.ListReading, error) {
	content, err := call.ReadFile(ctx, args.File)
	if err != nil {
		return imports.ListReading{}, err
	}
	return imports.ReadList(content, args.List, args.Options, args.Currency), nil
}
