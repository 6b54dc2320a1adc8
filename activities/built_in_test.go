package activities

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// on returns the arguments of a tool that reads a file. Options is JSON without its braces.
func (d desk) on(content, options string) string {
	var args value.Object
	require.NoError(d.t, value.Unmarshal([]byte("{"+options+"}"), &args))
	return value.JSON(value.Merge(args, value.Object{"file": d.file("given", content)}))
}

func (d desk) rows(content, options string) string {
	d.t.Helper()
	table, failure := d.try("sheet.read", d.on(content, options))
	require.Nil(d.t, failure, content)
	return value.JSON(table.(value.Object)["rows"])
}

func TestTextAndBytesGoBothWays(t *testing.T) {
	d := newDesk(t, "")
	_, latin := d.opened(d.result("text.write", value.Object{"name": "a.txt", "text": "Müller\r\n", "encoding": "windows-1252"}))
	assert.Equal(t, "M\xfcller\r\n", latin)
	assert.Equal(t, `"Müller\r\n"`, d.gives("text.read", d.on(latin, `"encoding": "windows-1252"`)))
	d.refuses("text.read", d.on(latin, ""), wire.Invalid, `text.read of "given": line 1 is not text in UTF-8`)

	encoded := d.result("base64.read", value.Object{"file": d.file("a", notText)})
	name, content := d.opened(d.result("base64.write", value.Object{"name": "../../b.pdf", "text": encoded}))
	assert.Equal(t, "b.pdf "+notText, name+" "+content)
}

func TestAProjectsOwnToolKeepsItsName(t *testing.T) {
	d := newDesk(t, `
connections: {text: {workspace: {dir: "${data}/texts"}}}
tools: {sheet_read: {effect: read, go: true}}
policy: [{tools: ["*.write"], when: args.path == 'a', then: deny}]`)
	tools := d.setup.Load().Tools
	assert.False(t, tools["text.read"].BuiltIn)
	assert.NotContains(t, tools, "sheet.read")
	assert.True(t, tools["sheet.write"].BuiltIn)
}

func zipOf(t *testing.T, add func(*zip.Writer)) string {
	t.Helper()
	var content strings.Builder
	w := zip.NewWriter(&content)
	add(w)
	require.NoError(t, w.Close())
	return content.String()
}

func TestAnArchiveIsUnpackedWithinItsLimits(t *testing.T) {
	d := newDesk(t, "")
	archive := zipOf(t, func(w *zip.Writer) {
		_, _ = w.Create("März/")
		entry, _ := w.Create("..\\M\x84rz\\a.pdf")
		_, _ = io.WriteString(entry, notText)
	})
	entries := d.result("zip.unpack", value.Object{"file": d.file("a.zip", archive)}).([]any)
	require.Len(t, entries, 1)
	name, content := d.opened(entries[0].(value.Object)["file"])
	assert.Equal(t, []any{"../März/a.pdf", "a.pdf", notText}, []any{entries[0].(value.Object)["path"], name, content})

	claiming := func(header zip.FileHeader) string {
		return d.on(zipOf(t, func(w *zip.Writer) {
			header.Name, header.CompressedSize64 = "a", 4
			entry, _ := w.CreateRaw(&header)
			_, _ = io.WriteString(entry, "more")
		}), "")
	}
	d.refuses("zip.unpack", claiming(zip.FileHeader{UncompressedSize64: 1 << 40}), wire.Limit, "over 200 MB")
	d.refuses("zip.unpack", claiming(zip.FileHeader{UncompressedSize64: 1}), wire.Invalid, "a cannot be unpacked")
	d.refuses("zip.unpack", claiming(zip.FileHeader{Flags: 1}), wire.Invalid, "has a password")
	d.refuses("zip.unpack", d.on(archive[:40], ""), wire.Invalid, "no ZIP archive")
}

func TestATableReadsAlikeHoweverItWasSaved(t *testing.T) {
	const (
		columns = `"columns": {"ref": "string", "amount": "number", "day": {"type": "date", "header": "Booked on"}, "fee": {"type": "number", "optional": true}}`
		typed   = `[{"Note":"a, b","amount":1234.5,"day":"2026-03-31","fee":null,"ref":"0047"},{"Note":"","amount":-7,"day":"2026-04-01","fee":null,"ref":"0048"}]`
	)
	d := newDesk(t, "")
	for _, saved := range []string{
		"ref,amount,booked_on,Note\n0047,1234.50,2026-03-31,\"a, b\"\n0048,-7,2026-04-01,",
		"\uFEFFPayments, March\r\n\r\nREF;Amount;Booked on;Note\r\n0047;1.234,50 €;31.03.2026;a, b\r\n;;;\r\n0048;7,00-;1.4.2026\r\n",
		"Note\tBooked On\tamount\tref\na, b\t3/31/2026\t1,234.50\t0047\n\t4/1/2026\t(7)\t0048\n",
	} {
		assert.Equal(t, typed, d.rows(saved, columns))
	}
	for _, saved := range []string{
		"ref,amount\n0047,\"1,5\"\n0048,\n", "ref;amount\n0047;1,5\n0048", "Payments, March\n\nref\tamount\n0047\t1,5\n0048\t\n", "sep=|\nref|amount\n0047|1,5\n0048|",
	} {
		assert.JSONEq(t, `[{"amount":"1,5","ref":"0047"},{"amount":"","ref":"0048"}]`, d.rows(saved, ""), saved)
	}
	assert.JSONEq(t, `[{"amount":"1,5"},{"amount":"2,5"}]`, d.rows("amount\n1,5\n2,5", ""))
	assert.JSONEq(t, `{"above":["Bank March"],"columns":["A","ref","2026"],"rows":[{"A":"0","ref":"Total","2026":"5"}]}`,
		d.gives("sheet.read", d.on("Bank;March\n;ref;2026\n0;Total;5", "")))
	assert.Equal(t, "[]", d.rows("ref;amount", ""))
	assert.JSONEq(t, `[{"1":"3","2":"4"}]`, d.rows("a;b\n1;2\n3;4", `"header_row": 2`))

	amount := `"columns": {"amount": "integer"}`
	for content, complaint := range map[string]string{
		"amount\n1.234": "can be read in two ways", "amount\n1.5": "row 2: amount is 1.5, which is no integer", "ref;amount\na;": "row 2: amount is empty",
		"ref;sum\na;1": `no column "amount"; row 1 has "ref", "sum"`, "amount;a;a\n1;2;3": `two columns named "a"`, "amount\n5 EUR\n6 USD": "is in USD",
		"amount,a\n1,2\n1,2,3": "row 3: it has more cells", "amount\nM\xfcller": "row 2 is not UTF-8", "": "it is empty",
	} {
		d.refuses("sheet.read", d.on(content, amount), wire.Invalid, complaint)
	}
	d.refuses("sheet.read", d.on("name, first;city\nBerg, Anna;Bonn", ""), wire.Invalid, "set the option separator")
}

func TestAWrittenCellIsNeverAFormula(t *testing.T) {
	d := newDesk(t, "")
	rows := []any{
		value.Object{"ref": "0047", "amount": json.Number("-12.50"), "note": "=1+1", "day": "2026-03-31"},
		value.Object{"ref": json.Number("12345678901234567890"), "amount": nil, "note": "a;@b\n", "paid": true},
	}
	write := func(args value.Object) string {
		_, content := d.opened(d.result("sheet.write", value.Merge(value.Object{"rows": rows, "columns": []any{"ref", "note"}}, args)))
		return content
	}
	assert.Equal(t, "\uFEFFref;note;amount;day;paid\r\n0047;'=1+1;-12,50;2026-03-31;\r\n12345678901234567890;\"a;'@b\r\n\";;;true\r\n",
		write(value.Object{"name": "a.csv", "decimal": "comma", "bom": true}))

	content := write(value.Object{"name": "a.XLSX"})
	assert.Equal(t, content, write(value.Object{"name": "a.xlsx"}), "a read that a crash repeats gives the same file")
	workbook, err := excelize.OpenReader(bytes.NewReader([]byte(content)))
	require.NoError(t, err)
	formula, err := workbook.GetCellFormula("Sheet1", "B2")
	require.NoError(t, err)
	assert.Empty(t, formula)
	assert.JSONEq(t, `[
		{"ref": "0047", "note": "=1+1", "amount": "-12.5", "day": "2026-03-31", "paid": false},
		{"ref": "12345678901234567890", "note": "a;@b", "amount": "", "day": "", "paid": true}]`, d.rows(content, `"columns": {"paid": "boolean"}`))

	d.refuses("sheet.write", `{"name": "a.xls", "rows": []}`, wire.Invalid, "must end in")
	d.refuses("sheet.write", `{"name": "a.xlsx", "rows": [{"a": "`+strings.Repeat("x", 40_000)+`"}]}`, wire.Invalid, "row 2: a has over 32767 characters")
}
