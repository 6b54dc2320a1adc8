package export

import (
	"fmt"
	"slices"
	"strings"
)

// datevColumns are the 125 of format 13, spelled as DATEV does.
var datevColumns = slices.Concat(
	strings.Split("Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;WKZ Umsatz;Kurs;Basis-Umsatz;WKZ Basis-Umsatz;Konto;"+
		"Gegenkonto (ohne BU-Schlüssel);BU-Schlüssel;Belegdatum;Belegfeld 1;Belegfeld 2;Skonto;Buchungstext;Postensperre;"+
		"Diverse Adressnummer;Geschäftspartnerbank;Sachverhalt;Zinssperre;Beleglink", ";"),
	numbered(8, "Beleginfo - Art", "Beleginfo - Inhalt"),
	strings.Split("KOST1 - Kostenstelle;KOST2 - Kostenstelle;Kost-Menge;EU-Land u. UStID (Bestimmung);EU-Steuersatz (Bestimmung);"+
		"Abw. Versteuerungsart;Sachverhalt L+L;Funktionsergänzung L+L;BU 49 Hauptfunktionstyp;BU 49 Hauptfunktionsnummer;"+
		"BU 49 Funktionsergänzung", ";"),
	numbered(20, "Zusatzinformation - Art", "Zusatzinformation- Inhalt"),
	strings.Split("Stück;Gewicht;Zahlweise;Forderungsart;Veranlagungsjahr;Zugeordnete Fälligkeit;Skontotyp;Auftragsnummer;Buchungstyp;"+
		"USt-Schlüssel (Anzahlungen);EU-Land (Anzahlungen);Sachverhalt L+L (Anzahlungen);EU-Steuersatz (Anzahlungen);"+
		"Erlöskonto (Anzahlungen);Herkunft-Kz;Buchungs GUID;KOST-Datum;SEPA-Mandatsreferenz;Skontosperre;Gesellschaftername;"+
		"Beteiligtennummer;Identifikationsnummer;Zeichnernummer;Postensperre bis;Bezeichnung SoBil-Sachverhalt;"+
		"Kennzeichen SoBil-Buchung;Festschreibung;Leistungsdatum;Datum Zuord. Steuerperiode;Fälligkeit;Generalumkehr (GU);"+
		"Steuersatz;Land;Abrechnungsreferenz;BVV-Position;EU-Land u. UStID (Ursprung);EU-Steuersatz (Ursprung);Abw. Skontokonto", ";"),
)

// datevTextColumns are quoted even when they are empty. Each is a column, counted from 1, or a first and a last.
var datevTextColumns = [][]int{
	{2, 3}, {6}, {9}, {11, 12}, {14}, {16}, {20, 38}, {40}, {42}, {48, 87}, {91}, {95, 96}, {98}, {102, 103}, {105}, {107}, {109, 110}, {112}, {118}, {120, 121}, {123},
}

func numbered(count int, names ...string) (columns []string) {
	for n := range count {
		for _, name := range names {
			columns = append(columns, fmt.Sprint(name, " ", n+1))
		}
	}
	return columns
}
