package testkit

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
)

// PDF describes a file of one page.
type PDF struct {
	Version     string
	Text        string // in ASCII, without brackets; with none the page is a grey box, as a scan is to a reader of text
	Attachments [][2]string
	// Annotation and Associated are files that the list of attachments lacks. One hangs on the page, and one on the catalog's /AF.
	Annotation, Associated string
	// Packed is set if the attachments are given in zlib's format.
	Packed    bool
	Encrypted bool
}

// Bytes writes the file. Its attachments lack /Type /EmbeddedFile, as those of some real writers do.
func (p PDF) Bytes() []byte {
	stream := func(content string) string {
		return fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content)
	}
	page := "0.5 g 100 100 300 500 re f"
	if p.Text != "" {
		page = "BT /F 10 Tf 14 TL 50 800 Td (" + strings.ReplaceAll(p.Text, "\n", ") Tj T* (") + ") Tj ET"
	}
	objects := []string{
		"", "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
		stream(page),
	}
	var names, trailer string
	for _, a := range p.Attachments {
		objects = append(objects, stream(a[1]))
		if p.Packed {
			objects[len(objects)-1] = strings.Replace(stream(a[1]), "<<", "<< /Filter /FlateDecode", 1)
		}
		names += fmt.Sprintf("(%s) << /Type /Filespec /F (%[1]s) /EF << /F %d 0 R >> >> ", a[0], len(objects))
	}
	unlisted := func(content string) string {
		objects = append(objects, stream(content))
		return fmt.Sprintf("<< /Type /Filespec /F (a.xml) /EF << /F %d 0 R >> >>", len(objects))
	}
	var associated string
	if p.Associated != "" {
		associated = "/AF [" + unlisted(p.Associated) + "] "
	}
	if p.Annotation != "" {
		annotation := "/Annots [<< /Type /Annot /Subtype /FileAttachment /Rect [0 0 9 9] /FS " + unlisted(p.Annotation) + " >>] /Contents"
		objects[2] = strings.Replace(objects[2], "/Contents", annotation, 1)
	}
	objects[0] = "<< /Type /Catalog /Pages 2 0 R " + associated + "/Names << /EmbeddedFiles << /Names [" + names + "] >> >> >>"
	if p.Encrypted {
		trailer = fmt.Sprintf("/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%[1]s) >> /ID [(a) (a)]", strings.Repeat("x", 32))
	}

	file := bytes.NewBufferString("%PDF-" + cmp.Or(p.Version, "1.7") + "\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "%strailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, trailer, file.Len())
	return file.Bytes()
}
