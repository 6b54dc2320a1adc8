package payment

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Account is the one that we pay from.
type Account struct {
	Name string     `json:"name"`
	IBAN string     `json:"iban"`
	BIC  field.Text `json:"bic,omitempty"`
}

var (
	bicShape      = regexp.MustCompile(`^[A-Z0-9]{4}[A-Z]{2}[A-Z0-9]{2}([A-Z0-9]{3})?$`)
	sepaCountries = strings.Fields("AD AL AT BE BG CH CY CZ DE DK EE ES FI FR GB GI GR HR HU IE IS IT LI LT LU LV MC MD ME MK MT NL NO PL PT RO RS SE SI SK SM VA")
)

func isReachable(account string) bool {
	iban := identifier.Bare(account)
	return identifier.CheckDigitsHold(iban) && slices.Contains(sepaCountries, iban[:2])
}

// Check returns what a bank would refuse.
func (a Account) Check() error {
	switch {
	case inSEPALetters(a.Name, maxName) == "":
		return errors.New("it has no name")
	case !isReachable(a.IBAN):
		return fmt.Errorf("%q is no IBAN of the SEPA area", a.IBAN)
	case a.BIC != "" && !bicShape.MatchString(identifier.Bare(a.BIC)):
		return fmt.Errorf("%q is no BIC", a.BIC)
	}
	return nil
}

const (
	maxName    = 70
	maxPurpose = 140
)

var (
	spelledOut = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue", "ß", "ss", "&", "+", "_", "-",
		"æ", "ae", "Æ", "Ae", "ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D", "œ", "oe")
	otherLetters = regexp.MustCompile(`[^A-Za-z0-9/?:().,'+-]+`)
)

// inSEPALetters keeps to the characters that every bank must take.
func inSEPALetters(text string, length int) string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(spelledOut.Replace(norm.NFC.String(text))))
	plain := strings.TrimSpace(otherLetters.ReplaceAllString(unaccented, " "))
	return strings.TrimSpace(plain[:min(len(plain), length)])
}

// File is an order to the bank.
type File struct {
	ID        string
	Made      time.Time
	Day       field.Text
	From      Account
	Transfers []Ordered
}

// Ordered is a transfer in a file. The bank's statement names it by its Reference.
type Ordered struct {
	Transfer
	Reference string
}

type document struct {
	XMLName xml.Name `xml:"urn:iso:std:iso:20022:tech:xsd:pain.001.001.09 Document"`
	Header  header   `xml:"CstmrCdtTrfInitn>GrpHdr"`
	Batch   batch    `xml:"CstmrCdtTrfInitn>PmtInf"`
}

type header struct {
	ID    string       `xml:"MsgId"`
	Made  string       `xml:"CreDtTm"`
	Count int          `xml:"NbOfTxs"`
	Total field.Number `xml:"CtrlSum"`
	Name  string       `xml:"InitgPty>Nm"`
}

type batch struct {
	ID        string        `xml:"PmtInfId"`
	Method    string        `xml:"PmtMtd"`
	Count     int           `xml:"NbOfTxs"`
	Total     field.Number  `xml:"CtrlSum"`
	Service   string        `xml:"PmtTpInf>SvcLvl>Cd"`
	Day       field.Text    `xml:"ReqdExctnDt>Dt"`
	Name      string        `xml:"Dbtr>Nm"`
	IBAN      string        `xml:"DbtrAcct>Id>IBAN"`
	Bank      institution   `xml:"DbtrAgt>FinInstnId"`
	Charges   string        `xml:"ChrgBr"`
	Transfers []transaction `xml:"CdtTrfTxInf"`
}

type institution struct {
	BIC   string   `xml:"BICFI,omitempty"`
	Other *otherID `xml:"Othr"`
}

type otherID struct {
	ID string `xml:"Id"`
}

type transaction struct {
	Reference string `xml:"PmtId>EndToEndId"`
	Amount    money  `xml:"Amt>InstdAmt"`
	Name      string `xml:"Cdtr>Nm"`
	IBAN      string `xml:"CdtrAcct>Id>IBAN"`
	Purpose   string `xml:"RmtInf>Ustrd"`
}

type money struct {
	Currency string       `xml:"Ccy,attr"`
	Amount   field.Number `xml:",chardata"`
}

// XML writes the file as pain.001.001.09.
func (f File) XML() ([]byte, error) {
	name, bank := inSEPALetters(f.From.Name, maxName), institution{BIC: identifier.Bare(f.From.BIC)}
	if bank.BIC == "" {
		bank.Other = &otherID{"NOTPROVIDED"}
	}
	var total decimal.Decimal
	transfers := make([]transaction, len(f.Transfers))
	for n, t := range f.Transfers {
		total = total.Add(t.Amount.Decimal())
		// A name or a number in another script leaves nothing, and neither field may be empty.
		payee := cmp.Or(inSEPALetters(t.Supplier, maxName), inSEPALetters("Supplier "+t.SupplierID, maxName))
		transfers[n] = transaction{t.Reference, money{Currency, cents(t.Amount.Decimal())}, payee, t.IBAN, cmp.Or(t.Purpose, t.Reference)}
	}
	body, err := xml.MarshalIndent(document{
		Header: header{f.ID, f.Made.Format(time.RFC3339), len(transfers), cents(total), name},
		Batch:  batch{f.ID, "TRF", len(transfers), cents(total), "SEPA", f.Day, name, identifier.Bare(f.From.IBAN), bank, "SLEV", transfers},
	}, "", "  ")
	return slices.Concat([]byte(xml.Header), body, []byte("\n")), err
}
