package imports

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/formats/sheet"
)

const polish = "Zamówienia, listopad\n\nZamówienie;Poz;Dostawca;Ilość;Cena\nZ-1;1;7;1 200;4,5"

var polishColumns = []sheet.Assignment{
	{Column: "zamówienie", Holds: "order"}, {Column: "B", Holds: "line"}, {Column: "c", Holds: "supplier"}, {Column: "Ilość", Holds: "quantity"}, {Column: "Cena", Holds: "price"},
}

func TestOnlyWhatAPersonCanExplainIsUnclear(t *testing.T) {
	for content, unclear := range map[string]bool{
		polish: true,
		"order,line,supplier,quantity,cost\nA,1,7,5,1":             true,
		"order,line,supplier,quantity,price,price\nA,1,7,5,1,2":    true,
		"receipt,order,line,supplier,quantity,price\n1,A,1,7,5,1":  true,
		"Kreditor;Bezeichnung;USt-ID;IBAN\n7;Alp;DE1;" + firstIBAN: true,
		inWindows(t, "id;name;vat\n7;Müller;DE999000101"):          true,
		"order,line,supplier,quantity,price\nA,1,7,five,1":         false,
		"Dear all,\nhere is the list, as promised":                 false,
		"1;2;3\n4;5;6": false,
		"":             false,
		"\x89PNG\x00":  false,
	} {
		reading := read(content, Options{})
		assert.NotEmpty(t, reading.Faults, content)
		assert.Equal(t, unclear, reading.Unclear, content)
	}
	assert.Equal(t, sheet.ColumnPreview{Letter: "D", Header: "Ilość", Values: "1 200"}, read(polish, Options{}).Columns[3])
}

func TestAMappingAndItsEncodingHoldForFilesWithTheSameHeader(t *testing.T) {
	content, err := charmap.Windows1250.NewEncoder().String(polish)
	require.NoError(t, err)
	first := read(content, Options{Kind: orders, Columns: polishColumns, Options: sheet.Options{Encoding: "windows-1250"}})
	require.Empty(t, texts(first.Faults))
	assert.Equal(t, sheet.ColumnPreview{Letter: "D", Header: "Ilość", Holds: "quantity", Values: "1200"}, first.Columns[3])

	remembered := []books.Layout{{Header: "other", Encoding: "windows-1252"}, *first.Layout}
	for _, again := range []string{content, polish, "ZAMÓWIENIE,POZ.,DOSTAWCA,ILOŚĆ,CENA\nZ-1,1,7,1200,4.5"} {
		source := Source{Content: []byte(again), Remembered: remembered}
		assert.Equal(t, "Z-1/1 7 1200 at 4.5", gist(Read(source).Rows))
		assert.Nil(t, Read(source).Layout)
		assert.Equal(t, 3, Rank(source))
	}
	moved := Source{Content: []byte("Zamówienie;Poz;Dostawca;Cena;Ilość\nZ-1;1;7;4,5;1200"), Remembered: remembered}
	assert.True(t, Read(moved).Unclear)
	assert.Zero(t, Rank(moved))
}

func TestAMappingThatCannotBeMetIsNamed(t *testing.T) {
	for assignment, code := range map[sheet.Assignment]string{
		{Column: "Z", Holds: "price"}:   "unknown_column",
		{Column: "E", Holds: "iban"}:    "unknown_field",
		{Column: "E", Holds: "nothing"}: "column_missing",
		{Column: "C", Holds: "price"}:   "column_missing",
	} {
		assert.Equal(t, code, codes(read(polish, Options{Kind: orders, Columns: append(polishColumns[:5:5], assignment)}).Faults))
	}
	twice := read("order,line,supplier,quantity,price,price\nA,1,7,5,1,2", Options{Kind: orders, Columns: []sheet.Assignment{{Column: "F", Holds: "price"}}})
	assert.Equal(t, "A/1 7 5 at 2", gist(twice.Rows))
}

// Whatever a file holds, it gives rows or faults, and never both.
func FuzzRead(f *testing.F) {
	f.Add([]byte(polish))
	f.Add([]byte("order;line;supplier;quantity;price;per;Rabatt;BPRME;UMREZ;Nettowert\nA;1;7;0;5;0;10 €;KG;0;1\nSumme;;;1"))
	f.Add([]byte("Reference,Name,Active,Banks/Account Number\n,,,x\n7,A,True,"))
	f.Fuzz(func(t *testing.T, content []byte) {
		reading := Read(Source{Content: content, Today: today})
		assert.True(t, len(reading.Faults) == 0 || gist(reading.Rows) == "")
		assert.True(t, len(reading.Faults) > 0 || reading.Rows.Kind != "")
	})
}
