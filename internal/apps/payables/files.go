package payables

import (
	"context"
	"fmt"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/check"
	"github.com/bridle/bridle/internal/apps/payables/export"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/intake"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

type invoiceFile struct {
	File    activities.File `json:"file"`
	Lenient bool            `json:"lenient,omitempty" doc:"Say under unreadable why a file cannot be read, and do not fail."`
}

func readInvoice(ctx context.Context, call activities.Call, args invoiceFile) (check.Document, error) {
	content, err := call.ReadFile(ctx, args.File)
	if err != nil {
		return check.Document{}, err
	}
	read, printout, err := invoice.Read(ctx, content)
	if err != nil && args.Lenient && ctx.Err() == nil {
		d := check.DocumentOf(invoice.Blank(), invoice.Printout{})
		d.Unreadable = field.Text(err.Error())
		return d, nil
	} else if err != nil {
		return check.Document{}, fmt.Errorf("%s: %w", args.File.Name, err)
	}
	d := check.DocumentOf(read, printout)
	for i, image := range printout.Images {
		page, err := call.WriteFile(ctx, fmt.Sprintf("page-%d.jpg", i+1), image)
		if err != nil {
			return check.Document{}, err
		}
		d.Pages = append(d.Pages, page)
	}
	return d, nil
}

type delivery struct {
	Files []activities.File `json:"files"`
}

func sortFiles(ctx context.Context, call activities.Call, d delivery) ([]intake.Invoice, error) {
	return intake.Sort(ctx, d.Files, call.ReadFile)
}

type stated struct {
	Invoice invoice.Invoice `json:"invoice"`
}

func (s stated) form() invoice.Form { return invoice.FormOf(s.Invoice) }

type handover struct {
	Files []activities.File `json:"files"`
	// Warnings is what the accountant must complete.
	Warnings []string       `json:"warnings"`
	Totals   []export.Total `json:"totals" schema:"whole"`
}

func exportBatch(ctx context.Context, call activities.Call, batch export.Batch) (handover, error) {
	files, warnings := batch.Files()
	result := handover{Warnings: warnings, Totals: batch.Totals()}
	for _, name := range value.Keys(files) {
		file, err := call.WriteFile(ctx, name, files[name])
		if err != nil {
			return handover{}, err
		}
		result.Files = append(result.Files, file)
	}
	for _, archive := range batch.Archives() {
		content, err := archive.Pack(func(file activities.File) ([]byte, error) { return call.ReadFile(ctx, file) })
		if err != nil {
			return handover{}, err
		}
		file, err := call.WriteFile(ctx, archive.Name, content)
		if err != nil {
			return handover{}, err
		}
		result.Files = append(result.Files, file)
	}
	return result, nil
}
