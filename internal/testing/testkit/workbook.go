package testkit

import (
	"archive/zip"
	"bytes"
	"io"
)

// Workbook describes an xlsx file of one sheet by the XML of its parts, for what no spreadsheet would write.
type Workbook struct{ Rows, Texts, Styles string }

// Bytes writes the file.
func (w Workbook) Bytes() []byte {
	const types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	link := func(kind, target string) string {
		return `<Relationship Id="` + kind + `" Type="` + types + "/" + kind + `" Target="` + target + `"/>`
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range [][]string{
		{"_rels/.rels", "<Relationships>", link("officeDocument", "xl/workbook.xml"), "</Relationships>"},
		{"xl/_rels/workbook.xml.rels", "<Relationships>", link("worksheet", "/xl/Sheet.xml"), link("sharedStrings", "texts.xml"), link("styles", "styles.xml"), "</Relationships>"},
		{"xl/workbook.xml", `<workbook xmlns:r="` + types + `"><sheets><sheet name="One" r:id="worksheet"/></sheets></workbook>`},
		{"xl/sheet.xml", "<worksheet><sheetData>", w.Rows, "</sheetData></worksheet>"},
		{"xl/texts.xml", "<sst>", w.Texts, "</sst>"},
		{"xl/styles.xml", "<styleSheet>", w.Styles, "</styleSheet>"},
	} {
		content, _ := archive.Create(part[0]) // A buffer takes all.
		for _, text := range part[1:] {
			_, _ = io.WriteString(content, text)
		}
	}
	_ = archive.Close()
	return file.Bytes()
}
