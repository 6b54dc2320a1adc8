package workflows_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
)

type handover struct {
	Invoices int
	Files    []value.File
	Warnings []string
	Totals   []value.Object
}

func (r *rig) handOver(input string) (h handover) {
	r.t.Helper()
	run := r.runWith("invoice-export", input)
	require.Nil(r.t, run.Error)
	require.NoError(r.t, value.Convert(run.Result, &h))
	return h
}

func (h handover) totals() (all []string) {
	for _, total := range h.Totals {
		all = append(all, total["period"].(string)+" "+total["account"].(string)+" "+value.JSON(total["amount"]))
	}
	return all
}

// fileOf returns the file whose name ends so, or nothing.
func (r *rig) fileOf(h handover, ending string) []byte {
	for _, file := range h.Files {
		if strings.HasSuffix(file.Name, ending) {
			content, err := r.store.Blob(r.t.Context(), file.SHA256)
			require.NoError(r.t, err)
			return content
		}
	}
	return nil
}

func TestAMonthIsPreviewedExportedAndClosed(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		closeNovember := func() string { return value.JSON(r.approved("period-closing", `{"period": "2026-11"}`).Result) }
		r.posts(tubes("1", "10", "4.80"))
		r.posts(withDiscount(tubes("2", "20", "4.80")))

		preview := r.handOver(`{"period": "2026-11", "preview": true}`)
		assert.Equal(t, []string{"2026-11 3400 57.12"}, preview.totals())
		assert.Nil(t, r.fileOf(preview, "_2026-11.csv"), "nothing that DATEV could import")
		assert.Contains(t, closeNovember(), "period_not_exported")
		assert.Equal(t, preview.totals(), r.handOver(`{"period": "2026-11"}`).totals())
		assert.Contains(t, closeNovember(), "is closed")

		r.posts(tubes("3", "30", "4.80"))
		assert.Contains(t, value.JSON(r.reverse(1).Result), "reversed_in_open_period")
		assert.ElementsMatch(t, []string{"1 <nil>", "2 <nil>", "3 2026-12-01", "1 2026-12-01"}, r.listed("books.register", "{}", "number", "moved_to"))
		assert.Zero(t, r.handOver(`{"period": "2026-11"}`).Invoices)
		december := r.handOver(`{"period": "2026-12"}`)
		assert.Equal(t, []string{"2026-12 3400 228.48"}, december.totals())
		assert.Len(t, december.Warnings, 2)
		assert.Regexp(t, `171,36;"S";.*;0112;"3";.*"03.11.2026"`, string(r.fileOf(december, "_2026-12.csv")))

		unbilled := func(day string) []string {
			return r.listed("books.unbilled", "{day: "+day+"}", "order", "line", "billed", "net")
		}
		assert.Equal(t, []string{"PO-1001 1 0 1920.00", "PO-1001 2 0 1380.00"}, unbilled("2026-11-02"))
		assert.Contains(t, unbilled("2026-11-30"), "PO-1001 1 10 1872.00", "as it stood when the month was closed")
		assert.Contains(t, unbilled("2026-12-31"), "PO-1001 1 50 1680.00")
		assert.Contains(t, value.JSON(r.runWith("unbilled-receipts", `{"day": "2026-11-02"}`).Result), `"amount":3300`)
	})
}

func TestAPostingThatOvertakesAClosingKeepsTheMonthOpen(t *testing.T) {
	r := builtIn(t)
	r.posts(tubes("1", "10", "4.80"))
	r.handOver("{}")
	r.beforeApproval("update invoices set export = null")
	assert.Equal(t, "unchanged", field(t, r.runWith("period-closing", `{"period": "2026-11"}`), "outcome"))
	assert.Empty(t, r.books("select period from closed_periods"))
}

func TestEachBookingLinksToItsOriginal(t *testing.T) {
	r := builtIn(t)
	original := r.sample("samples/1-clean.xml")
	require.Equal(t, "posted", r.check(original))
	field(t, r.reverse(1), "entry")
	h := r.handOver(`{"originals": true}`)

	links := regexp.MustCompile(`;"BEDI ""([0-9A-F-]{36})""";`).FindAllStringSubmatch(string(r.fileOf(h, "_2026-11.csv")), -1)
	require.Len(t, links, 2)
	assert.Equal(t, links[0], links[1])
	content := r.fileOf(h, ".zip")
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	require.NoError(t, err)
	require.Len(t, archive.File, 2)
	index, _ := fs.ReadFile(archive, "document.xml")
	assert.Regexp(t, `<document guid="`+links[0][1]+`" processID="2" type="1">\s*<extension xsi:type="File" name="1_NR-2026-0412.xml">`, string(index))
	packed, _ := fs.ReadFile(archive, "1_NR-2026-0412.xml")
	assert.Equal(t, original, string(packed))
}

func TestADiscountIsExportedOnceAndGivenBackWithItsPayment(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, r *rig) {
		discounts := func() []string { return r.handOver(`{"discounts": true}`).totals() }
		r.posts(withDiscount(tubes("1", "100", "4.80")))
		r.pay()
		assert.Equal(t, []string{"2026-12 3400 571.20"}, discounts(), "the bank has not paid yet")

		r.books("update payments set state = 'paid', paid_on = '2026-12-18'")
		assert.Empty(t, r.handOver("{}").Files)
		assert.Equal(t, []string{"2026-12 3736 -11.42"}, r.handOver(`{"discounts": true, "preview": true}`).totals())
		r.call("books.begin_export", "{batch: failed, discounts: true}")
		r.call("books.cancel_export", "{batch: failed}")
		h := r.handOver(`{"discounts": true, "period": "2026-12"}`)
		assert.Contains(t, string(r.fileOf(h, "_2026-12.csv")), `11,42;"H";"EUR";;;"";3736;70001;"";1812;"1"`)
		assert.Empty(t, discounts())

		field(t, r.mark("1", "unpaid"), "summary")
		assert.Equal(t, []string{"2026-12 3736 11.42"}, discounts())
		assert.Empty(t, discounts())
	})
}
