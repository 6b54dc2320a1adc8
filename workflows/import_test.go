package workflows_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// imported returns a field of an import's result, as JSON.
func (r *rig) imported(content, name string) string {
	r.t.Helper()
	return value.JSON(field(r.t, r.runImport(content), name))
}

func (r *rig) lineDetail(column, order string) []string {
	return r.books(fmt.Sprintf("select coalesce(cast(%s as text), '-') from order_line_details where order_number = '%s' order by line", column, order))
}

func TestAnOrdersDetailsAreKeptUntilAFileSpeaksOfThem(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		details := func() []string {
			return r.books("select concat_ws(' ', discount, base_units, base_unit, account, cost_centre, requester) from order_line_details")
		}
		r.imports("Bestellung;Pos;Lieferant;Menge;Einheit;Preis;Rabatt %;Basiseinheit;Menge pro Einheit;Sachkonto;Kostenstelle;Anforderer\nA;1;Nordrohr Stahl GmbH;10;KAR;5;12,5;ST;12;4980;K7;Ute")
		r.imports("order,line,supplier,quantity,price\na,1,70001,10,5")
		assert.Equal(t, []string{"12.5 12 C62 4980 K7 Ute"}, details())

		assert.Contains(t, r.imported("order,line,supplier,quantity,unit,price,discount %\nA,1,70001,10,PAL,5,", "warnings"), `"code":"unit_changed"`)
		assert.Equal(t, []string{"C62 4980 K7 Ute"}, details())
	})
}

func TestAnInvoiceAtTheListPriceOfADiscountedLineIsNotPosted(t *testing.T) {
	r := builtIn(t)
	r.withoutModel()
	r.imports("order,line,supplier,article,quantity,price,discount %,service\nPO-9,1,70001,X,100,5,20,yes")
	r.will(wire.Reject, "")
	assert.Equal(t, "refused", r.check(bill("1", "PO-9", "X", "100", "5")))
	assert.Equal(t, "posted", r.check(bill("2", "PO-9", "X", "100", "4")))
}

func TestWhatAnERPHasBilledCountsOnceAndIsNeverFreedByOurOwnInvoices(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.withoutModel()
		erpSays := func(billed string) string {
			r.imports("order,line,supplier,article,quantity,price,service,quantity invoiced\nPO-9,1,70001,X,100,10,yes," + billed)
			return r.lineDetail("billed_elsewhere", "PO-9")[0]
		}
		assert.Equal(t, "60", erpSays("60"))
		r.will(wire.Reject, "")
		assert.Equal(t, "refused", r.check(bill("1", "PO-9", "X", "100", "10")))
		assert.Equal(t, "posted", r.check(bill("2", "PO-9", "X", "30", "10")))

		assert.Equal(t, "60", erpSays("60"), "the ERP does not have our invoice yet")
		assert.Equal(t, "60", erpSays("90"), "now it has")
		assert.Equal(t, "60", erpSays(""))
		assert.Equal(t, "70", erpSays("100"), "it has one more of its own")
		assert.Equal(t, "20", erpSays("20"), "it has reversed some")
	})
}

func TestAReceiptIsStoredInTheUnitOfItsOrder(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.imports("order,line,supplier,quantity,unit,price,base unit,UMREZ\nA,1,70001,10,KAR,300,ST,8\nA,2,70001,2,t,900,,\nA,3,70001,10,KAR,300,,")
		const receipts = "receipt,order,line,quantity,Basismengeneinheit\n1,A,1,20,ST\n1,A,2,1500,kg\n"
		failed(t, r.runFile("books-import", receipts+"1,A,3,20,ST"), wire.Failed, "row 4: it is in C62, but the order is in XCT")
		r.imports(receipts)
		r.imports(receipts)
		assert.Equal(t, []string{"2.5", "1.5"}, r.books("select cast(quantity as text) from receipts where order_number = 'A' order by line"))
	})
}

func TestABlockIsLiftedOnlyByItsOwnColumnAndEachChangeIsListed(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		supplier := func(column, mark string) string {
			return r.imported("id;name;vat;"+column+"\n70001;Nordrohr Stahl GmbH;DE999000101;"+mark, "changed_blocks")
		}
		assert.JSONEq(t, `[{"supplier": "Nordrohr Stahl GmbH", "order": null, "line": null, "before": null, "now": "payment block (A)"}]`, supplier("Zahlungssperre", "A"))
		assert.Equal(t, "[]", supplier("Löschvormerkung", ""))
		assert.Equal(t, []string{"payment block (A)"}, r.books("select blocked from supplier_details"))
		assert.Contains(t, supplier("Blocked", "no"), `"before":"payment block (A)","line":null,"now":null`)

		line := func(column, mark string) string {
			return r.imported("order;line;supplier;quantity;price;"+column+"\nPO-1001;1;70001;400;4,80;"+mark, "changed_blocks")
		}
		assert.JSONEq(t, `[{"supplier": "Nordrohr Stahl GmbH", "order": "PO-1001", "line": "1", "before": null, "now": "fully invoiced"}]`, line("Endrechnung", "X"))
		assert.Contains(t, line("LOEKZ", "L"), `"now":"deleted; fully invoiced"`)
		assert.Equal(t, []string{"fully invoiced"}, r.lineDetail("blocked", "PO-1001"))
		assert.Contains(t, line("final invoice", ""), `"now":"deleted"`)
		assert.Equal(t, []string{"-"}, r.lineDetail("blocked", "PO-1001"))
	})
}

func TestABankListChangesAccountsAndNoNames(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		const iban = "DE34999900060000009600"
		assert.Contains(t, r.imported("Kreditorennr.;Code;Name;IBAN\n70001;HAUPT;Musterau eG;"+iban, "changed_accounts"), iban)
		assert.Contains(t, r.imported("Kreditor;Name;IBAN;BIC\n70001;Musterau eG;"+iban+";MUSTDEFF", "warnings"), `"code":"name_kept"`)
		assert.Equal(t, []string{`Nordrohr Stahl GmbH DE999000101 ["` + iban + `"]`}, r.books("select concat_ws(' ', name, vat_id, ibans) from suppliers where id = '70001'"))
		failed(t, r.runFile("books-import", "LIFNR;IBAN\n9;"+iban), wire.Failed, "row 2: there is no supplier 9")
	})
}

func TestTwoSpellingsOfAVATIDAreOneID(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.imports("id;name;vat\n8;Alp AG;CHE-123.456.789 MWST")
		failed(t, r.runFile("books-import", "id;name;vat\n9;Alp;CHE123456789"), wire.Failed, "row 2: the VAT id is that of supplier 8")
		failed(t, r.runFile("books-import", "id;name;vat;Land\n9;Nord;999 000 101;DE"), wire.Failed, "row 2: the VAT id is that of supplier 70001")
		failed(t, r.runFile("books-import", "id;name;vat\n9;Nord;USt-IdNr. DE999000101"), wire.Failed, "row 2: the VAT id is that of supplier 70001")
	})
}

func TestAPersonMapsALayoutOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		file := func(order string) string {
			content, err := charmap.Windows1252.NewEncoder().String("Vorgang;Pos;Partner;Stück;Wert;Bezeichnung\n" + order + ";1;70001;1.200;4,5;Öse")
			require.NoError(t, err)
			return content
		}
		r.will(wire.Answer, `{"kind": "orders", "encoding": "windows-1252", "columns": [{"column": "Vorgang", "holds": "order"}, {"column": "C", "holds": "supplier"}]}`)
		r.will(wire.Answer, `{"kind": "orders", "columns": [{"column": "E", "holds": "quantity"}, {"column": "D", "holds": "price"}]}`)
		r.will(wire.Reject, "")
		r.will(wire.Answer, `{"kind": "orders", "columns": [{"column": "D", "holds": "quantity"}, {"column": "E", "holds": "price"}]}`)
		r.will(wire.Approve, "")
		r.imports(file("A"))
		require.Len(t, r.tasks, 5)
		assert.Contains(t, value.JSON(r.tasks[0].Show), `"header":"Stück","holds":"","values":"1.200"`)
		assert.Contains(t, value.JSON(r.tasks[1].Show), `has no column named \"quantity\"`)
		assert.Contains(t, value.JSON(r.tasks[4].Show), `"header":"Stück","holds":"quantity","values":"1200"`)

		r.imports(file("B"))
		assert.Equal(t, []string{"A 1200 4.5 Öse", "B 1200 4.5 Öse"},
			r.books("select concat_ws(' ', order_number, quantity, price, description) from order_lines where order_number in ('A', 'B') order by 1"))
	})
}

func TestAMappingThatIsGivenUpLeavesNothing(t *testing.T) {
	r := builtIn(t)
	r.will(wire.Reject, "")
	failed(t, r.runFile("books-import", "Vorgang;Partner;Wert\nA;70001;4"), wire.Declined, "")
	assert.Empty(t, r.books("select header from import_layouts"))
}

func longList(header, row string) string {
	for i := range 1001 {
		header += fmt.Sprintf(row, i)
	}
	return header
}

func longOrders() string { return longList("order,line,supplier,quantity,price", "\nA,%d,70001,10,5") }

func TestALongListGoesByFile(t *testing.T) {
	r := builtIn(t)
	assert.Equal(t, `"Imported orders: 1001."`, r.imported(longOrders(), "summary"))
	assert.Equal(t, `"Imported receipts: 1001."`, r.imported(longList("receipt,order,line,quantity", "\nG,A,%d,3"), "summary"))
	assert.Equal(t, []string{"1001"}, r.books("select count(*) from receipts join order_lines using (order_number, line) where order_number = 'A'"))
	assert.Contains(t, r.runImport(longOrders()+"\nB,1,99999,1,1").Error.Message, "row 1003: there is no supplier 99999")
}

func TestARuleThatReadsTheRowsDoesNotTakeALongListForAnEmptyOne(t *testing.T) {
	r := builtIn(t)
	r.edit("bridle.yaml", "policy:\n", "policy:\n  - {tools: [books.import], when: size(args.rows.orders) > 10, then: approve}\n")
	r.will(wire.Reject, "") // the incident
	assert.Equal(t, wire.Denied, r.runImport(longOrders()).Error.Kind)
}
