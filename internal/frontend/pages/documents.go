package pages

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/formats/eml"
	"github.com/bridle/bridle/internal/formats/pdf"
	"github.com/bridle/bridle/internal/formats/scan"
	"github.com/bridle/bridle/internal/frontend/drawing"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	documentsShown = 3
	pagesShown     = 10
	textShown      = 100 << 10
	deepestInside  = 2
	renderTime     = time.Minute
)

// A document is shown as pictures, as a drawing or as text, and never as itself, so it cannot run script.
type document struct {
	Name, SHA256 string
	// Inside leads from the stored file to an attachment, by the place of each in the one around it, as in "0.2".
	Inside string

	Pages, Hidden int
	Title         string
	Drawing       []shownField
	Text          string
	Attachments   []document
}

func (v *visit) documents(in any) (all []document) {
	ctx, cancel := context.WithTimeout(v.r.Context(), renderTime)
	defer cancel()
	for _, file := range value.FilesIn(in) {
		if slices.ContainsFunc(all, func(d document) bool { return d.SHA256 == file.SHA256 }) {
			continue
		}
		d := document{Name: file.Name, SHA256: file.SHA256}
		if len(all) < documentsShown {
			if content, err := v.records.Download(ctx, file.SHA256); err == nil { // One that cannot be shown is still named.
				v.layOut(ctx, &d, content, deepestInside)
			}
		}
		all = append(all, d)
	}
	return all
}

func (v *visit) layOut(ctx context.Context, d *document, content []byte, depth int) {
	opened := v.open(ctx, content)
	d.Pages, d.Hidden = min(opened.pages, pagesShown), max(opened.pages-pagesShown, 0)
	d.Title, d.Drawing = v.Text(opened.Title), v.drawn(opened.Sections)
	if opened.pages == 0 && utf8.Valid(content) {
		d.Text = value.Shorten(string(content), textShown)
	}
	for i, attachment := range opened.Attachments {
		inner := document{Name: cmp.Or(attachment.Name, v.Say("Attachment")), SHA256: d.SHA256, Inside: strings.TrimPrefix(d.Inside+"."+strconv.Itoa(i), ".")}
		if depth > 0 && i < documentsShown {
			v.layOut(ctx, &inner, attachment.Content, depth-1)
		}
		d.Attachments = append(d.Attachments, inner)
	}
}

type opened struct {
	drawing.Drawing
	pages int
}

func (v *visit) open(ctx context.Context, content []byte) (o opened) {
	picture, isScan := scan.Open(content)
	switch {
	case isScan:
		o.pages = picture.Pages()
	case pdf.Is(content):
		_ = pdf.With(ctx, content, func(d pdf.Document) error { // One that cannot be opened can still be saved.
			attachments, err := d.Attachments()
			for _, attachment := range attachments {
				o.Attachments = append(o.Attachments, drawing.Attachment(attachment))
			}
			o.pages = d.Pages
			return err
		})
	default:
		for _, draw := range v.drawers {
			if drawn, ok := draw(content); ok {
				return opened{Drawing: drawn}
			}
		}
		o.Drawing = v.drawMail(content)
	}
	return o
}

// drawMail gives nothing for what is no mail.
func (v *visit) drawMail(content []byte) (d drawing.Drawing) {
	mail, err := eml.Read(content)
	if err != nil {
		return d
	}
	text := func(label, text string) drawing.Field {
		return drawing.Field{Label: label, Cell: drawing.Cell{Value: text}}
	}
	d.Title, d.Sections = mail.Subject, []drawing.Section{
		{Fields: []drawing.Field{text(v.Say("From"), mail.From.Name+" <"+mail.From.Address+">")}},
		{Columns: []string{v.Say("Text")}, Rows: [][]drawing.Cell{{{Value: value.Shorten(mail.Text, textShown)}}}},
	}
	for _, attachment := range mail.Attachments {
		d.Attachments = append(d.Attachments, drawing.Attachment(attachment))
	}
	return d
}

func (v *visit) drawn(sections []drawing.Section) (all []shownField) {
	for _, section := range sections {
		var s shown
		for _, field := range section.Fields {
			if field.Value != "" {
				s.Fields = append(s.Fields, shownField{v.Text(field.Label), v.cell(field.Cell)})
			}
		}
		for _, column := range section.Columns {
			s.Columns = append(s.Columns, v.Text(column))
		}
		for _, cells := range section.Rows {
			row := make([]shown, len(cells))
			for i, cell := range cells {
				row[i] = v.cell(cell)
			}
			s.Rows = append(s.Rows, row)
		}
		if s.IsWide() {
			all = append(all, shownField{v.Text(section.Title), s})
		}
	}
	return all
}

func (v *visit) cell(c drawing.Cell) shown {
	switch {
	case c.Value == "" || c.Kind == drawing.Text:
		return shown{Text: c.Value}
	case c.Kind == drawing.Date:
		return shown{Text: v.Date(c.Value)}
	case c.Kind == drawing.Money:
		return shown{Text: v.Money(c.Value, c.Currency), IsNumber: true}
	default:
		return shown{Text: v.Number(c.Value), IsNumber: true}
	}
}

// content returns the file that the address names, or the attachment inside it.
func (v *visit) content(ctx context.Context) ([]byte, error) {
	content, err := v.records.Download(ctx, v.id())
	if err != nil || v.Query("inside") == "" {
		return content, err
	}
	for _, place := range strings.SplitN(v.Query("inside"), ".", deepestInside+1) {
		attachments := v.open(ctx, content).Attachments
		i, err := strconv.Atoi(place)
		if err != nil || i < 0 || i >= len(attachments) {
			return nil, noSuchPage()
		}
		content = attachments[i].Content
	}
	return content, nil
}

// download gives a file to be saved or, with ?show, a page that shows it.
func (v *visit) download() error {
	ctx, cancel := context.WithTimeout(v.r.Context(), renderTime)
	defer cancel()
	content, err := v.content(ctx)
	if err != nil {
		return err
	}
	name := v.r.PathValue("name")
	if v.r.URL.Query().Has("show") {
		d := document{Name: name, SHA256: v.id(), Inside: v.Query("inside")}
		v.layOut(ctx, &d, content, deepestInside)
		return v.render(http.StatusOK, "file", name, d)
	}
	v.attach(name, "application/octet-stream", content)
	return nil
}

func (v *visit) attach(name, contentType string, content []byte) {
	v.w.Header().Set("Content-Type", contentType)
	v.w.Header().Set("Content-Disposition", cmp.Or(mime.FormatMediaType("attachment", map[string]string{"filename": name}), "attachment"))
	v.w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	_, _ = v.w.Write(content)
}

func (v *visit) pageImage() error {
	ctx, cancel := context.WithTimeout(v.r.Context(), renderTime)
	defer cancel()
	content, err := v.content(ctx)
	if err != nil {
		return err
	}
	index, _ := strconv.Atoi(v.r.PathValue("index"))
	if picture, isScan := scan.Open(content); isScan {
		content, err = picture.Image(index)
	} else {
		err = pdf.With(ctx, content, func(d pdf.Document) (err error) {
			content, err = d.Image(index)
			return err
		})
	}
	if err != nil {
		return wire.Fail(wire.NotFound, "page_not_drawn", "the page cannot be shown: {cause}", err)
	}
	v.w.Header().Set("Content-Type", http.DetectContentType(content))
	_, _ = v.w.Write(content)
	return nil
}
