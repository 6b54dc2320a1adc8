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
	booked := p.day().Day()
	return booked.AddDate(0, 1-d.FirstMonth, 1-booked.Day()).Year()
}

// period is at most a fiscal year, since a booking's date has no year.
func (d *DATEV) period(p Posted) string {
	if d.Monthly {
		return p.day().Day().Format("2006-01")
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
			rows, doubts := b.rows(p)
			lines = append(lines, rows...)
			for _, doubt := range slices.Compact(doubts) {
				warnings = append(warnings, p.warning(doubt))
			}
		}
		files[fmt.Sprintf("EXTF_%s_%s.csv", b.Name, period)] = windows1252(strings.Join(lines, "\r\n") + "\r\n")
	}
	return files, warnings
}

func (b Batch) header(year int, invoices []Posted) string {
	const compact = "20060102"
	byDate := func(p, q Posted) int { return cmp.Compare(p.day(), q.day()) }
	from, to := slices.MinFunc(invoices, byDate).day().Day(), slices.MaxFunc(invoices, byDate).day().Day()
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
func (b Batch) rows(p Posted) (rows, warnings []string) {
	d := b.DATEV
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
	for _, booked := range bookings {
		if p.Bookings != nil && booked.Name != booking.None && !d.Takes(booked.Account, booked.Tax) {
			warnings = append(warnings, fmt.Sprintf("The account %s works out another tax than %s.", booked.Account, booked.Name))
		}
		if d.IsAutomatic(booked.Account) {
			booked.Key = ""
		}
		if !accountNumber.MatchString(string(booked.Account)) || d.AccountLength > 0 && len(booked.Account) > d.AccountLength {
			warnings = append(warnings, fmt.Sprintf("%q is not the number of a ledger account, so it is left out.", booked.Account))
			booked.Account = ""
		}
		rows = append(rows, b.row(p, booked))
	}
	return rows, warnings
}

func (b Batch) row(p Posted, booked booking.Booking) string {
	i, gross, side, number := p.Stated, booked.Amount.Decimal(), "S", p.Stated.Number
	if gross.IsNegative() {
		side = "H"
	}
	if booked.Part == booking.Reversal { // Under the original's number it clears that open item.
		number = booked.Of
	}
	cells := make([]string, len(datevColumns))
	for _, span := range datevTextColumns {
		for column := span[0]; column <= span[len(span)-1]; column++ {
			cells[column-1] = `""`
		}
	}
	set := func(column, content string) { cells[slices.Index(datevColumns, column)] = content }
	key, case13b, _ := strings.Cut(string(booked.Key), "/")
	set("Umsatz (ohne Soll/Haben-Kz)", datevNumber(gross.Abs(), 2))
	set("Soll/Haben-Kennzeichen", datevText(side, 1))
	set("WKZ Umsatz", datevText(string(i.Currency), 3))
	set("Konto", string(booked.Account))
	set("Gegenkonto (ohne BU-Schlüssel)", p.Supplier)
	set("BU-Schlüssel", datevText(key, 4))
	set("Sachverhalt L+L", accountNumber.FindString(case13b))
	set("Belegdatum", p.day().Day().Format("0201"))
	set("Belegfeld 1", datevText(notInNumbers.ReplaceAllString(string(number), ""), 36))
	set("Buchungstext", datevText(p.SupplierName, 60))
	set("KOST1 - Kostenstelle", datevText(string(booked.CostCentre), 36))
	set("Auftragsnummer", datevText(string(p.Order), 30))
	set("Festschreibung", "0")
	if rate := booked.Rate.Decimal().Round(6); rate.IsPositive() {
		set("Kurs", datevNumber(rate, 6))
		set("Basis-Umsatz", datevNumber(gross.Abs().Div(rate), 2))
		set("WKZ Basis-Umsatz", datevText(string(b.DATEV.HomeCurrency()), 3))
	}
	if booked.Name == "K" || booked.Name == "AE-EU" {
		set("EU-Land u. UStID (Bestimmung)", datevText(identifier.VATID(i.Seller.VATID, i.Seller.Country), 15))
	}
	if i.IsCollected() || i.HasOtherPayee() { // DATEV's payment run would pay it again, or pay the supplier.
		set("Postensperre", "1")
	}
	if i.Due() != "" && p.Discount == nil {
		set("Fälligkeit", i.Due().Day().Format(datevDate))
	}
	if p.Discount != nil {
		set("Buchungstext", datevText("Skonto "+p.SupplierName, 60))
	}
	if p.isLate() {
		set("Beleginfo - Art 1", datevText("Ursprüngliches Datum", 20))
		set("Beleginfo - Inhalt 1", datevText(p.ownDay().Day().Format("02.01.2006"), 210))
	}
	// A day of supply in a closed month would put the expense there. Input tax needs both the supply and the invoice.
	if b.SupplyDates && p.Discount == nil && i.SupplyDate != "" && i.SupplyDate >= p.OpenFrom {
		set("Leistungsdatum", i.SupplyDate.Day().Format(datevDate))
		set("Datum Zuord. Steuerperiode", max(i.SupplyDate, p.day()).Day().Format(datevDate))
	}
	if guid := b.guid(p); guid != "" {
		set("Beleglink", datevText(`BEDI "`+guid+`"`, 210))
	}
	return strings.Join(cells, ";")
}

const datevDate = "02012006"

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
