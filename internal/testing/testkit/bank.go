package testkit

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"html"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// SEPAFile is what a bank reads of a payment file.
type SEPAFile struct {
	ID        string `xml:"CstmrCdtTrfInitn>PmtInf>PmtInfId"`
	Day       string `xml:"CstmrCdtTrfInitn>PmtInf>ReqdExctnDt>Dt"`
	From      string `xml:"CstmrCdtTrfInitn>PmtInf>DbtrAcct>Id>IBAN"`
	Total     string `xml:"CstmrCdtTrfInitn>GrpHdr>CtrlSum"`
	Transfers []struct {
		Reference string `xml:"PmtId>EndToEndId"`
		Amount    string `xml:"Amt>InstdAmt"`
		Name      string `xml:"Cdtr>Nm"`
		IBAN      string `xml:"CdtrAcct>Id>IBAN"`
		Purpose   string `xml:"RmtInf>Ustrd"`
	} `xml:"CstmrCdtTrfInitn>PmtInf>CdtTrfTxInf"`
}

// ReadSEPA reads a file in the format pain.001.
func ReadSEPA(tb testing.TB, content []byte) (f SEPAFile) {
	tb.Helper()
	require.NoError(tb, xml.Unmarshal(content, &f))
	return f
}

// ValidateSEPA holds a payment file to the schema of pain.001.001.09, which is not part of the project.
func ValidateSEPA(tb testing.TB, content []byte) {
	tb.Helper()
	schema := NeedEnv(tb, "BRIDLE_TEST_PAIN_XSD", "the schema pain.001.001.09.xsd")
	_, err := exec.LookPath("xmllint")
	Need(tb, "xmllint", err)
	lint := exec.CommandContext(tb.Context(), "xmllint", "--noout", "--nonet", "--schema", schema, "-")
	lint.Stdin = strings.NewReader(string(content))
	said, err := lint.CombinedOutput()
	require.NoError(tb, err, "%s", said)
}

// Booking is an entry of a statement, in euros. Its Amount is negative for money that leaves.
type Booking struct {
	Amount, Name, IBAN, Purpose string
	Reference, Batch            string
	// Returned is the bank's reason, if it takes a payment back.
	Returned string
}

// Debits has each transfer as a booking of its own.
func (f SEPAFile) Debits() (bookings []Booking) {
	for _, t := range f.Transfers {
		bookings = append(bookings, Booking{Amount: "-" + t.Amount, Name: t.Name, IBAN: t.IBAN, Purpose: t.Purpose, Reference: t.Reference})
	}
	return bookings
}

// BatchDebit is the whole file as one booking, without details.
func (f SEPAFile) BatchDebit() Booking { return Booking{Amount: "-" + f.Total, Batch: f.ID} }

// Statement writes one day of an account as camt.053.001.08.
func Statement(account, day string, bookings ...Booking) string {
	var entries strings.Builder
	for _, b := range bookings {
		amount, leaves := strings.CutPrefix(b.Amount, "-")
		side, party := "CRDT", "Dbtr"
		if leaves {
			side = "DBIT"
		}
		if leaves == (b.Returned == "") {
			party = "Cdtr"
		}
		fmt.Fprintf(&entries, camtEntry, amount, side, day, around("<Btch><PmtInfId>", b.Batch, "</PmtInfId></Btch>"), cmp.Or(b.Reference, "NOTPROVIDED"),
			party, html.EscapeString(b.Name), b.IBAN, html.EscapeString(b.Purpose), around("<RtrInf><Rsn><Cd>", b.Returned, "</Cd></Rsn></RtrInf>"))
	}
	return fmt.Sprintf(camt, day, account, entries.String())
}

const camtEntry = `
<Ntry><Amt Ccy="EUR">%s</Amt><CdtDbtInd>%s</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts><BookgDt><Dt>%s</Dt></BookgDt>
<NtryDtls>%s<TxDtls><Refs><EndToEndId>%s</EndToEndId></Refs>
<RltdPties><%[6]s><Pty><Nm>%[7]s</Nm></Pty></%[6]s><%[6]sAcct><Id><IBAN>%[8]s</IBAN></Id></%[6]sAcct></RltdPties>
<RmtInf><Ustrd>%[9]s</Ustrd></RmtInf>%[10]s</TxDtls></NtryDtls></Ntry>`

const camt = `<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt>
<Stmt><Id>%s</Id><Acct><Id><IBAN>%s</IBAN></Id></Acct>%s
</Stmt></BkToCstmrStmt></Document>`
