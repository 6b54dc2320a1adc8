package export

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

func batch() Batch {
	return Batch{
		Name: "march", Created: time.Date(2026, 4, 1, 8, 0, 0, 0, time.UTC),
		DATEV: &DATEV{Adviser: 1001, Client: 1, FirstMonth: 1, Settings: booking.Settings{
			AccountLength: 4, TaxKeys: map[string]booking.Code{"19": "9", "7": "8"}, Automatic: map[string]booking.Code{"3400": "19"},
		}},
		Invoices: []Posted{
			{Posting: books.Posting{Entry: 1, Supplier: "70001", SupplierName: `=Müller "Stahl"`, Account: "4900", Note: "a;@b\nc"}, Stated: invoice.Invoice{
				Number: "-RE 1.5/a", TypeCode: "380", IssueDate: "2026-03-04", Currency: "EUR", GrossTotal: "1297.01",
				Taxes: []invoice.Tax{{Rate: "19.00", Base: "1000", Amount: "190"}, {Rate: "7", Base: "100", Amount: "7"}},
			}},
			{Posting: books.Posting{Entry: 2, Supplier: "70002", SupplierName: "Elbtal", Account: "3400"}, Stated: invoice.Invoice{
				Number: "G-2", TypeCode: "381", IssueDate: "2025-12-31", Currency: "EUR", GrossTotal: "10.7", Taxes: []invoice.Tax{{Rate: "7", Base: "10", Amount: "0.7"}},
			}},
		},
	}
}

func TestDATEV(t *testing.T) {
	files, warnings := batch().datev()
	require.Len(t, files, 2, "one for each fiscal year")

	lines := strings.Split(string(files["EXTF_march_2026.csv"]), "\r\n")
	assert.Equal(t, `"EXTF";700;21;"Buchungsstapel";13;20260401080000000;;"RE";"Bridle";"";1001;1;20260101;4;20260304;20260304;"march";"";1;0;0;"EUR";;"";;;"";;;"";""`, lines[0])
	assert.Regexp(t, `^1190,00;"S";"EUR";;;"";4900;70001;"9";0403;"RE15/a";"";;"'=M.ller ""Stahl""";;"";`, lines[2])
	assert.Contains(t, lines[2], "M\xfcller")
	assert.Regexp(t, `^107,01;"S";.*;70001;"8";`, lines[3])
	for _, line := range lines[1:4] {
		assert.Len(t, strings.Split(line, ";"), 125)
	}

	assert.Contains(t, string(files["EXTF_march_2025.csv"]), `10,70;"H";"EUR";;;"";3400;70002;"";3112;"G-2"`)
	assert.Equal(t, []string{"Invoice G-2 from Elbtal: The account 3400 works out another tax than this invoice has (7)."}, warnings)

	fromJuly := batch()
	fromJuly.DATEV.FirstMonth = 7
	files, _ = fromJuly.datev()
	require.Len(t, files, 1)
	assert.Contains(t, string(files["EXTF_march_2025.csv"]), ";20250701;4;20251231;20260304;")
}

func TestNoCellOfTheCSVIsAFormula(t *testing.T) {
	assert.Equal(t, []string{
		`1,70001,"'=Müller ""Stahl""",'-RE 1.5/a,2026-03-04,,,EUR,,,1297.01,,false,4900,,a;'@b c,,,`,
		`2,70002,Elbtal,G-2,2025-12-31,,,EUR,,,-10.70,,false,3400,,,,,`,
	}, strings.Split(string(batch().csv()), "\n")[1:3])
}

func TestAnotherPayeeIsHandedOver(t *testing.T) {
	b := batch()
	b.Invoices[0].Stated.Payee, b.Invoices[0].Stated.IBANs = "Factor AG", []string{"DE63999900020000005200"}
	assert.Contains(t, string(b.csv()), ",Factor AG,DE63999900020000005200\n")
	_, warnings := b.datev()
	assert.Contains(t, strings.Join(warnings, " "), "is to be paid to Factor AG")
}

// columns gives some cells of each booking in a DATEV batch.
func columns(batch []byte, names ...string) (rows []string) {
	for _, line := range strings.Split(strings.TrimSpace(string(batch)), "\r\n")[2:] {
		var cells []string
		for _, name := range names {
			cells = append(cells, strings.Trim(strings.Split(line, ";")[slices.Index(datevColumns, name)], `"`))
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return rows
}

func TestWhatDATEVAsksOfABooking(t *testing.T) {
	b := batch()
	b.DATEV.Monthly = true
	p := &b.Invoices[0]
	p.Stated.Currency, p.Stated.Seller, p.Stated.DirectDebit = "USD", invoice.Party{VATID: "U99910006", Country: "AT"}, true
	p.Bookings = books.Bookings{
		{Part: booking.Reversal, Of: "R 1", Amount: "-119", Account: "3400", Tax: booking.Tax{Name: "19", Key: "9"}, Rate: "1.19"},
		{Part: booking.Supply, Amount: "125", Account: "3200", Tax: booking.Tax{Name: "K", Key: "19"}, Rate: "1.25"},
		{Part: booking.Supply, Amount: "10", Account: "4900", Tax: booking.Tax{Name: "AE-home", Key: "94/4"}, Rate: "1.25"},
	}
	files, _ := b.Files()
	assert.Equal(t, []string{"EXTF_march_2025-12.csv", "EXTF_march_2026-03.csv", "march-bookings.csv", "march.csv"}, slices.Sorted(maps.Keys(files)))
	assert.Equal(t, []string{"H|R1|||1,190000|100,00|EUR||1", "S|RE15/a|19||1,250000|100,00|EUR|ATU99910006|1", "S|RE15/a|94|4|1,250000|8,00|EUR||1"},
		columns(files["EXTF_march_2026-03.csv"], "Soll/Haben-Kennzeichen", "Belegfeld 1", "BU-Schlüssel", "Sachverhalt L+L",
			"Kurs", "Basis-Umsatz", "WKZ Basis-Umsatz", "EU-Land u. UStID (Bestimmung)", "Postensperre"))
}

func TestAnAccountOfTheWrongLengthIsNotWritten(t *testing.T) {
	b := batch()
	b.Invoices[0].Supplier, b.Invoices[0].Account = "1200", "70002"
	files, warnings := b.datev()
	assert.Equal(t, []string{"|", "|"}, columns(files["EXTF_march_2026.csv"], "Konto", "Gegenkonto (ohne BU-Schlüssel)"))
	assert.Contains(t, strings.Join(warnings, " "), `DATEV needs 5 digits for a supplier's account, so "1200" is left out`)
}

func TestAPostingOfReleaseOneIsBookedWithItsRoundingAndWarnsOfAPrepaidAmount(t *testing.T) {
	b := batch()
	i := &b.Invoices[0].Stated
	i.Rounding, i.Prepaid, i.Payable = "-0.01", "1000", "297"
	files, warnings := b.datev()
	assert.Equal(t, []string{"1190,00", "107,00"}, columns(files["EXTF_march_2026.csv"], datevColumns[0]))
	assert.Contains(t, strings.Join(warnings, " "), "1000.00 that were prepaid")
}

func TestACorrectionTakesItsOriginalBackInThePlainCSV(t *testing.T) {
	b := batch()
	b.Invoices[0].Replaces = &invoice.Invoice{Number: "R-0", GrossTotal: "1400"}
	assert.Contains(t, strings.Split(string(b.csv()), "\n")[1], "R-0,,,,,,,-1400.00,")
}

func TestADayOfSupplyNeverReachesIntoAClosedMonth(t *testing.T) {
	b := batch()
	b.Invoices = b.Invoices[:1]
	b.Invoices[0].Stated.SupplyDate = "2026-02-27"
	days := func() string {
		files, _ := b.datev()
		return columns(files["EXTF_march_2026.csv"], "Belegdatum", "Leistungsdatum", "Datum Zuord. Steuerperiode")[0]
	}
	assert.Equal(t, "0403||", days())
	b.SupplyDates = true
	assert.Equal(t, "0403|27022026|04032026", days())
	b.Invoices[0].OpenFrom = "2026-03-01"
	assert.Equal(t, "0403||", days())
}

func TestALateInvoiceMovesIntoTheNextFiscalYear(t *testing.T) {
	b := batch()
	b.Invoices[1].OpenFrom = "2026-01-01"
	files, warnings := b.Files()
	assert.NotContains(t, files, "EXTF_march_2025.csv")
	assert.Contains(t, columns(files["EXTF_march_2026.csv"], "Belegdatum", "Beleginfo - Inhalt 1"), "0101|31.12.2025")
	assert.Contains(t, warnings, "Invoice G-2 from Elbtal: The month of 2025-12-31 is closed, so it is booked on 2026-01-01.")
}

func TestADiscountIsSharedOutByTax(t *testing.T) {
	b := batch()
	b.DATEV.DiscountAccounts = map[string]booking.Code{"19": "3736"}
	b.Invoices[0].Discount = &books.TakenDiscount{Amount: "25.94", Day: "2026-03-10"}
	files, _ := b.datev()
	assert.Equal(t, []string{"23,80|H|3736||1003", "2,14|H|4900|8|1003"},
		columns(files["EXTF_march_2026.csv"], datevColumns[0], datevColumns[1], "Konto", "BU-Schlüssel", "Belegdatum"))
}

func TestOriginalsAreDividedAmongArchives(t *testing.T) {
	b := Batch{Name: "march"}
	for hash, megabytes := range []int{19, 19, 21, 19} {
		b.Invoices = append(b.Invoices, Posted{Posting: books.Posting{File: activities.File{SHA256: strconv.Itoa(hash), Size: megabytes << 20}}})
	}
	archives := b.Archives()
	require.Len(t, archives, 2)
	assert.Len(t, archives[0].invoices, 2)
	assert.Len(t, archives[1].invoices, 1)
	_, warnings := b.Files()
	assert.Contains(t, strings.Join(warnings, " "), "over 20 MB")
}
