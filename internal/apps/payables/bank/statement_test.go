package bank_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/bank"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func read(t *testing.T, content string) (lines []bank.Line, told []string) {
	t.Helper()
	lines, warnings, err := bank.Read([]byte(content))
	require.NoError(t, err)
	for _, l := range lines {
		told = append(told, strings.Join(strings.Fields(string(l.Day+" "+l.Currency)+" "+string(l.Amount)+" "+string(l.Name+" "+l.Purpose+" "+l.Reference+" "+l.Batch+" "+l.Returned)), " "))
	}
	for _, w := range warnings {
		told = append(told, string(w.Code))
	}
	return lines, told
}

func TestThePublicStatementsAreRead(t *testing.T) {
	const usual = "2014-12-31 EUR 8.85 NAME NAME 4654654654654654"
	for name, want := range map[string][]string{
		"v2.minimal": {usual}, "v2.with-party-ids": {usual}, "v4": {usual}, "v8": {usual + " MUELL/FINP/RA12345"},
		"v2.multi.statement": {"2014-12-31 EUR 8.85 Transaction Description 1 000000001", "2014-12-31 EUR -7.00 Company Name 2 Transaction Description 2 000000002"},
	} {
		content, err := os.ReadFile(filepath.Join(testkit.Shared(t, "data/bank"), "camt053."+name+".xml"))
		require.NoError(t, err)
		lines, told := read(t, string(content))
		assert.Equal(t, want, told, name)
		assert.Equal(t, "NL26VAYB8060476890", lines[0].Account)
	}
}

func statement(body string) string {
	return `<c:Document xmlns:c="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt><Stmt><Id>1</Id>` + body + `</Stmt></BkToCstmrStmt></c:Document>`
}

func debit(amount, rest string) string {
	return `<Ntry><Amt Ccy="EUR">` + amount + `</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-12-18+01:00</Dt></BookgDt>` + rest + `</Ntry>`
}

func TestKindsOfEntry(t *testing.T) {
	const batch = `<NtryDtls><Btch><PmtInfId>F</PmtInfId></Btch>
		<TxDtls><Refs><EndToEndId>F-1</EndToEndId></Refs><AmtDtls><TxAmt><Amt Ccy="EUR">1</Amt></TxAmt></AmtDtls></TxDtls>
		<TxDtls><Refs><EndToEndId>F-2</EndToEndId></Refs><Amt Ccy="EUR">2.5</Amt><RmtInf><Ustrd>R 2</Ustrd></RmtInf></TxDtls></NtryDtls>`
	balance := func(kind, amount string) string {
		return `<Bal><Tp><CdOrPrtry><Cd>` + kind + `</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">` + amount + `</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>`
	}
	for body, want := range map[string][]string{
		debit("3.50", batch):                                         {"2026-12-18 EUR -1.00 F-1 F", "2026-12-18 EUR -2.50 R 2 F-2 F"},
		debit("4.00", batch):                                         {"2026-12-18 EUR -4.00 R 2 F"},
		debit("1", "<RvslInd>true</RvslInd>"):                        {"2026-12-18 EUR -1.00 reversal"},
		strings.Replace(debit("1", ""), "BOOK", "PDNG", 1):           {"entries_not_booked"},
		balance("PRCD", "9") + balance("CLBD", "7") + debit("1", ""): {"2026-12-18 EUR -1.00", "balances_differ"},
	} {
		_, told := read(t, statement(body))
		assert.Equal(t, want, told)
	}
	_, told := read(t, `<?xml version="1.0" encoding="ISO-8859-1"?>`+statement(debit("1", "<AddtlNtryInf>Geb\xfchr</AddtlNtryInf>")))
	assert.Equal(t, []string{"2026-12-18 EUR -1.00 Gebühr"}, told)
}

func TestALineKeepsItsIDInAnotherStatement(t *testing.T) {
	twins, _ := read(t, statement(debit("1", "")+debit("1", "")))
	assert.NotEqual(t, twins[0].ID, twins[1].ID)
	overlapping, _ := read(t, strings.Replace(statement(debit("5", "")+debit("1.0", "")+debit("1", "")), "<Id>1", "<Id>2", 1))
	assert.Equal(t, twins, overlapping[1:])
	one, _ := read(t, statement(debit("1", "<AcctSvcrRef>A</AcctSvcrRef>")))
	another, _ := read(t, statement(debit("1", "<AcctSvcrRef>B</AcctSvcrRef>")))
	assert.NotEqual(t, one[0].ID, another[0].ID)
}

func TestWhatIsNoStatementIsRefusedWhole(t *testing.T) {
	for content, cause := range map[string]string{
		":20:STARTUMS": "not XML", "<Invoice/>": "no statement", statement("<Ntry>"): "cannot be read",
		statement(debit("1", "") + debit("27,80", "")): "entry 2 of statement 1 has no amount", statement(debit("1e9", "")): "no amount",
		statement(strings.Replace(debit("1", ""), "2026-12-18", "18.12.2026", 1)): "no date",
	} {
		_, _, err := bank.Read([]byte(content))
		assert.ErrorContains(t, err, cause)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`<Acct><Id><IBAN>DE02120300000000202051</IBAN></Id></Acct><Ntry><Amt Ccy="EUR">8.85</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts>
		<BookgDt><Dt>2026-12-31</Dt></BookgDt><NtryDtls><TxDtls><Amt Ccy="EUR">8.85</Amt><RmtInf><Ustrd>R-1</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>`)
	f.Fuzz(func(t *testing.T, body string) {
		if lines, _, err := bank.Read([]byte(statement(body))); err == nil {
			_, err = value.Marshal(lines)
			require.NoError(t, err)
		}
	})
}
