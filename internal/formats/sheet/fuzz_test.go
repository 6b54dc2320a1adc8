package sheet

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

var deliveries = []Layout{{Name: "deliveries", Columns: []Column{
	{Field: "code", Type: Code, Required: true, Headers: "Nummer"},
	{Field: "quantity", Type: Number, Required: true, Headers: "Menge"},
	{Field: "date", Type: Date, Headers: "Datum"},
	{Field: "done", Type: Flag, Headers: "erledigt"},
}}}

func read(content []byte) (Table, error) {
	file, err := Open(content, Options{})
	if err != nil {
		return Table{}, err
	}
	header, err := file.Find(deliveries)
	if err != nil {
		return Table{}, err
	}
	return header.Read(Options{})
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d*[1-9])?$`)

func workbookWith(tb testing.TB, quantity string) []byte {
	workbook := excelize.NewFile()
	require.NoError(tb, workbook.SetSheetRow("Sheet1", "A1", &[]any{"code", "quantity", "date"}))
	require.NoError(tb, workbook.SetSheetRow("Sheet1", "A2", &[]any{"A", nil, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)}))
	require.NoError(tb, workbook.SetCellDefault("Sheet1", "B2", quantity))
	content, err := workbook.WriteToBuffer()
	require.NoError(tb, err)
	return content.Bytes()
}

func TestAWorkbooksNumbersLoseOnlyTheNoiseOfBinaryFractions(t *testing.T) {
	for stored, want := range map[string]string{
		"0.30000000000000004": "0.3", "1199.9999999999998": "1200", "4.7999999999999998E-2": "0.048", "-1.5E+3": "-1500", "999999999999999": "999999999999999", "0": "0",
	} {
		table, err := read(workbookWith(t, stored))
		require.NoError(t, err)
		assert.Equal(t, map[string]string{"code": "A", "quantity": want, "date": "2026-03-04"}, table.Rows[0].Fields)
	}
}

// Whatever is read has every required field, and its numbers and dates in one form.
func FuzzRead(f *testing.F) {
	f.Add([]byte("code,quantity,date,done\nA,\"1,200.50\",3/25/2026,yes\n"))
	f.Add([]byte("\uFEFFTitel\r\n\r\nNummer;Menge;Datum\r\n=\"007\";1.200,5-;4. März 2026\r\n"))
	f.Add([]byte("code\tquantity\nA\t(5 €)\n\"B\t1"))
	f.Add([]byte("code,quantity\n\"=\"\"\"\"\",1"))
	f.Add(workbookWith(f, "1.5"))
	f.Add(workbookWith(f, "NaN"))
	f.Fuzz(func(t *testing.T, content []byte) {
		table, err := read(content)
		if err != nil {
			return
		}
		for _, row := range table.Rows {
			assert.NotEmpty(t, row.Fields["code"])
			assert.Regexp(t, plainNumber, row.Fields["quantity"])
			if date := row.Fields["date"]; date != "" {
				_, err := time.Parse(time.DateOnly, date)
				assert.NoError(t, err)
			}
		}
	})
}

// A number that is read has the digits of its text, and only a text with a sign gives a negative one.
func FuzzNumber(f *testing.F) {
	for _, text := range []string{"1.200,50", "1,200.50", "1'200", "-,5", "5-", "(0.50)", "EUR 12", "1\u00A0200 €", "+7", "1€2", "1.200 300", "8.5e-05"} {
		f.Add(text)
	}
	digits := func(text string) string {
		return strings.Trim(regexp.MustCompile(`\D`).ReplaceAllString(text, ""), "0")
	}
	exponent := regexp.MustCompile(`[eE][-+]?\d+$`)
	twoNumbers := regexp.MustCompile(`\d[^\d.,'’ \x{A0}\x{202F}]+\d`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range choices[Number] {
			number, ok := notations[name](text)
			if !ok {
				continue
			}
			assert.Regexp(t, plainNumber, number)
			if exponent.MatchString(text) {
				assert.Equal(t, digits(exponent.ReplaceAllString(text, "")), digits(number))
				continue
			}
			assert.Equal(t, digits(text), digits(number))
			assert.NotRegexp(t, twoNumbers, text)
			if number != "0" {
				assert.Equal(t, strings.ContainsAny(text, "-−("), strings.HasPrefix(number, "-"))
			}
		}
	})
}

// A date that is read is a day of the calendar, and is read in the same way again.
func FuzzDate(f *testing.F) {
	for _, text := range []string{"2026-03-04", "4.3.26", "04/03/2026 14:30", "4. März 2026", "Mar 25, 2026", "20260304", "31.02.2026", "00.00.0000", "01.01.0000"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range choices[Date] {
			date, ok := notations[name](text)
			if !ok {
				continue
			}
			day, err := time.Parse(time.DateOnly, date)
			require.NoError(t, err)
			assert.Positive(t, day.Year(), "no database has a year 0")
			again, _ := notations[name](date)
			assert.Equal(t, date, again)
		}
	})
}
