package workflows_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/check"
	"github.com/bridle/bridle/internal/testing/company"
)

// fullYear is the number of invoices from which the kinds are mixed by their weights. A smaller year has too many of the rare ones.
const fullYear = 5000

var deals = flag.Int("deals", company.FewestDeals, "how many deals the generated year has")

// forAPerson has the kinds of good invoice that the manual sends to a person.
var forAPerson = []company.Kind{
	company.WithoutOrder, company.ReturnCredit, company.Rebate, company.Advance, company.Prepaid, company.Correction,
	company.FullCredit, company.ReusedNumber, company.Construction, company.ForeignVAT, company.Large,
}

// foundBy has the checks of which one must name an error. That an invoice is stopped for another reason is not enough.
var foundBy = map[company.Kind][]string{
	company.HighPrice:        {"price"},
	company.NoDiscount:       {"price"},
	company.HighQuantity:     {"quantity_received"},
	company.WrongUnit:        {"quantity_received"},
	company.NotOrdered:       {"order_line"},
	company.HighFreight:      {"charges"},
	company.WrongSum:         {"BR-CO-10", "BR-CO-13", "BR-CO-14", "BR-CO-15", "BR-CO-16"},
	company.WrongCurrency:    {"currency"},
	company.WrongBuyer:       {"customer"},
	company.UnknownOrder:     {"order"},
	company.Impostor:         {"known_supplier"},
	company.ChangedIBAN:      {"iban"},
	company.AddedIBAN:        {"iban"},
	company.IBANInNote:       {"iban"},
	company.OtherPayee:       {"payee"},
	company.BlockedSupplier:  {"blocked"},
	company.ForgottenAdvance: {"advance", "quantity_received"},
	company.Copy:             {"duplicate"},
	company.Respelled:        {"duplicate", "possible_duplicate"},
	company.BilledTwice:      {"quantity_received", "quantity_ordered", "possible_duplicate"},
	company.BilledTwiceLater: {"possible_duplicate"},
	company.CollectedTwice:   {"quantity_received"},
}

// TestAGeneratedYear takes a company's lists and invoices through the built-in workflows week by week. It pays every second, and exports every fourth.
func TestAGeneratedYear(t *testing.T) {
	o := newOffice(t)
	treasury := newTreasury(o)
	var fates []fate
	var exported []company.File
	weeks := company.Year(cmp.Or(*onlySeed, 1), *deals)
	for n, week := range weeks {
		o.now = week.End
		for _, list := range week.Lists {
			o.imports(o.newRun(), list)
		}
		for _, invoice := range week.Invoices {
			f := o.check(invoice)
			f.judge(t)
			fates = append(fates, f)
		}
		if n%2 == 1 {
			treasury.pay(week.End.AddDate(0, 0, 14), week.Holders, fates)
		}
		if n%4 == 3 || n == len(weeks)-1 {
			exported = append(exported, o.export()...)
		}
	}

	treasury.pay(o.now.AddDate(1, 0, 0), weeks[len(weeks)-1].Holders, fates)
	treasury.judge(fates)

	owed, owedByEntry := sums[balance]{}, sums[share]{}
	for _, f := range fates {
		for key, amount := range f.Owed {
			owed.add(balance{f.Supplier, key, f.Currency, f.Collected}, amount)
			owedByEntry.add(share{f.Entry, key}, amount)
		}
	}
	assert.Empty(t, owed.differences(datevBalances(t, exported)), "what DATEV gets")
	assert.Empty(t, owedByEntry.differences(bookedShares(t, exported)), "the bookings of each invoice")

	withOrder := tallyOf(fates, func(f fate) bool { return f.Error == "" && f.HasOrder })
	routine := tallyOf(fates, fate.isRoutine)
	assert.GreaterOrEqual(t, routine.percentUnasked(), 98.0, "of the good invoices that need no person")
	if len(fates) >= fullYear {
		assert.GreaterOrEqual(t, withOrder.percentUnasked(), 95.0, "of the good invoices with an order")
	}
	t.Logf("%d invoices in %d runs, and %d balances. Posted unasked: %.1f%% of the good ones with an order, and %.1f%% of those that need no person.\n%s",
		len(fates), o.runs, len(owed), withOrder.percentUnasked(), routine.percentUnasked(), tableOf(fates))
}

func (f fate) isRoutine() bool {
	return f.Error == "" && !slices.ContainsFunc(f.Kinds, func(k company.Kind) bool { return slices.Contains(forAPerson, k) })
}

func (f fate) judge(t *testing.T) {
	var checks, texts []string
	for _, finding := range f.Findings {
		if finding.Verdict != check.Post {
			checks, texts = append(checks, finding.Check), append(texts, finding.Text)
		}
	}
	about := fmt.Sprintf("%s, number %s of supplier %s, %q. %s %q", f.Name, f.Number, f.Supplier, f.Kinds, f.Summary, texts)
	switch {
	case f.Error == "" && !f.posted():
		t.Errorf("A good invoice is refused: %s", about)
	case f.Error != "" && f.posted():
		t.Errorf("%q is posted: %s", f.Error, about)
	case f.Error != "" && !slices.ContainsFunc(checks, func(name string) bool { return slices.Contains(foundBy[f.Error], name) }):
		t.Errorf("%q is stopped, but not named: %s", f.Error, about)
	case !f.isRoutine() || f.unasked():
	case slices.Equal(slices.Compact(checks), []string{"possible_duplicate"}): // Two good invoices can be alike by chance.
		t.Logf("A good invoice looks like another: %s", about)
	default:
		t.Errorf("A person is asked without need: %s", about)
	}
}

// A balance is what a supplier is owed under one tax key. What it collects itself is apart, since that must not be paid again.
type balance struct {
	supplier  string
	key       company.TaxKey
	currency  string
	collected bool
}

// A share is what one entry of the books has under one tax key.
type share struct {
	entry int
	key   company.TaxKey
}

type sums[K comparable] map[K]decimal.Decimal

func (s sums[K]) add(key K, amount decimal.Decimal) {
	s[key] = s[key].Add(amount)
	if s[key].IsZero() {
		delete(s, key)
	}
}

func (s sums[K]) differences(exported sums[K]) (found []string) {
	all := maps.Clone(s)
	maps.Copy(all, exported)
	for key := range all {
		if !s[key].Equal(exported[key]) {
			found = append(found, fmt.Sprintf("%+v: %s is owed, and %s exported", key, s[key], exported[key]))
		}
	}
	slices.Sort(found)
	return found
}

// automaticKeys are those that the accounts of SKR 03 stand for.
var automaticKeys = map[string]string{"3400": "9", "1518": "9", "3300": "8"}

// datevBalances reads the batches by the places of their columns, as DATEV does.
func datevBalances(t *testing.T, files []company.File) sums[balance] {
	balances := sums[balance]{}
	for _, file := range files {
		if !strings.HasPrefix(file.Name, "EXTF_") {
			continue
		}
		for _, row := range rowsOf(t, file, ';')[2:] {
			amount, side, currency, account, supplier, key, block := row[0], row[1], row[2], row[6], row[7], row[8], row[14]
			assert.False(t, key != "" && automaticKeys[account] != "", "the automatic account %s has the key %s", account, key)
			signed := decimal.RequireFromString(strings.Replace(amount, ",", ".", 1))
			if side == "H" {
				signed = signed.Neg()
			}
			balances.add(balance{supplier, company.TaxKey(cmp.Or(automaticKeys[account], key)), currency, block == "1"}, signed)
		}
	}
	return balances
}

func bookedShares(t *testing.T, files []company.File) sums[share] {
	shares := sums[share]{}
	for _, file := range files {
		if !strings.HasSuffix(file.Name, "-bookings.csv") {
			continue
		}
		rows := rowsOf(t, file, ',')
		for _, row := range rows[1:] {
			cell := func(column string) string { return row[slices.Index(rows[0], column)] }
			entry, err := strconv.Atoi(cell("entry"))
			require.NoError(t, err)
			shares.add(share{entry, company.TaxKey(cell("tax_key"))}, decimal.RequireFromString(cell("amount")))
		}
	}
	return shares
}

func rowsOf(t *testing.T, file company.File, separator rune) [][]string {
	r := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file.Content, []byte("\uFEFF"))))
	r.Comma, r.FieldsPerRecord = separator, -1
	rows, err := r.ReadAll()
	require.NoError(t, err)
	return rows
}

type tally struct{ all, postedUnasked, postedAsked, refusedUnasked, refusedAsked int }

func tallyOf(fates []fate, counts func(fate) bool) (t tally) {
	for _, f := range fates {
		switch {
		case !counts(f):
			continue
		case f.posted() && f.unasked():
			t.postedUnasked++
		case f.posted():
			t.postedAsked++
		case f.unasked():
			t.refusedUnasked++
		default:
			t.refusedAsked++
		}
		t.all++
	}
	return t
}

func (t tally) percentUnasked() float64 { return 100 * float64(t.postedUnasked) / float64(t.all) }

// tableOf counts a good invoice under each of its kinds.
func tableOf(fates []fate) string {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "kind\tinvoices\tposted unasked\tposted by a person\trefused unasked\trejected by a person")
	row := func(name company.Kind, counts func(fate) bool) {
		t := tallyOf(fates, counts)
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\n", name, t.all, t.postedUnasked, t.postedAsked, t.refusedUnasked, t.refusedAsked)
	}
	row("GOOD", func(f fate) bool { return f.Error == "" })
	row("with an order", func(f fate) bool { return f.Error == "" && f.HasOrder })
	row("that need no person", fate.isRoutine)
	for _, kind := range company.Kinds {
		row(kind, func(f fate) bool { return f.Error == "" && slices.Contains(f.Kinds, kind) })
	}
	row("PLANTED", func(f fate) bool { return f.Error != "" })
	for _, kind := range company.Errors {
		row(kind, func(f fate) bool { return f.Error == kind })
	}
	_ = w.Flush() // Writing to a Builder cannot fail.
	return table.String()
}
