package identifier

import (
	"cmp"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

// A dimension is what a unit measures. Packs, such as a carton, have none: what one holds depends on the article.
type dimension string

const (
	count  dimension = "count"
	mass   dimension = "mass"
	length dimension = "length"
	area   dimension = "area"
	volume dimension = "volume"
	span   dimension = "time"
	energy dimension = "energy"
)

type unit struct {
	code      string // of UN/ECE Recommendations 20 and 21, which invoices use
	dimension dimension
	size      string // in the dimension's smallest unit
	words     string // other codes, and what ERPs and people write
}

// A working day has no fixed number of hours, so days and longer spans convert to nothing.
var units = []unit{
	{"C62", count, "1", "H87 EA PCE XPP NAR NIU ST STK STCK STÜCK STUECK PC PCS PIECE PIECES EACH UNIT UNITS EINHEIT EINHEITEN"},
	{"PR", count, "2", "NPR PAA PAAR PAIR PAIRS"},
	{"DZN", count, "12", "DZ DTZ DUTZEND DOZEN DOZENS"},
	{"CEN", count, "100", ""},
	{"MIL", count, "1000", "T3 TS TSD"},
	{"MGM", mass, "1", "MG"},
	{"GRM", mass, "1000", "G GR GRAMM GRAM"},
	{"KGM", mass, "1000000", "KG KILO KILOGRAMM KILOGRAM"},
	{"TNE", mass, "1000000000", "T TO TONNE TONNEN"},
	{"LBR", mass, "453592.37", "LB LBS"},
	{"MMT", length, "1", "MM"},
	{"CMT", length, "10", "CM"},
	{"MTR", length, "1000", "M LM LFM LFDM METER METRE METERS METRES"},
	{"KMT", length, "1000000", "KM KTM"},
	{"CMK", area, "1", "CM2"},
	{"MTK", area, "10000", "M2 QM SQM"},
	{"MLT", volume, "1", "ML"},
	{"LTR", volume, "1000", "L LITER LITRE LITERS LITRES"},
	{"HLT", volume, "100000", "HL"},
	{"MTQ", volume, "1000000", "M3 CBM"},
	{"MIN", span, "1", "MINUTE MINUTEN MINUTES"},
	{"HUR", span, "60", "H HR HRS STD STUNDE STUNDEN HOUR HOURS LH"},
	{"KWH", energy, "1", ""},
	{"MWH", energy, "1000", ""},
	{code: "DAY", words: "TAG TAGE DAYS"},
	{code: "WEE", words: "WCH WOCHE WOCHEN WEEK WEEKS"},
	{code: "MON", words: "MONAT MONATE MONTH MONTHS"},
	{code: "ANN", words: "JHR JAHR JAHRE YEAR YEARS"},
	{code: "LS", words: "PSCH PAU PAUSCH PAUSCHAL PAUSCHALE LUMPSUM"},
	{code: "SET", words: "SATZ SETS"},
	{code: "XCT", words: "CT KAR KRT KARTON KARTONS CARTON CARTONS CTN"},
	{code: "XBX", words: "BX BOX BOXES SCHACHTEL"},
	{code: "XPK", words: "PK XPA PAK PCK PACK PACKS PAKET PACKUNG"},
	{code: "XPX", words: "PX PF XPF PAL PALETTE PALETTEN PALLET PALLETS"},
	{code: "XRO", words: "RO ROL ROLLE ROLLEN ROLL ROLLS"},
	{code: "XSA", words: "SA SACK SÄCKE"},
	{code: "XBO", words: "BO FL FLASCHE FLASCHEN BOTTLE BOTTLES"},
}

var unitsByWord = func() map[string]unit {
	byWord := map[string]unit{}
	for _, u := range units {
		for word := range strings.FieldsSeq(u.code + " " + u.words) {
			byWord[word] = u
		}
	}
	return byWord
}()

func unitNamed[S ~string](name S) unit {
	word := Bare(norm.NFKC.String(string(name))) // NFKC turns m² into m2.
	return cmp.Or(unitsByWord[word], unit{code: word})
}

// Unit returns the code that invoices use for a unit.
func Unit[S ~string](name S) string { return unitNamed(name).code }

// Convert gives a quantity in another unit, and reports whether the two measure the same.
func Convert[S ~string](quantity decimal.Decimal, from, to S) (decimal.Decimal, bool) {
	source, target := unitNamed(from), unitNamed(to)
	switch {
	case source.code == target.code:
		return quantity, true
	case source.dimension == "" || source.dimension != target.dimension:
		return quantity, false
	default:
		return Ratio(quantity.Mul(decimal.RequireFromString(source.size)), decimal.RequireFromString(target.size)), true
	}
}

// Ratio divides quantities. It rounds down, so that three thirds of a carton are never more than one.
func Ratio(quantity, size decimal.Decimal) decimal.Decimal {
	return decimal.RequireFromString(quantity.Div(size).RoundDown(9).String()) // without trailing zeros
}

// IsWeighed reports whether two scales or meters may differ a little on a quantity in this unit.
func IsWeighed[S ~string](name S) bool {
	measured := unitNamed(name).dimension
	return measured == mass || measured == volume
}
