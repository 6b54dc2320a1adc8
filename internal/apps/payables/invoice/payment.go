package invoice

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Payment is how and when an invoice wants to be paid.
type Payment struct {
	// IBANs are the payee's accounts that have the shape of one, and OtherAccounts the rest.
	IBANs         []string `json:"ibans"`
	OtherAccounts []string `json:"other_accounts"`
	// MentionedIBANs are those that only stand in a note, in the terms or on the printed page.
	MentionedIBANs []string   `json:"mentioned_ibans"`
	DebitedAccount field.Text `json:"debited_account"` // BT-91, which is ours

	// Means has each way of paying that the invoice names.
	Means       []Means `json:"means"`
	DirectDebit bool    `json:"direct_debit"`

	PaymentReference field.Text     `json:"payment_reference"` // BT-83
	PaymentTerms     field.Text     `json:"payment_terms"`     // BT-20
	CashDiscounts    []CashDiscount `json:"cash_discounts"`
	// NetDays is the time allowed, if the terms state it in words.
	NetDays field.Number `json:"net_days"`
}

// Means is a way of paying. One that has no name here is its code of UNTDID 4461.
type Means string

// The means that Bridle knows.
const (
	Transfer    Means = "transfer"
	DirectDebit Means = "direct_debit"
	Card        Means = "card"
)

var meansByCode = map[field.Text]Means{
	"1": Transfer, "ZZZ": Transfer, "30": Transfer, "31": Transfer, "42": Transfer, "58": Transfer,
	"49": DirectDebit, "59": DirectDebit, "48": Card, "54": Card, "55": Card, "68": Card,
}

// CashDiscount is one tier of Skonto.
type CashDiscount struct {
	Days    field.Number `json:"days"`
	Percent field.Number `json:"percent"`
}

// IsCollected reports whether the seller takes the money itself, so that nobody must send it.
func (p Payment) IsCollected() bool { return p.DirectDebit || slices.Contains(p.Means, Card) }

// Due is the last day to pay in full, or nothing if the invoice does not say.
func (i Invoice) Due() field.Text {
	if i.DueDate != "" || i.NetDays == "" {
		return i.DueDate
	}
	return i.DaysAfterIssue(i.NetDays)
}

// DaysAfterIssue returns a date, or nothing if the invoice has none.
func (i Invoice) DaysAfterIssue(days field.Number) field.Text {
	if i.IssueDate == "" {
		return ""
	}
	return field.Text(i.IssueDate.Day().AddDate(0, 0, int(days.Decimal().IntPart())).Format(time.DateOnly))
}

// addMeans also goes by a card's number and a mandate, which say more than a code does.
func (p *Payment) addMeans(code, card, mandate field.Text) {
	p.add(cmp.Or(meansByCode[code], Means(code)), code)
	p.add(Card, card)
	p.add(DirectDebit, mandate)
}

func (p *Payment) add(means Means, stated field.Text) {
	if stated != "" && !slices.Contains(p.Means, means) {
		p.Means, p.DirectDebit = append(p.Means, means), p.DirectDebit || means == DirectDebit
	}
}

// addAccount keeps every account that is stated, so that one which cannot be checked does not pass unseen.
func (p *Payment) addAccount(account field.Text) {
	iban, shaped := identifier.IBAN(account)
	switch {
	case shaped && !slices.Contains(p.IBANs, iban):
		p.IBANs = append(p.IBANs, iban)
	case !shaped && iban != "" && !slices.Contains(p.OtherAccounts, string(account)):
		p.OtherAccounts = append(p.OtherAccounts, string(account))
	}
}

// Mention notes the IBANs in a text that the invoice does not state as its accounts.
func (p *Payment) Mention(text string) {
	for _, iban := range identifier.IBANsIn(text) {
		if !slices.Contains(p.IBANs, iban) && !slices.Contains(p.MentionedIBANs, iban) && iban != identifier.Bare(p.DebitedAccount) {
			p.MentionedIBANs = append(p.MentionedIBANs, iban)
		}
	}
}

var (
	// XRechnung writes cash discounts into the payment terms in this form (BR-DE-18).
	codedDiscount = regexp.MustCompile(`#SKONTO#TAGE=(\d{1,4})#PROZENT=(\d{1,3}\.\d{2})#`)

	clauseEnd    = regexp.MustCompile(`(?i)[,.]\s|[;\n]|\s(oder|or|sonst|danach|otherwise)\s`)
	saysDiscount = regexp.MustCompile(`(?i)skonto|discount|escompte`)
	saysNone     = regexp.MustCompile(`(?i)\b(ohne|kein\w*|no|without|sans|pas)\b`)
	saysPercent  = regexp.MustCompile(`(?i)(\d{1,2}(?:[.,]\d{1,3})?)\s*(%|prozent|percent)`)
	saysDays     = regexp.MustCompile(`(?i)\b(\d{1,3})\s*(kalender)?(tag|day|jour)`)
	saysDate     = regexp.MustCompile(`\b\d{1,2}\.\d{1,2}\.\d{4}\b`)
)

// readTerms takes the cash discounts and the time allowed from the terms' text, unless they are stated as data.
func (i *Invoice) readTerms() {
	for _, tier := range codedDiscount.FindAllStringSubmatch(string(i.PaymentTerms), -1) {
		i.CashDiscounts = append(i.CashDiscounts, CashDiscount{numberIn(tier[1]), numberIn(tier[2])})
	}
	coded := len(i.CashDiscounts) > 0
	for _, clause := range clauseEnd.Split(string(i.PaymentTerms), -1) {
		days, percent := i.daysIn(clause), saysPercent.FindStringSubmatch(clause)
		switch {
		case !saysDiscount.MatchString(clause) || percent == nil && saysNone.MatchString(clause):
			i.NetDays = cmp.Or(i.NetDays, days)
		case coded:
		case percent != nil && days != "":
			i.CashDiscounts = append(i.CashDiscounts, CashDiscount{days, numberIn(percent[1])})
		default:
			i.addUnhandled("cash discount", i.PaymentTerms)
		}
	}
}

func (i Invoice) daysIn(clause string) field.Number {
	if days := saysDays.FindStringSubmatch(clause); days != nil {
		return numberIn(days[1])
	}
	last, err := time.Parse("2.1.2006", saysDate.FindString(clause))
	days := int(last.Sub(i.IssueDate.Day()).Hours() / 24)
	if err != nil || days < 0 || days > 999 {
		return ""
	}
	return field.Number(strconv.Itoa(days))
}

func numberIn(text string) field.Number {
	return field.NumberOf(field.Number(strings.Replace(text, ",", ".", 1)).Decimal())
}
