package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/formats/sheet"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const (
	header = `<row><c t="inlineStr"><is><t>a</t></is></c><c t="str"><f>LOWER("B")</f><v>b</v></c></row>`
	texts  = `<si><t>0047</t></si><si><r><t>Tō</t></r><r><t>kyō</t></r><rPh><t>トウ</t></rPh></si><si><t>x_x000D_y_x005F_x0041_</t></si>`
	styles = `<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs>`
)

func readWhole(content []byte) (sheet.Whole, error) {
	file, err := sheet.Open(content, sheet.Options{})
	if err != nil {
		return sheet.Whole{}, err
	}
	return file.ReadWhole(nil, 1, sheet.Options{})
}

func TestEachKindOfCell(t *testing.T) {
	for cell, want := range map[string]string{
		`<c r="B9" t="s"><v>0</v></c>`:                     "0047",
		`<c r="B9" t="s"><v>1</v></c>`:                     "Tōkyō",
		`<c r="B9" t="s"><v>2</v></c>`:                     "x\ry_x0041_",
		`<c/><c><f>1/10</f><v>0.10000000000000001</v></c>`: "0.1",
		`<c r="B9" s="1"><v>47</v></c>`:                    "00047",
		`<c r="B9" s="2"><v>46112</v></c>`:                 "2026-03-31",
		`<c r="B9" s="99" t="n"><v>1.5E3</v></c>`:          "1500",
		`<c r="B9" t="e"><v>#N/A</v></c>`:                  "#N/A",
		`<c r="B9" t="b"><v>1</v></c><c r="XFD9" s="1"/>`:  "1",
	} {
		table, err := readWhole(testkit.Workbook{Rows: header + `<row r="9">` + cell + `</row>`, Texts: texts, Styles: styles}.Bytes())
		require.NoError(t, err, cell)
		assert.Equal(t, []sheet.Row{{Number: 9, Fields: map[string]string{"a": "", "b": want}}}, table.Rows, cell)
	}
}

func TestATablePastALimitIsRefusedWithItsCause(t *testing.T) {
	rows := func(count int, row string) string { return header + strings.Repeat("<row>"+row+"</row>", count) }
	for cause, content := range map[string][]byte{
		"stray cells far to the right":     testkit.Workbook{Rows: rows(500, `<c r="XFD1"><v>1</v></c>`)}.Bytes(),
		"100 MB of text":                   testkit.Workbook{Rows: rows(5000, `<c t="s"><v>0</v></c>`), Texts: "<si><t>" + strings.Repeat("x", 30_000) + "</t></si>"}.Bytes(),
		"nests over 100 levels":            testkit.Workbook{Rows: rows(1, strings.Repeat("<a>", 200))}.Bytes(),
		"over 100000 attributes":           testkit.Workbook{Styles: "<xf" + strings.Repeat(` a=""`, 200_000) + "/>"}.Bytes(),
		"the text of cell A2 is missing":   testkit.Workbook{Rows: rows(1, `<c r="A2" t="s"><v>7</v></c>`)}.Bytes(),
		"row 2 is over 1 MB long":          []byte("a;b\n" + strings.Repeat(";", 2<<20)),
		"row 2: a quote is not closed":     []byte("a;b\n" + strings.Repeat("\"\n\";", 1<<20)),
		"columns make over 2000000 values": []byte(wideHeader(1000) + strings.Repeat("\n1;2", 2001)),
	} {
		_, err := readWhole(content)
		assert.ErrorContains(t, err, cause)
	}
}

func wideHeader(columns int) string {
	names := make([]string, columns)
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	return strings.Join(names, ";")
}

func FuzzWorkbook(f *testing.F) {
	f.Add(`<row r="2"><c r="A2" s="1"><v>1</v></c><c s="2"><v>46112.5</v></c><c t="s"><v>1</v></c></row>`, texts, styles)
	f.Fuzz(func(t *testing.T, rows, texts, styles string) {
		if _, err := readWhole(testkit.Workbook{Rows: header + rows, Texts: texts, Styles: styles}.Bytes()); err != nil {
			require.ErrorAs(t, err, new(sheet.Faults))
		}
	})
}

func TestRowsAfterMegabytesOfEmptyLinesAreRead(t *testing.T) {
	table, err := readWhole([]byte("a;b\n1;2" + strings.Repeat("\n", 3<<20) + "3;4\n"))
	require.NoError(t, err)
	assert.Len(t, table.Rows, 2)
}
