package invoice

import (
	"cmp"
	"strconv"

	"github.com/bridle/bridle/internal/apps/payables/field"
)

// Form is what a model or a person reads off a printed invoice.
type Form struct {
	Number         field.Text   `json:"number"`
	Credit         bool         `json:"credit"`
	Advance        bool         `json:"advance"`
	Correction     bool         `json:"correction"`
	RefersTo       field.Text   `json:"refers_to"`
	IssueDate      field.Text   `json:"issue_date"`
	SupplyDate     field.Text   `json:"supply_date"`
	DueDate        field.Text   `json:"due_date"`
	Currency       field.Text   `json:"currency"`
	OrderReference field.Text   `json:"order_reference"`
	SellerName     field.Text   `json:"seller_name"`
	SellerAddress  field.Text   `json:"seller_address"`
	SellerVATID    field.Text   `json:"seller_vat_id"`
	SellerCountry  field.Text   `json:"seller_country"`
	BuyerName      field.Text   `json:"buyer_name"`
	BuyerVATID     field.Text   `json:"buyer_vat_id"`
	BuyerAddress   field.Text   `json:"buyer_address"`
	IBAN           field.Text   `json:"iban"`
	DirectDebit    bool         `json:"direct_debit"`
	NetTotal       field.Number `json:"net_total"`
	TaxTotal       field.Number `json:"tax_total"`
	GrossTotal     field.Number `json:"gross_total"`
	Prepaid        field.Number `json:"prepaid"`
	Taxes          []Tax        `json:"taxes"`
	Lines          []Line       `json:"lines"`
}

// Invoice returns the form in the shape of an electronic invoice.
func (f Form) Invoice() Invoice {
	i := blank(Keyed)
	i.Number, i.TypeCode, i.Currency, i.OrderReference = f.Number, "380", f.Currency, f.OrderReference
	switch {
	case f.Credit:
		i.TypeCode = "381"
	case f.Correction:
		i.TypeCode = "384"
	case f.Advance:
		i.TypeCode = "386"
	}
	i.addCitation(f.RefersTo, "")
	i.IssueDate, i.SupplyDate, i.DueDate = f.IssueDate, f.SupplyDate, f.DueDate
	i.Seller = Party{Name: f.SellerName, Address: f.SellerAddress, VATID: f.SellerVATID, Country: f.SellerCountry}
	i.Buyer = Party{Name: f.BuyerName, Address: f.BuyerAddress, VATID: f.BuyerVATID}
	i.LineTotal, i.NetTotal, i.TaxTotal, i.GrossTotal, i.Payable = f.NetTotal, f.NetTotal, f.TaxTotal, f.GrossTotal, f.GrossTotal
	if f.Prepaid != "" {
		i.Prepaid, i.Payable = f.Prepaid, field.NumberOf(f.GrossTotal.Decimal().Sub(f.Prepaid.Decimal()))
	}
	i.addAccount(f.IBAN)
	if f.DirectDebit {
		i.Means, i.DirectDebit = []Means{DirectDebit}, true
	}
	i.Taxes = append(i.Taxes, f.Taxes...)
	for n, line := range f.Lines {
		line.ID = cmp.Or(line.ID, field.Text(strconv.Itoa(n+1)))
		i.Lines = append(i.Lines, line)
	}
	return i
}

// FormOf fills the form in from an invoice, so that a person need not key in again what is right.
func FormOf(i Invoice) Form {
	f := Form{
		Number: i.Number, Credit: i.statesCreditsPositive(), Advance: i.IsAdvance(), Correction: i.TypeCode == "384", RefersTo: i.Corrects,
		IssueDate: i.IssueDate, SupplyDate: i.SupplyDate, DueDate: i.Due(), Currency: i.Currency, OrderReference: LookupOf(i).Order,
		SellerName: i.Seller.Name, SellerAddress: i.Seller.Address, SellerVATID: i.Seller.VATID, SellerCountry: i.Seller.Country,
		BuyerName: i.Buyer.Name, BuyerVATID: i.Buyer.VATID, BuyerAddress: i.Buyer.Address, DirectDebit: i.IsCollected(),
		NetTotal: i.NetTotal, TaxTotal: i.TaxTotal, GrossTotal: i.GrossTotal, Prepaid: i.Prepaid, Taxes: append([]Tax{}, i.Taxes...), Lines: []Line{},
	}
	if len(i.IBANs) > 0 {
		f.IBAN = field.Text(i.IBANs[0])
	}
	for _, line := range i.Lines {
		if !line.Informative {
			f.Lines = append(f.Lines, line)
		}
	}
	return f
}
