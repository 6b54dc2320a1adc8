package invoice

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// An invoice that is read has a number and a total, has real dates, and loses nothing as JSON.
func FuzzXML(f *testing.F) {
	cii, err := os.ReadFile("testdata/cii.xml")
	require.NoError(f, err)
	ubl := testkit.Invoice{Number: "R-1", Terms: "#SKONTO#TAGE=14#PROZENT=2.00#", Lines: []testkit.Line{{Article: "A", Quantity: "+.5", Price: "02."}}}.UBL()
	for _, content := range []string{
		string(cii), ubl, ubl[:900], strings.ReplaceAll(ubl, "2026-11-03", "0000-01-01"), "</a>", `<?xml version="1.0" encoding="utf-16"?><a/>`,
	} {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		i, err := readXML(content)
		if err != nil {
			return
		}
		assert.NotEmpty(t, i.Number)
		assert.NotEmpty(t, i.GrossTotal)
		for _, date := range []field.Text{i.IssueDate, i.DueDate, i.SupplyDate} {
			assert.Positive(t, date.Day().Year(), "no database has a year 0")
		}
		var again Invoice
		require.NoError(t, value.Convert(i, &again))
		assert.Equal(t, i, again)
	})
}
