package bank

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bridle/bridle/internal/formats/charset"
	"github.com/bridle/bridle/internal/formats/xmlfile"
	"github.com/bridle/bridle/internal/language/value"
)

// These types have what Bridle reads of camt.053. Where its versions differ, there is a field for each.
type (
	document struct {
		Statements []statement `xml:"BkToCstmrStmt>Stmt"`
	}
	statement struct {
		ID       string    `xml:"Id"`
		Account  account   `xml:"Acct"`
		Balances []balance `xml:"Bal"`
		Entries  []entry   `xml:"Ntry"`
	}
	account struct {
		IBAN  string `xml:"Id>IBAN"`
		Other string `xml:"Id>Othr>Id"`
	}
	balance struct {
		Kind   string `xml:"Tp>CdOrPrtry>Cd"`
		Amount money  `xml:"Amt"`
		Side   string `xml:"CdtDbtInd"`
	}
	money struct {
		Currency string `xml:"Ccy,attr"`
		Value    string `xml:",chardata"`
	}
	entry struct {
		Amount       money         `xml:"Amt"`
		Side         string        `xml:"CdtDbtInd"`
		Reversal     bool          `xml:"RvslInd"`
		Status       status        `xml:"Sts"`
		Booked       date          `xml:"BookgDt"`
		Valued       date          `xml:"ValDt"`
		Reference    string        `xml:"AcctSvcrRef"`
		Batch        string        `xml:"NtryDtls>Btch>PmtInfId"`
		Message      string        `xml:"NtryDtls>Btch>MsgId"`
		Transactions []transaction `xml:"NtryDtls>TxDtls"`
		Text         string        `xml:"AddtlNtryInf"`
	}
	status struct {
		Text string `xml:",chardata"`
		Code string `xml:"Cd"`
	}
	date struct {
		Day  string `xml:"Dt"`
		Time string `xml:"DtTm"`
	}
	transaction struct {
		EndToEnd        string    `xml:"Refs>EndToEndId"`
		Batch           string    `xml:"Refs>PmtInfId"`
		Amount          money     `xml:"Amt"`
		DetailedAmount  money     `xml:"AmtDtls>TxAmt>Amt"`
		Side            string    `xml:"CdtDbtInd"`
		Debtor          party     `xml:"RltdPties>Dbtr"`
		DebtorAccount   account   `xml:"RltdPties>DbtrAcct"`
		Creditor        party     `xml:"RltdPties>Cdtr"`
		CreditorAccount account   `xml:"RltdPties>CdtrAcct"`
		Purpose         []string  `xml:"RmtInf>Ustrd"`
		Documents       []string  `xml:"RmtInf>Strd>RfrdDocInf>Nb"`
		References      []string  `xml:"RmtInf>Strd>CdtrRefInf>Ref"`
		Return          *returned `xml:"RtrInf"`
		Text            string    `xml:"AddtlTxInf"`
	}
	party struct {
		Name      string `xml:"Nm"`
		PartyName string `xml:"Pty>Nm"`
	}
	returned struct {
		Code string   `xml:"Rsn>Cd"`
		Text []string `xml:"AddtlInf"`
	}
)

var xmlLimits = xmlfile.Limits{Elements: 1_000_000, Children: 50_000}

func decoded(name string, in io.Reader) (io.Reader, error) {
	raw, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	text, err := charset.Decode(raw, name)
	return strings.NewReader(text), err
}

func parse(content []byte) (document, error) {
	const wanted = "ask your bank for a statement in the format camt.053, and unpack it if it is a ZIP"
	var d document
	switch err := xmlfile.NewReader(bytes.NewReader(content), xmlLimits, decoded).Decode(&d); {
	case errors.Is(err, value.ErrTooLarge):
		return d, fmt.Errorf("it is %w; ask your bank for a statement of fewer days", err)
	case errors.Is(err, io.EOF):
		return d, errors.New("it is not XML; " + wanted)
	case err != nil:
		return d, fmt.Errorf("its XML cannot be read (%w); %s", err, wanted)
	case len(d.Statements) == 0:
		return d, errors.New("it has no statement; " + wanted)
	}
	return d, nil
}

func (a account) number() string { return strings.TrimSpace(cmp.Or(a.IBAN, a.Other)) }

func (p party) name() string { return words(cmp.Or(p.Name, p.PartyName)) }

func (s status) isBooked() bool { return strings.TrimSpace(cmp.Or(s.Code, s.Text)) == "BOOK" }

// day keeps the bank's own day, whatever zone follows it.
func (d date) day() string {
	text := strings.TrimSpace(cmp.Or(d.Day, d.Time))
	return text[:min(len(text), len("2006-01-02"))]
}

func words(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

// reference is empty for what banks write in place of one.
func reference(text string) string {
	text = words(text)
	if text != "NOTPROVIDED" && text != "NONREF" {
		return text
	}
	return ""
}
