package invoice_test

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/testing/testkit"
)

var small = testkit.Invoice{Number: "R-1", Order: "PO-1001", Lines: []testkit.Line{{Article: "SR-30", Quantity: "10", Price: "2.78"}}}.UBL()

func read(tb testing.TB, content string) invoice.Invoice {
	tb.Helper()
	i, _, err := invoice.Read(tb.Context(), []byte(content))
	require.NoError(tb, err)
	return i
}

// needPDF skips where compiling PDFium would take minutes, as it does under the race detector.
func needPDF(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("compiles PDFium")
	}
}

func hybrid(version string, attachments ...[2]string) string {
	return string(testkit.PDF{Version: version, Text: "The page says 1,00.", Attachments: attachments}.Bytes())
}

func TestBothSyntaxesGiveTheSameInvoiceWhateverThePrefixes(t *testing.T) {
	content, err := os.ReadFile("testdata/cii.xml")
	require.NoError(t, err)
	cii := read(t, string(content))
	assert.EqualValues(t, "cii", cii.Syntax)
	cii.Syntax = "ubl"
	assert.Equal(t, read(t, small), cii)
}

func TestWhatIsStatedIsKept(t *testing.T) {
	i := read(t, testkit.Invoice{Number: "R-1", Lines: []testkit.Line{{Quantity: "1024", Price: "0.01", Net: "12.44"}, {Quantity: "1", Price: "1", Net: "1.0049"}}}.UBL())
	assert.EqualValues(t, "12.44", i.Lines[0].Net)
	assert.EqualValues(t, "1.0049", i.Lines[1].Net)
}

func TestNextYearsProfileIsRead(t *testing.T) {
	assert.EqualValues(t, "urn:xrechnung_9.0", read(t, strings.Replace(small, "urn:cen.eu:en16931:2017", "urn:xrechnung_9.0", 1)).Profile)
}

func TestADeclaredEncodingIsHonoured(t *testing.T) {
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(`<?xml version="1.0" encoding="ISO-8859-1"?>` + small)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + small)
	for _, content := range []string{latin1, utf16, "\uFEFF" + small} {
		assert.Equal(t, read(t, small), read(t, content))
	}
}

func refused(t *testing.T, byCause map[string]string) {
	t.Helper()
	for cause, content := range byCause {
		_, _, err := invoice.Read(t.Context(), []byte(content))
		assert.ErrorContains(t, err, cause)
	}
}

func TestBadXMLIsRefusedByCause(t *testing.T) {
	undeclared, _ := charmap.ISO8859_1.NewEncoder().String(small)
	refused(t, map[string]string{
		"is not UTF-8":                   undeclared,
		`is "27,80", which is not a num`: strings.ReplaceAll(small, "27.80", "27,80"),
		"which is not a date":            strings.ReplaceAll(small, "2026-11-03", "03/11/2026"),
		"cut off":                        small[:900],
		"nests over 100 levels":          strings.Repeat("<a>", 1_000_000),
		"its XML is a <html>":            "<html/>",
		"neither XML nor a PDF":          "",
		"entity":                         `<!DOCTYPE a [<!ENTITY e SYSTEM "file:///etc/passwd">]>` + strings.Replace(small, "R-1", "&e;", 1),
	})
}

func TestXMLIsFoundInAPDF(t *testing.T) {
	needPDF(t)
	terms := [2]string{"agb.xml", "<terms/>"}
	for _, content := range []string{
		hybrid("1.7", [2]string{"factur-x.xml", small}),
		hybrid("1.7", [2]string{"ZUGFeRD-Invoice.XML", small}, terms),
		hybrid("2.0", terms, [2]string{"beleg.dat", small}),
		"\r\n" + hybrid("1.4", [2]string{"xrechnung.xml", small}),
		string(testkit.PDF{Annotation: small}.Bytes()),
		string(testkit.PDF{Associated: small, Attachments: [][2]string{terms}}.Bytes()),
	} {
		assert.Equal(t, read(t, small), read(t, content))
	}
	assert.EqualValues(t, "%PDF-1", read(t, strings.Replace(small, "R-1", "%PDF-1", 1)).Number, "XML that only mentions a PDF")
}

func TestXMLOfNoUseLeavesThePage(t *testing.T) {
	needPDF(t)
	text := strings.Repeat("Invoice R-1 for 33,08 EUR\n", 5)
	for _, name := range []string{"factur-x.xml", "beleg.xml"} {
		i, printout, err := invoice.Read(t.Context(), testkit.PDF{Text: text, Attachments: [][2]string{{name, small[:900]}}}.Bytes())
		require.NoError(t, err)
		assert.Equal(t, invoice.Unread, i.Syntax)
		assert.ErrorContains(t, printout.BadXML, "its XML is cut off")
		assert.Equal(t, strings.TrimSpace(text), printout.Text)
	}
}

func TestAnEnvelopeIsOpened(t *testing.T) {
	const envelope = `<StandardBusinessDocument><StandardBusinessDocumentHeader><Type>Invoice</Type></StandardBusinessDocumentHeader>%s</StandardBusinessDocument>`
	assert.Equal(t, read(t, small), read(t, fmt.Sprintf(envelope, small)))
	refused(t, map[string]string{"holds 2 invoices": fmt.Sprintf(envelope, small+small)})
}

func TestEveryFormOfADate(t *testing.T) {
	for stated, want := range map[string]string{
		`>2026-11-03+01:00`: "2026-11-03", `>2026-11-03T23:30:00`: "2026-11-03", `>2026-11-03T23:30:00.5-05:00`: "2026-11-03",
		` format="203">202611032330`: "2026-11-03", ` format="204">20261103233059`: "2026-11-03", ` format="205">202611032330+0100`: "2026-11-03",
		` format="610">202402`: "2024-02-29", `>2026-12`: "2026-12-31", ` format="616">202601`: "2026-01-04", ` format="616">202711`: "2027-03-21",
	} {
		assert.EqualValues(t, want, read(t, strings.Replace(small, "<b:ActualDeliveryDate>2026-11-03", "<b:ActualDeliveryDate"+stated, 1)).SupplyDate, stated)
	}
}

func TestANameUnderEitherElement(t *testing.T) {
	traded := strings.NewReplacer("a:PartyLegalEntity", "a:PartyName", "b:RegistrationName", "b:Name").Replace(small)
	assert.EqualValues(t, "Nordrohr Stahl GmbH", read(t, traded).Seller.Name)
}

func TestPaymentTermsInWords(t *testing.T) {
	for terms, want := range map[string]string{
		"Zahlbar innerhalb 30 Tagen netto, 2,5% Skonto innerhalb 10 Tagen": "2026-12-03 [{10 2.5}] []",
		"3 % Skonto bei Zahlung bis 17.11.2026. Sonst 45 Tage.":            "2026-12-18 [{14 3}] []",
		"2% discount within 7 days; net 30 days":                           "2026-12-03 [{7 2}] []",
		"14 Tage ohne Skonto":                                              "2026-11-17 [] []",
		"#SKONTO#TAGE=7#PROZENT=2.00#":                                     " [{7 2.00}] []",
		"Skonto wie vereinbart":                                            " [] [{cash discount Skonto wie vereinbart}]",
	} {
		i := read(t, testkit.Invoice{Number: "1", Terms: terms}.UBL())
		assert.Equal(t, want, fmt.Sprint(i.Due(), " ", i.CashDiscounts, " ", i.Unhandled), terms)
	}
}

func TestWhichProfilesAreElectronicInvoicesInLaw(t *testing.T) {
	for profile, want := range map[field.Text]bool{
		"urn:cen.eu:en16931:2017#compliant#urn:factur-x.eu:1p0:basic": true, "urn:cen.eu:en16931:2017#compliant#urn:xeinkauf.de:kosit:xrechnung_3.0": true,
		"urn:factur-x.eu:1p0:minimum": false, "urn:factur-x.eu:1p0:basicwl": false, "urn:ferd:CrossIndustryDocument:invoice:1p0:comfort": false,
		"urn:cen.eu:en16931:2017#conformant#urn:zugferd.de:2p0:extended": false, "": false,
	} {
		assert.Equal(t, want, invoice.Invoice{Profile: profile}.IsEInvoice(), profile)
	}
}

func TestAPlainPDFGivesItsTextOrItsPages(t *testing.T) {
	needPDF(t)
	text := strings.Repeat("Invoice R-1 for 33,08 EUR\n", 5)
	i, printout, err := invoice.Read(t.Context(), testkit.PDF{Text: text}.Bytes())
	require.NoError(t, err)
	assert.Equal(t, invoice.Unread, i.Syntax)
	assert.Equal(t, invoice.Printout{Pages: 1, Text: strings.TrimSpace(text)}, printout)

	_, printout, err = invoice.Read(t.Context(), testkit.PDF{}.Bytes())
	require.NoError(t, err)
	require.Len(t, printout.Images, 1)
	page, err := jpeg.Decode(bytes.NewReader(printout.Images[0]))
	require.NoError(t, err)
	grey, _, _, _ := page.At(500, 900).RGBA()
	assert.InDelta(t, 0x8000, grey, 0x400)
}

func TestABadPDFIsRefusedByCause(t *testing.T) {
	needPDF(t)
	refused(t, map[string]string{
		"is encrypted":                   string(testkit.PDF{Encrypted: true}.Bytes()),
		"is broken or cut off":           hybrid("1.7")[:200],
		"holds the invoices R-1 and R-2": hybrid("1.7", [2]string{"a.xml", small}, [2]string{"b.xml", strings.Replace(small, "R-1", "R-2", 1)}),
	})
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"kosit_01.13a-INVOICE_ubl.xml", "corpus_EN16931_Einfach.pdf"} {
		content, err := os.ReadFile(testkit.Shared(b, "data/invoices/"+name))
		require.NoError(b, err)
		read(b, string(content))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				read(b, string(content))
			}
		})
	}
}
