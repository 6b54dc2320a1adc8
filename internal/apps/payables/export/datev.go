package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/encoding/charmap"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/language/value"
)

// DATEV is what a batch must say of the company. The tax adviser knows it.
type DATEV struct {
	Adviser    int `json:"adviser"`
	Client     int `json:"client"`
	FirstMonth int `json:"first_month"` // of the fiscal year
	// Monthly makes a batch for each month, as DATEV recommends.
	Monthly bool `json:"monthly"`
	booking.Settings
}

func (d *DATEV) fiscalYear(p Posted) int {
	issued := p.Stated.IssueDate.Day()
	return issued.AddDate(0, 1-d.FirstMonth, 1-issued.Day()).Year()
}

// period is at most a fiscal year, since a booking's date has no year.
func (d *DATEV) period(p Posted) string {
	if d.Monthly {
		return p.Stated.IssueDate.Day().Format("2006-01")
	}
	return strconv.Itoa(d.fiscalYear(p))
}

// datev returns a batch in the format EXTF 13 for each period.
func (b Batch) datev() (files map[string][]byte, warnings []string) {
	files, warnings = map[string][]byte{}, []string{}
	if b.DATEV == nil {
		return files, warnings
	}
	periods := map[string][]Posted{}
	for _, p := range b.Invoices {
		periods[b.DATEV.period(p)] = append(periods[b.DATEV.period(p)], p)
	}
	for _, period := range slices.Sorted(maps.Keys(periods)) {
		invoices := periods[period]
		lines := []string{b.header(b.DATEV.fiscalYear(invoices[0]), invoices), strings.Join(datevColumns, ";")}
		for _, p := range invoices {
			rows, doubts := b.DATEV.rows(p)
			lines = append(lines, rows...)
			for _, doubt := range slices.Compact(doubts) {
				warnings = append(warnings, fmt.Sprintf("Invoice %s from %s: %s", p.Stated.Number, p.SupplierName, doubt))
			}
		}
		files[fmt.Sprintf("EXTF_%s_%s.csv", b.Name, period)] = windows1252(strings.Join(lines, "\r\n") + "\r\n")
	}
	return files, warnings
}

func (b Batch) header(year int, invoices []Posted) string {
	const compact = "20060102"
	byDate := func(p, q Posted) int { return cmp.Compare(p.Stated.IssueDate, q.Stated.IssueDate) }
	from, to := slices.MinFunc(invoices, byDate).Stated.IssueDate.Day(), slices.MaxFunc(invoices, byDate).Stated.IssueDate.Day()
	d := b.DATEV
	// The 0 before the currency leaves the batch open to corrections; an empty field would lock it.
	return fmt.Sprintf(`"EXTF";700;21;"Buchungsstapel";13;%s000;;"RE";"Bridle";"";%d;%d;%d%02d01;%d;%s;%s;%s;"";1;0;0;%s;;"";;;"";;;"";""`,
		b.Created.Format("20060102150405"), d.Adviser, d.Client, year, d.FirstMonth, d.AccountLength,
		from.Format(compact), to.Format(compact), datevText(b.Name, 30), datevText(string(d.HomeCurrency()), 3))
}

var (
	accountNumber = regexp.MustCompile(`^\d{1,9}$`)
	notInNumbers  = regexp.MustCompile(`^[^A-Za-z0-9]+|[^A-Za-z0-9$&%*+/-]`)
)

// rows books gross, and DATEV derives the tax. An account that DATEV would misread is left empty, so that it asks for one.
func (d *DATEV) rows(p Posted) (rows, warnings []string) {
	bookings, gaps := p.bookings(d.Settings)
	for _, gap := range gaps {
		warnings = append(warnings, gap.Text)
	}
	if !accountNumber.MatchString(p.Supplier) || d.AccountLength > 0 && len(p.Supplier) != d.AccountLength+1 {
		warnings = append(warnings, fmt.Sprintf("DATEV needs %d digits for a supplier's account, so %q is left out.", d.AccountLength+1, p.Supplier))
		p.Supplier = ""
	}
	if p.Stated.HasOtherPayee() {
		warnings = append(warnings, fmt.Sprintf("It is to be paid to %s, which only the plain CSV says.", p.Stated.Payee))
	}
	for _, b := range bookings {
		if p.Bookings != nil && b.Name != booking.None && !d.Takes(b.Account, b.Tax) {
			warnings = append(warnings, fmt.Sprintf("The account %s works out another tax than %s.", b.Account, b.Name))
		}
		if d.IsAutomatic(b.Account) {
			b.Key = ""
		}
		if !accountNumber.MatchString(string(b.Account)) || d.AccountLength > 0 && len(b.Account) > d.AccountLength {
			warnings = append(warnings, fmt.Sprintf("%q is not the number of a ledger account, so it is left out.", b.Account))
			b.Account = ""
		}
		rows = append(rows, d.row(p, b))
	}
	return rows, warnings
}

func (d *DATEV) row(p Posted, b booking.Booking) string {
	i, gross, side, number := p.Stated, b.Amount.Decimal(), "S", p.Stated.Number
	if gross.IsNegative() {
		side = "H"
	}
	if b.Part == booking.Reversal { // Under the original's number it clears that open item.
		number = b.Of
	}
	cells := make([]string, len(datevColumns))
	for _, span := range datevTextColumns {
		for column := span[0]; column <= span[len(span)-1]; column++ {
			cells[column-1] = `""`
		}
	}
	set := func(column, content string) { cells[slices.Index(datevColumns, column)] = content }
	key, case13b, _ := strings.Cut(string(b.Key), "/")
	set("Umsatz (ohne Soll/Haben-Kz)", datevNumber(gross.Abs(), 2))
	set("Soll/Haben-Kennzeichen", datevText(side, 1))
	set("WKZ Umsatz", datevText(string(i.Currency), 3))
	set("Konto", string(b.Account))
	set("Gegenkonto (ohne BU-Schlüssel)", p.Supplier)
	set("BU-Schlüssel", datevText(key, 4))
	set("Sachverhalt L+L", accountNumber.FindString(case13b))
	set("Belegdatum", i.IssueDate.Day().Format("0201"))
	set("Belegfeld 1", datevText(notInNumbers.ReplaceAllString(string(number), ""), 36))
	set("Buchungstext", datevText(p.SupplierName, 60))
	set("KOST1 - Kostenstelle", datevText(string(b.CostCentre), 36))
	set("Auftragsnummer", datevText(string(p.Order), 30))
	set("Festschreibung", "0")
	if rate := b.Rate.Decimal().Round(6); rate.IsPositive() {
		set("Kurs", datevNumber(rate, 6))
		set("Basis-Umsatz", datevNumber(gross.Abs().Div(rate), 2))
		set("WKZ Basis-Umsatz", datevText(string(d.HomeCurrency()), 3))
	}
	if b.Name == "K" || b.Name == "AE-EU" {
		set("EU-Land u. UStID (Bestimmung)", datevText(identifier.VATID(i.Seller.VATID, i.Seller.Country), 15))
	}
	if i.IsCollected() || i.HasOtherPayee() { // DATEV's payment run would pay it again, or pay the supplier.
		set("Postensperre", "1")
	}
	if i.Due() != "" {
		set("Fälligkeit", i.Due().Day().Format("02012006"))
	}
	return strings.Join(cells, ";")
}

func datevNumber(n decimal.Decimal, places int32) string {
	return strings.Replace(n.StringFixed(places), ".", ",", 1)
}

func datevText(s string, length int) string {
	characters := []rune(value.Cell(s))
	return `"` + strings.ReplaceAll(string(characters[:min(length, len(characters))]), `"`, `""`) + `"`
}

func windows1252(s string) (encoded []byte) {
	for _, r := range s {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	return encoded
}
