package intake

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func picture(t *testing.T, side int) string {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side))))
	return file.String()
}

func page(text string) string { return string(testkit.PDF{Text: text}.Bytes()) }

func TestInvoicesAreToldFromWhatComesAlong(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles PDFium")
	}
	xml := testkit.Invoice{Number: "R-4711", Lines: []testkit.Line{{Article: "A", Quantity: "1", Price: "1000"}}}.UBL()
	const filler = "\nNordrohr Stahl GmbH, Hafenstrasse 1, Bremen. Thank you for your order, and for paying it within thirty days."
	for name, c := range map[string]struct {
		files map[string]string
		want  map[string][]string
	}{
		"terms, by their name or their heading, and a logo": {
			map[string]string{"r.xml": xml, "AGB_2026.pdf": page(""), "doc.pdf": page("Terms and Conditions\nEach invoice is due at once." + filler), "logo.png": picture(t, 80)},
			map[string][]string{"r.xml": {"AGB_2026.pdf", "doc.pdf", "logo.png"}},
		},
		"a printout of the XML": {
			map[string]string{"a.pdf": page("Rechnung R-4711\nGesamt 1.190,00 EUR" + filler), "r.xml": xml, "same.xml": xml},
			map[string][]string{"r.xml": {"a.pdf"}},
		},
		"a printout with another account": {
			map[string]string{"a.pdf": page("Rechnung R-4711\n1.190,00 EUR to DE34 9999 0006 0000 0096 00" + filler), "r.xml": xml},
			map[string][]string{"r.xml": nil, "a.pdf": nil},
		},
		"a credit that cites the XML": {
			map[string]string{"a.pdf": page("Gutschrift zu R-4711\n1.190,00 EUR" + filler), "r.xml": xml},
			map[string][]string{"r.xml": nil, "a.pdf": nil},
		},
		"an invoice that names its delivery note": {
			map[string]string{"a.pdf": page("Lieferschein 17\nRechnungsnummer 9" + filler)}, map[string][]string{"a.pdf": nil},
		},
		"a scan, broken XML and a file that is named an invoice": {
			map[string]string{"img.png": picture(t, 900), "x.xml": xml[:600], "Rechnung.docx": "PK", "prices.xlsx": "PK!"},
			map[string][]string{"img.png": {"prices.xlsx"}, "x.xml": {"prices.xlsx"}, "Rechnung.docx": {"prices.xlsx"}},
		},
		"an archive that could not be opened": {map[string]string{"r.xml": xml, "more.ZIP": "PK"}, map[string][]string{"r.xml": nil, "more.ZIP": nil}},
		"terms alone":                         {map[string]string{"agb.pdf": page("")}, map[string][]string{}},
	} {
		var files []activities.File
		for _, name := range value.Keys(c.files) {
			files = append(files, activities.File{Name: name, SHA256: value.Hash(c.files[name])})
		}
		invoices, err := Sort(t.Context(), files, func(_ context.Context, file activities.File) ([]byte, error) { return []byte(c.files[file.Name]), nil })
		require.NoError(t, err)
		got := map[string][]string{}
		for _, invoice := range invoices {
			got[invoice.File.Name] = nil
			for _, attachment := range invoice.Attachments {
				got[invoice.File.Name] = append(got[invoice.File.Name], attachment.Name)
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}
