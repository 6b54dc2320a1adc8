package company

import (
	"fmt"
	"math/big"
	"strconv"
)

type supplier struct {
	id string
	party
	*trade
	habits
	ibans   []string
	blocked bool
	// counted has the last number of each year, or under 0 that of all years.
	counted map[int]int
}

type party struct {
	Name, VATID, TaxNumber string
	Street, City, Country  string
}

var us = party{Name: Name, VATID: VATID, Street: "Werkstraße 1", City: "Herford", Country: "DE"}

// habits are how a supplier writes its invoices. A Kind is empty for the usual way.
type habits struct {
	syntax, wrapping, discounting, paying, banking, citing, measuring, rounding Kind

	discount  int // in percent
	numbering numbering
	naming    naming
	sentence  string
	terms     terms
	// negative is set if it writes a credit as an invoice with negative amounts.
	negative bool
	// tradingName is set if its UBL has no registered name, and spacedVATID if it groups the digits.
	tradingName, spacedVATID bool
}

// A numbering is a format for the year and a serial number.
type numbering struct {
	format   string
	restarts bool
}

// A naming is how a line says what it bills.
type naming int

const (
	byOrderLine naming = iota
	byOurArticle
	byDescription
)

type terms struct {
	text string
	kind Kind
	// percent can be taken off for so many days.
	percent, days int
}

var (
	serialOfTheYear = numbering{"%[2]d", true}

	numberings = []card[numbering]{
		{3, numbering{"RE-%d-%04d", true}}, {2, numbering{"%d/%d", true}}, {3, numbering{"9001%04[2]d", false}}, {2, serialOfTheYear},
	}
	sentences = []string{
		"Ihre Bestellung %s vom Montag", "Best. %s Einkauf", "Bestell-Nr.: %s", "Best.-Nr.%s/Einkauf", "PO%s", "Your order #%s, dock 2",
	}
	paymentTerms = []card[terms]{
		{5, terms{"Zahlbar innerhalb von 30 Tagen ohne Abzug.", "", 0, 0}},
		{1, terms{"Net 30 days", "", 0, 0}},
		{2, terms{"#SKONTO#TAGE=14#PROZENT=2.00#\n", CashDiscount, 2, 14}},
		{1, terms{"14 Tage 2 % Skonto, 30 Tage netto", CashDiscount, 2, 14}},
		{1, terms{"Bei Zahlung innerhalb von 10 Tagen gewähren wir 3% Skonto.", CashDiscount, 3, 10}},
	}
)

type habitDecks struct {
	syntax, wrapping, discounting, paying, banking, citing, measuring, rounding *deck[Kind]

	numbering *deck[numbering]
	terms     *deck[terms]
}

func newHabitDecks(d dice) habitDecks {
	// The others each have one share, beside the usual way's.
	usually := func(shares int, usual Kind, others ...Kind) *deck[Kind] {
		cards := []card[Kind]{{shares, usual}}
		for _, other := range others {
			cards = append(cards, card[Kind]{1, other})
		}
		return newDeck(d, cards)
	}
	return habitDecks{
		syntax: usually(1, UBL, CII), wrapping: usually(6, "", Envelope), discounting: usually(7, "", NetPrice, LineDiscount, TotalDiscount),
		paying: usually(12, "", Card, DirectDebit), banking: usually(3, "", SeveralBanks), citing: usually(5, "", OrderInSentence, OrderInNote),
		measuring: usually(4, "", UnitWords, OtherUnit), rounding: usually(9, "", Rounded),
		numbering: newDeck(d, numberings), terms: newDeck(d, paymentTerms),
	}
}

func (c *company) newHabits() habits {
	decks := c.habits
	h := habits{
		syntax: decks.syntax.draw(), wrapping: decks.wrapping.draw(), discounting: decks.discounting.draw(), paying: decks.paying.draw(),
		banking: decks.banking.draw(), citing: decks.citing.draw(), measuring: decks.measuring.draw(), rounding: decks.rounding.draw(),
		numbering: decks.numbering.draw(), terms: decks.terms.draw(),
		naming: oneOf(c.dice, byOrderLine, byOurArticle, byDescription), sentence: oneOf(c.dice, sentences...),
		negative: c.chance(40), tradingName: c.chance(20), spacedVATID: c.chance(25),
	}
	if h.discounting != "" {
		h.discount = oneOf(c.dice, 3, 5, 10, 15, 25)
	}
	return h
}

// someSupplier is new the less often, the more its trade has. The oldest get the most deals.
func (c *company) someSupplier() *supplier {
	t := c.trades.draw()
	known := c.suppliers[t]
	if c.between(1, 100+len(known)*len(known)) > 100 {
		return known[c.between(0, c.between(0, len(known)-1))]
	}
	s := c.newSupplier(t)
	c.suppliers[t] = append(known, s)
	return s
}

func (c *company) newSupplier(t *trade) *supplier {
	c.serials.supplier++
	serial := c.serials.supplier
	s := &supplier{id: strconv.Itoa(71000 + serial), trade: t, habits: c.newHabits(), ibans: []string{c.newIBAN()}, counted: map[int]int{}}
	s.party = party{
		Name:   fmt.Sprintf(oneOf(c.dice, "Nordwerk %d GmbH", "Süd & Söhne %d KG", "Atelier %d S.à r.l.", "Weser-Technik %d AG"), serial),
		Street: fmt.Sprint("Industrieweg ", serial), City: "Neustadt", Country: t.country,
	}
	if t.vatID == "" {
		s.TaxNumber = fmt.Sprintf("999/999/%05d", serial)
	} else {
		s.VATID = fmt.Sprintf(t.vatID, serial)
	}
	if s.banking == SeveralBanks {
		s.ibans = append(s.ibans, c.newIBAN(), c.newIBAN())
	}
	c.founded = append(c.founded, s)
	c.lists.addSupplier(s)
	return s
}

// newIBAN is at a bank that does not exist, with check digits that hold.
func (c *company) newIBAN() string {
	c.serials.account++
	account := fmt.Sprintf("99990000%010d", c.serials.account)
	number, _ := new(big.Int).SetString(account+"131400", 10) // 1314 stands for DE.
	return fmt.Sprintf("DE%02d%s", 98-number.Mod(number, big.NewInt(97)).Int64(), account)
}

// nextNumber also reports whether the supplier has used the number in the year before.
func (s *supplier) nextNumber(year int) (number string, usedBefore bool) {
	series := 0
	if s.numbering.restarts {
		series = year
	}
	s.counted[series]++
	serial := s.counted[series]
	number = fmt.Sprintf(s.numbering.format, year, serial)
	return number, serial <= s.counted[series-1] && number == fmt.Sprintf(s.numbering.format, year-1, serial)
}
