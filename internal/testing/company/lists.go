package company

import (
	"bytes"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// lists are the rows that the ERP exports at the end of a week.
type lists struct {
	suppliers        map[string]*supplier
	orders, receipts [][]string
}

func (l *lists) addSupplier(s *supplier) {
	if l.suppliers == nil {
		l.suppliers = map[string]*supplier{}
	}
	l.suppliers[s.id] = s
}

func (l *lists) addOrder(s *supplier, o *order) {
	for _, line := range o.lines {
		var baseUnit, baseUnits string
		if line.unit.holds > 0 {
			baseUnit, baseUnits = piece.name, strconv.Itoa(line.unit.holds)
		}
		l.orders = append(l.orders, []string{
			o.number, line.position, s.id, line.number, line.name, strconv.Itoa(line.ordered), line.unit.name, baseUnit, baseUnits,
			withComma(line.agreed), strconv.Itoa(line.per), strconv.Itoa(s.discount), s.currency, line.account, line.costCentre, mark(line.twoWay),
		})
	}
}

// addReceipt takes a negative quantity for a return.
func (l *lists) addReceipt(number int, day time.Time, line *orderLine, quantity int) {
	movement := "101"
	if quantity < 0 {
		movement, quantity = "122", -quantity
	}
	l.receipts = append(l.receipts, []string{
		strconv.Itoa(5000000000 + number), line.order, line.position, strconv.Itoa(quantity), line.unit.name, movement, day.Format("02.01.2006"),
	})
}

func (l *lists) files() (files []File) {
	add := func(name, header string, rows [][]string) {
		if len(rows) == 0 {
			return
		}
		content := bytes.NewBufferString(header + "\n")
		w := csv.NewWriter(content)
		w.Comma = ';'
		_ = w.WriteAll(rows) // Writing to a Buffer cannot fail.
		files = append(files, File{name, content.Bytes()})
	}
	var suppliers [][]string
	for _, id := range slices.Sorted(maps.Keys(l.suppliers)) {
		s := l.suppliers[id]
		for _, iban := range s.ibans {
			suppliers = append(suppliers, []string{id, s.Name, s.VATID, iban, mark(s.blocked)})
		}
	}
	add("suppliers.csv", "Kreditor;Name;USt-IdNr.;IBAN;Zahlungssperre", suppliers)
	add("orders.csv", "Bestellnummer;Position;Kreditor;Artikel;Bezeichnung;Menge;Einheit;Basismengeneinheit;Menge pro Einheit;"+
		"Einzelpreis;Preiseinheit;Rabatt %;Währung;Sachkonto;Kostenstelle;Dienstleistung", l.orders)
	add("receipts.csv", "Materialbeleg;Bestellnummer;Position;Menge;Einheit;Bewegungsart;Buchungsdatum", l.receipts)
	return files
}

func withComma(amount decimal.Decimal) string {
	return strings.Replace(amount.StringFixed(2), ".", ",", 1)
}

func mark(set bool) string {
	if set {
		return "X"
	}
	return ""
}
