package workflows_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const (
	nordrohrsIBAN = "DE46999900010000004100"
	otherIBAN     = "DE34999900060000009600"
)

// by has a person with one role decide the next task.
func (r *rig) by(name, role string, action wire.Action, input string) {
	r.onTask(func(task wire.Task) {
		r.user = wire.Decider{Name: name, Roles: []string{role}}
		r.decide(task, action, input)
	})
}

// inTurn has anna of accounting try the inputs on the next task, an hour apart.
func (r *rig) inTurn(inputs ...string) {
	r.onTask(func(task wire.Task) {
		r.user = wire.Decider{Name: "anna", Roles: []string{"accounting"}}
		for n, input := range inputs {
			r.env.RegisterDelayedCallback(func() { r.decide(task, wire.Answer, input) }, time.Duration(n+1)*time.Hour)
		}
	})
}

func TestANewSupplierIsAddedAndItsAccountTakesASecondPerson(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		stranger := strings.NewReplacer("Nordrohr Stahl GmbH", "Lackwerk GmbH", "DE999000101", "DE999000606", "DE 999 000 101", "DE999000606", nordrohrsIBAN, otherIBAN)
		r.inTurn(
			`{"action": "add_supplier", "name": "Lackwerk GmbH", "iban": "DE34999900060000009601"}`,
			`{"action": "add_supplier", "name": "Lackwerk GmbH", "supplier": "70001"}`,
			`{"action": "add_supplier", "name": "Lackwerk GmbH", "vat_id": "DE999000606", "iban": "DE34 9999 0006 0000 0096 00"}`)
		r.onTask(func(task wire.Task) {
			r.decide(task, wire.Approve, "") // still anna
			r.env.RegisterDelayedCallback(func() {
				r.user = wire.Decider{Name: "ben", Roles: []string{"accounting"}}
				r.decide(task, wire.Approve, "")
			}, time.Hour)
		})
		r.by("anna", "accounting", wire.Approve, "")
		assert.Equal(t, "posted", r.check(stranger.Replace(bill("L-1", "", "Paint", "10", "4.80"))))

		assert.Contains(t, value.JSON(r.tasks[0].Prefill), otherIBAN)
		require.Len(t, r.refusals, 3)
		for n, refusal := range []string{"typing error", "Another supplier has this number", "not for anna to decide"} {
			assert.Contains(t, r.refusals[n], refusal)
		}
		assert.Equal(t, []string{`70006 ["` + otherIBAN + `"]`}, r.books("select concat_ws(' ', id, ibans) from suppliers where name = 'Lackwerk GmbH'"))
		assert.Empty(t, r.books("select run from arrivals"), "it has an entry now")
	})
}

func TestAChangedAccountThatNobodyConfirmsChangesNothingAndIsRemembered(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		good := bill("R-1", "PO-1001", "SR-30", "10", "4.80")
		r.by("anna", "accounting", wire.Answer, `{"action": "replace_account", "iban": "`+otherIBAN+`"}`)
		r.by("ben", "controller", wire.Reject, "")
		r.by("anna", "accounting", wire.Reject, "")
		run := r.runFile("invoice-check", strings.Replace(good, nordrohrsIBAN, otherIBAN, 1))
		assert.Equal(t, "refused", field(t, run, "outcome"))
		assert.Contains(t, value.JSON(field(t, run, "letter")), "We cannot accept your invoice R-1")
		assert.Equal(t, []string{`["` + nordrohrsIBAN + `"]`}, r.books("select concat_ws('', ibans) from suppliers where id = '70001'"))

		mended := r.runFile("invoice-check", good)
		assert.Equal(t, "posted", field(t, mended, "outcome"))
		assert.Contains(t, value.JSON(mended.Result), "came before, and on 2026-12-18 was rejected by anna.")
	})
}

func TestAnImportedAccountCountsOnlyOnceItIsConfirmed(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.will(wire.Reject, "")
		failed(t, r.runFile("books-import", "id;name;iban\n70001;Nordrohr AG;"+otherIBAN+"\n70007;Neu;"+otherIBAN), wire.Failed, "imported without its bank accounts")
		assert.Equal(t, []string{`Nordrohr AG ["` + nordrohrsIBAN + `"]`, "Neu []"},
			r.books("select concat_ws(' ', name, ibans) from suppliers where id in ('70001', '70007') order by id"))

		r.beforeApproval(`update suppliers set ibans = '[]' where id = '70001'`)
		failed(t, r.runFile("books-import", "id;name;iban\n70001;Nordrohr AG;"+otherIBAN), wire.Failed, "have changed meanwhile")
	})
}

func TestOnlyACertainDuplicateIsRefusedWithNoTask(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.posts(tubes("R-1", "10", "4.80"))
		assert.Equal(t, "refused", r.check(tubes("R-1", "10", "4.80").UBL()))
		r.stops(tubes("R-1", "11", "4.80"), "It is a duplicate of R-1")
		assert.Equal(t, []string{"duplicate", "rejected"}, r.books("select state from arrivals order by run"))
	})
}

func TestAFileThatCannotBeReadIsKeyedInAndWhatWasKeyedIsKept(t *testing.T) {
	r := builtIn(t)
	const keyed = `{"number": "K-1", "issue_date": "2026-11-03", "seller_name": "%s", "currency": "EUR", "net_total": 100, "tax_total": 19, "gross_total": 119}`
	r.will(wire.Answer, fmt.Sprintf(keyed, "Glanzklar"))
	r.will(wire.Answer, `{"action": "key_in"}`)
	r.will(wire.Answer, fmt.Sprintf(keyed, "Glanzklar Gebäudedienste GmbH"))
	r.will(wire.Approve, "")
	assert.Equal(t, "posted", r.check("Dear customer, please pay 119 euros."))
	assert.Contains(t, value.JSON(r.tasks[0].Show), "neither XML nor a PDF")
	assert.Contains(t, value.JSON(r.tasks[2].Prefill), `"gross_total":119`)
}

func TestAnElectronicInvoiceThatIsKeyedInIsHeldAgainstItsXML(t *testing.T) {
	r := builtIn(t)
	r.will(wire.Answer, `{"action": "key_in"}`)
	r.will(wire.Answer, `{"number": "R-1", "issue_date": "2026-11-03", "seller_name": "Nordrohr Stahl GmbH", "currency": "EUR", "net_total": 100, "tax_total": 19, "gross_total": 119}`)
	r.will(wire.Reject, "")
	assert.Equal(t, "refused", r.check(strings.Replace(testkit.Invoice{Number: "R-1", Lines: []testkit.Line{{Article: "A", Quantity: "1", Price: "10"}}}.UBL(), nordrohrsIBAN, otherIBAN, 1)))
	assert.Contains(t, value.JSON(r.tasks[2].Show), "its XML states 11.90")
	assert.Contains(t, value.JSON(r.tasks[2].Show), otherIBAN+" is not in the master data")
}
