package workflows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// lists imports lists, with a controller's approval where that is needed.
func (r *rig) lists(contents ...string) {
	r.t.Helper()
	r.approveAll()
	for _, content := range contents {
		field(r.t, r.runFile("lists-import", content), "summary")
	}
	r.otherwise, r.tasks, r.user = nil, nil, wire.Decider{}
}

func service(number, date, net string) testkit.Invoice {
	return testkit.Invoice{Number: number, Date: date, Lines: []testkit.Line{{Article: "Service", Quantity: "1", Price: net}}}
}

func TestAnInvoiceIsSplitAndEachOwnerApprovesTheirShare(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.lists(r.sample("lists/accounts.csv"), r.sample("lists/cost-centres.csv"), "BU-Schlüssel,Bezeichnung\n9,Vorsteuer 19 %")
		split := func(first string) string {
			return `{"approved": true, "cost_centre": "200", "split": [` + first + `, {"net": 1000.01, "account": "4980"}]}`
		}
		r.inTurn(`{"approved": true}`, split(`{"net": 1, "account": "4999"}`), split(`{"net": 1, "cost_centre": "300"}`), split(`{"net": 1, "tax_key": "8"}`),
			split(`{"net": 1999, "account": "4930", "cost_centre": "100"}`))
		r.inTurn(split(`{"net": 1999.99, "account": "4930", "cost_centre": "100", "tax_key": "9"}`))
		var asked []string
		r.otherwise = func(task wire.Task) {
			asked = append(asked, value.JSON([]any{task.People, task.Roles, task.Show.(value.Object)["share"].(value.Object)["amount"]}))
			r.user = wire.Decider{Name: "carl", Roles: []string{"controller"}}
			if len(task.People) > 0 {
				r.user = wire.Decider{Name: task.People[0], Roles: []string{"staff"}}
			}
			r.decide(task, wire.Approve, "")
		}
		assert.Equal(t, "posted", r.check(service("S-1", "", "3000").UBL()))

		require.Len(t, r.refusals, 4)
		for n, refusal := range []string{"needs a cost centre", "Choose accounts", "Choose cost centres", "Choose tax keys"} {
			assert.Contains(t, r.refusals[n], refusal)
		}
		assert.Contains(t, value.JSON(r.tasks[1].Show), "come to 2999.01, but the invoice has 3000.00")
		assert.Contains(t, value.JSON(r.tasks[1].Prefill), `"net":1999`, "what was typed comes back")
		assert.ElementsMatch(t, []string{`[["anna"],null,2379.99]`, `[["ben"],null,1190.01]`, `[null,["controller"],2379.99]`}, asked)
		assert.Equal(t, map[string]string{"4930 9": "2379.99", "4980 9": "1190.01"}, r.balances())
	})
}

func TestAnOwnersNoRejectsTheInvoice(t *testing.T) {
	r := builtIn(t)
	r.lists(r.sample("lists/cost-centres.csv"))
	r.will(wire.Answer, `{"approved": true, "cost_centre": "200"}`)
	r.by("ben", "staff", wire.Reject, "")
	assert.Equal(t, "Refused S-1: rejected by ben", field(t, r.runFile("invoice-check", service("S-1", "", "10").UBL()), "summary"))
	assert.Equal(t, []string{"released"}, r.books("select status from invoices"))
}

func TestRentIsPostedUnaskedOnceInEachPeriod(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		r.lists("Vertrag;Kreditor;Brutto;Turnus;Beginn;Ende;Konto;Kostenstelle\nM-1;70001;1.190,00;Vierteljährlich;01.02.2026;31.10.2026;4210;100")
		r.posts(service("Q-1", "2026-02-03", "1000"))
		r.stops(service("X-2", "2026-04-30", "1000"), "The period from 2026-02-01 of the standing order M-1 is billed already")
		r.stops(service("Y-3", "2026-05-02", "1000.01"), "is for 1190.00 EUR, not for 1190.01")
		r.posts(service("Q-2", "2026-05-02", "1000"))
		r.stops(service("Q-4", "2026-11-02", "1000"), "does not hold on 2026-11-02")
		r.posts(tubes("R-1", "10", "4.80"))
		assert.Equal(t, map[string]string{"4210 9": "2380.00", "3400": "57.12"}, r.balances())
	})
}

func TestAListWithAFaultChangesNothing(t *testing.T) {
	r := builtIn(t)
	r.lists("Konto,Name\n4210,Miete")
	failed(t, r.runFile("lists-import", "Konto,Name\n1,A\n1,B"), wire.Failed, "row 3: 1 is also in row 2")
	failed(t, r.runFile("lists-import", "contract,supplier,amount,every,from\n1,70001,5,week,2026-01-01"), wire.Failed, `"week" is no period`)
	failed(t, r.runFile("lists-import", "Konto;Name\n4.250;A"), wire.Failed, `"4.250" is no account`)
	failed(t, r.runFile("lists-import", "Konto;Name\n"), wire.Failed, "would empty the list")
	assert.Equal(t, []string{"4210"}, r.books("select code from list_items"))
}
