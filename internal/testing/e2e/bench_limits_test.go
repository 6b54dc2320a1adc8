package e2e_test

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// memoryCap is how many MB any input may take above a command that has nothing to do.
const memoryCap = 1024

// A limit is tried with an input just below it, which must be taken, and one far past it, which must be refused by name.
type limit struct {
	// use is a call that reads the file, or a command.
	use         string
	input       func(size int) []byte
	below, past int
	refusal     string
}

func repeated(before, item, after string) func(int) []byte {
	return func(count int) []byte { return []byte(before + strings.Repeat(item, count) + after) }
}

func nested(before, opening, closing, after string) func(int) []byte {
	return func(levels int) []byte {
		return []byte(before + strings.Repeat(opening, levels) + strings.Repeat(closing, levels) + after)
	}
}

func inInvoice(inner func(int) []byte) func(int) []byte {
	return func(size int) []byte {
		invoice := testkit.Invoice{Number: "1", Lines: []testkit.Line{{Article: "A", Quantity: "1", Price: "1"}}}.UBL()
		return []byte(strings.Replace(invoice, "</Invoice>", string(inner(size))+"</Invoice>", 1))
	}
}

func archiveOf(files, megabytesEach int) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for i := range files {
		file, _ := archive.Create(fmt.Sprint(i))
		_, _ = file.Write(bytes.Repeat([]byte{byte(i)}, megabytesEach<<20))
	}
	_ = archive.Close()
	return content.Bytes()
}

func pictureOf(side int) []byte {
	var content bytes.Buffer
	_ = png.Encode(&content, image.NewNRGBA(image.Rect(0, 0, side, side)))
	return content.Bytes()
}

func tableOf(rows int) []byte {
	return repeated("a;b;c;d;e;f;g;h;i;j;k;l;m;n;o;p;q;r;s;t", "\n"+strings.Repeat("some text;", 19)+"1", "")(rows)
}

func workbookOf(rows int) []byte {
	var header string
	for name := range strings.SplitSeq("abcdefghijklmnopqrst", "") {
		header += `<c t="str"><v>` + name + `</v></c>`
	}
	return testkit.Workbook{Rows: string(repeated("<row>"+header+"</row>", "<row>"+strings.Repeat("<c><v>1.5</v></c>", 20)+"</row>", "")(rows))}.Bytes()
}

const (
	asReply   = "call: far.get"
	asInvoice = `call: invoice.read, with: {file: "${input.file}"}`
	asTable   = `call: sheet.read, with: {file: "${input.file}"}`
	asArchive = `call: zip.unpack, with: {file: "${input.file}"}`
	asMail    = `call: eml.unpack, with: {file: "${input.file}"}`
	asProject = "check"
)

var limits = map[string]limit{
	"JSON-levels":     {asReply, nested("", "[", "]", ""), 500, 1_000_000, "nests over 500 levels"},
	"JSON-values":     {asReply, repeated("[", "0,", "0]"), 2_999_000, 15_000_000, "over 3000000 values"},
	"JSON-objects":    {asReply, repeated("[", `{"a":1},`, "0]"), 499_000, 4_000_000, "500000 objects"},
	"reply-bytes":     {asReply, repeated(`"`, "a", `"`), 31 << 20, 300 << 20, "over 32 MB"},
	"XML-levels":      {asInvoice, inInvoice(nested("", "<x>", "</x>", "")), 99, 5_000_000, "nests over 100 levels"},
	"XML-elements":    {asInvoice, inInvoice(repeated("", "<x>"+strings.Repeat("<y/>", 999)+"</x>", "")), 1999, 12_000, "over 2000000 elements"},
	"XML-lines":       {asInvoice, inInvoice(repeated("", "<a:InvoiceLine/>", "")), 49_900, 3_000_000, "over 50000 elements in one"},
	"XML-attributes":  {asInvoice, inInvoice(repeated("<x", ` b=""`, "/>")), 95_000, 10_000_000, "over 100000 attributes"},
	"PDF-attachments": {asInvoice, packedInPDF, 49, 2000, "MB"},
	"scan-pixels":     {asInvoice, pictureOf, 6300, 9000, "over 40 million pixels"},
	"CSV-rows":        {asTable, tableOf, 100_000, 250_000, "over 100000 rows"},
	"workbook-rows":   {asTable, workbookOf, 100_000, 1_000_000, "over 100000 rows"},
	"ZIP-files":       {asArchive, func(files int) []byte { return archiveOf(files, 0) }, 1000, 300_000, "over 1000 files"},
	"ZIP-bytes":       {asArchive, func(files int) []byte { return archiveOf(files, 49) }, 4, 40, "over 200 MB"},
	"mail-parts":      {asMail, repeated("From: a@b.example\nContent-Type: multipart/mixed; boundary=b\n\n", "--b\n\nx\n", "--b--\n"), 998, 5_000_000, "1000 parts"},
	"YAML-levels":     {asProject, repeated("version: 1\nvars:\n  deep:\n    ", "- ", "1"), 97, 500_000, "nests too deeply"},
	"YAML-values":     {asProject, repeated("version: 1\nvars:\n  long: [", "1,", "1]"), 199_000, 500_000, "over 200000 values"},
}

// packedInPDF is a small file with an invoice that unpacks to so many MB.
func packedInPDF(megabytes int) []byte {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = packer.Write(inInvoice(repeated("", "", ""))(0))
	for range megabytes {
		_, _ = packer.Write(bytes.Repeat([]byte(" "), 1<<20))
	}
	_ = packer.Close()
	return testkit.PDF{Attachments: [][2]string{{"factur-x.xml", packed.String()}}, Packed: true}.Bytes()
}

// try gives the peak of memory and all that the command has said.
func (l limit) try(b *testing.B, size int) (megabytes float64, said string, taken bool) {
	s := emptySite(b)
	far := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, s.path("input")) }))
	defer far.Close()
	testkit.Write(b, s.dir, fmt.Sprintf(`-- bridle.yaml --
version: 1
connections: {far: {http: {base_url: %q}}}
tools: {far.get: {effect: read, connection: far, http: {method: GET, path: /}}}
-- workflows/main.yaml --
name: main
input: {file: {type: file, optional: true}}
steps: [{id: use, %s}]`, far.URL, strings.Replace(l.use, asProject, "set: {}", 1)))
	args := []string{"run", "main", "input"}
	file := "input"
	switch l.use {
	case asProject:
		args, file = []string{"check"}, "bridle.yaml"
	case asReply:
		args = args[:2]
	}
	require.NoError(b, os.WriteFile(s.path(file), l.input(size), 0o600))
	cmd := s.command("starter", args...)
	forgetPeak(b)
	out, err := cmd.CombinedOutput()
	return peakMB(cmd), string(out), err == nil
}

func BenchmarkLimits(b *testing.B) {
	idle, _, _ := limits["JSON-levels"].try(b, 1)
	for _, name := range value.Keys(limits) {
		b.Run(name, func(b *testing.B) {
			for l := limits[name]; b.Loop(); {
				below, said, taken := l.try(b, l.below)
				assert.True(b, taken, value.Shorten(said, 500))
				past, said, taken := l.try(b, l.past)
				assert.False(b, taken)
				assert.Contains(b, value.Shorten(said, 2000), l.refusal)
				assert.Less(b, max(below, past)-idle, float64(memoryCap))
				b.ReportMetric(below-idle, "MB-below")
				b.ReportMetric(past-idle, "MB-past")
			}
		})
	}
}
