package pages

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/formats/pdf"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	pagesShown = 10
	textShown  = 100 << 10
	renderTime = time.Minute
)

// A document is shown as pictures or as text, and never as itself, so it cannot run script.
type document struct {
	value.File
	Pages, Hidden int
	Text          string
}

func (v *visit) documents(in any) (all []document) {
	const most = 3
	ctx, cancel := context.WithTimeout(v.r.Context(), renderTime)
	defer cancel()
	for i, file := range value.FilesIn(in) {
		d := document{File: file}
		switch content, err := v.records.Download(ctx, file.SHA256); {
		case err != nil || i >= most:
		case pdf.Is(content):
			_ = pdf.With(ctx, content, func(opened pdf.Document) error { // one that cannot be shown can still be saved
				d.Pages, d.Hidden = min(opened.Pages, pagesShown), max(opened.Pages-pagesShown, 0)
				return nil
			})
		case utf8.Valid(content):
			d.Text = value.Shorten(string(content), textShown)
		}
		all = append(all, d)
	}
	return all
}

func (v *visit) download() error {
	content, err := v.records.Download(v.r.Context(), v.id())
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/octet-stream")
	v.w.Header().Set("Content-Disposition", cmp.Or(mime.FormatMediaType("attachment", map[string]string{"filename": v.r.PathValue("name")}), "attachment"))
	v.w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	_, _ = v.w.Write(content)
	return nil
}

func (v *visit) pageImage() error {
	ctx, cancel := context.WithTimeout(v.r.Context(), renderTime)
	defer cancel()
	content, err := v.records.Download(ctx, v.id())
	if err != nil {
		return err
	}
	index, _ := strconv.Atoi(v.r.PathValue("index"))
	if err := pdf.With(ctx, content, func(d pdf.Document) (err error) {
		content, err = d.Image(index)
		return err
	}); err != nil {
		return wire.Fail(wire.NotFound, "page_not_drawn", "the page cannot be shown: {cause}", err)
	}
	v.w.Header().Set("Content-Type", http.DetectContentType(content))
	_, _ = v.w.Write(content)
	return nil
}
