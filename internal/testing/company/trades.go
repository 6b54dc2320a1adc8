package company

import "github.com/shopspring/decimal"

// A trade is what a supplier sells, from where, and under which tax.
type trade struct {
	kind              Kind
	country, currency string
	// vatID is a format for a serial number. It is empty for a supplier that has only a tax number.
	vatID    string
	tax      tax
	articles []article
}

type tax struct {
	Category string
	Rate     int
	Reason   string
	key      TaxKey
}

// The keys are those of the chart SKR 03.
var (
	standardRate = tax{Category: "S", Rate: 19, key: "9"}
	reducedRate  = tax{Category: "S", Rate: 7, key: "8"}
)

var trades = []card[*trade]{
	{780, &trade{"", "DE", "EUR", "DE999%06d", standardRate, materials}},
	{60, &trade{TwoRates, "DE", "EUR", "DE999%06d", standardRate, officeSupplies}},
	{15, &trade{SmallBusiness, "DE", "EUR", "", tax{"E", 0, "Kleinunternehmer nach § 19 UStG", NoKey}, services}},
	{60, &trade{EUSupply, "NL", "EUR", "NL999%06dB01", tax{"K", 0, "Intra-Community supply", "19"}, materials}},
	{35, &trade{EUSupply, "AT", "EUR", "ATU99%06d", tax{"K", 0, "Innergemeinschaftliche Lieferung", "19"}, materials}},
	{27, &trade{EUService, "IE", "EUR", "IE9%06dT", tax{"AE", 0, "Reverse charge", "506"}, services}},
	{15, &trade{AbroadService, "CH", "USD", "CHE999%06d", tax{"AE", 0, "Reverse charge", "511"}, services}},
	{4, &trade{Construction, "DE", "EUR", "DE999%06d", tax{"AE", 0, "Steuerschuldnerschaft des Leistungsempfängers", "526"}, services}},
	{4, &trade{ForeignVAT, "FR", "EUR", "FR99999%06d", tax{"S", 20, "", NoKey}, services}},
}

type article struct {
	number, name string
	unit         unit
	// The usual price is in cents, for a quantity of per.
	price, per int
	reduced    bool
}

// A unit has one name in the ERP, and others on invoices.
type unit struct {
	name         string
	codes, words []string
	// One of it is factor of other, in which some suppliers bill.
	other  string
	factor decimal.Decimal
	// holds is the number of pieces in a pack.
	holds   int
	weighed bool
}

var (
	piece  = unit{name: "Stk", codes: []string{"C62", "H87", "EA"}, words: []string{"Stück", "St.", "pcs"}}
	pair   = unit{name: "Paar", codes: []string{"PR"}, words: []string{"Paar", "pairs"}, other: "H87", factor: whole(2)}
	carton = unit{name: "Karton", codes: []string{"XCT"}, words: []string{"Kar", "Karton"}, other: "C62", factor: whole(12), holds: 12}
	metre  = unit{name: "m", codes: []string{"MTR"}, words: []string{"lfm", "Meter"}, other: "CMT", factor: whole(100)}
	area   = unit{name: "qm", codes: []string{"MTK"}, words: []string{"m²", "m2"}}
	kilo   = unit{name: "kg", codes: []string{"KGM"}, words: []string{"kg", "Kilo"}, other: "TNE", factor: decimal.New(1, -3), weighed: true}
	litre  = unit{name: "l", codes: []string{"LTR"}, words: []string{"Liter", "Ltr."}, other: "HLT", factor: decimal.New(1, -2), weighed: true}
	hour   = unit{name: "Std", codes: []string{"HUR"}, words: []string{"h", "Stunden"}, other: "MIN", factor: whole(60)}
	month  = unit{name: "Monat", codes: []string{"MON"}, words: []string{"Monate"}}
)

var (
	materials = []article{
		{"SR-30", "Stahlrohr 30 x 2", metre, 480, 1, false},
		{"SB-15", "Stahlblech 1,5 mm", kilo, 118000, 1000, false},
		{"M6-20", "Schraube M6 x 20", piece, 640, 100, false},
		{"GF-140", "Gasfeder 140", piece, 1150, 1, false},
		{"AL-2D", "Armlehnen 2D", pair, 1890, 1, false},
		{"RO-65", "Rollen 65 mm, weich", carton, 2760, 1, false},
		{"PS-9", "Polsterstoff \"Nord\" anthrazit", area, 1425, 1, false},
		{"KL-1", "Klarlack matt", litre, 935, 1, false},
	}
	officeSupplies = []article{
		{"PA-4", "Papier A4", carton, 4490, 1, false},
		{"TO-7", "Toner schwarz", piece, 6900, 1, false},
		{"KA-1", "Kaffee, ganze Bohne", kilo, 1690, 1, true},
		{"FB-3", "Fachbuch Normen & Prüfung", piece, 5900, 1, true},
	}
	services = []article{
		{"DL-1", "Montage", hour, 6200, 1, false},
		{"DL-2", "Planung", hour, 9500, 1, false},
		{"DL-3", "Prüfung", hour, 8400, 1, false},
		{"DL-4", "Prüfbericht", piece, 12000, 1, false},
	}
	maintenance = article{"WA-1", "Wartungspauschale", month, 38000, 1, false}
	machine     = article{"MA-1", "Sonderanfertigung", piece, 2400000, 1, false}
)

func (t *trade) taxOn(a article) tax {
	if a.reduced {
		return reducedRate
	}
	return t.tax
}
