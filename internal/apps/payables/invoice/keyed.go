package invoice

import (
	"cmp"
	"strconv"
)

// Entry is what a model or a person reads off a printed invoice.
type Entry struct {
	Number         Text   `json:"number"`
	Credit         bool   `json:"credit"`
	IssueDate      Text   `json:"issue_date"`
	SupplyDate     Text   `json:"supply_date"`
	DueDate        Text   `json:"due_date"`
	Currency       Text   `json:"currency"`
	OrderReference Text   `json:"order_reference"`
	SellerName     Text   `json:"seller_name"`
	SellerAddress  Text   `json:"seller_address"`
	SellerVATID    Text   `json:"seller_vat_id"`
	BuyerName      Text   `json:"buyer_name"`
	BuyerAddress   Text   `json:"buyer_address"`
	IBAN           Text   `json:"iban"`
	NetTotal       Number `json:"net_total"`
	TaxTotal       Number `json:"tax_total"`
	GrossTotal     Number `json:"gross_total"`
	Taxes          []Tax  `json:"taxes"`
	Lines          []Line `json:"lines"`
}

// Invoice returns the entry in the shape of an electronic invoice.
func (e Entry) Invoice() Invoice {
	i := blank(Keyed)
	i.Number, i.TypeCode, i.Currency, i.OrderReference = e.Number, "380", e.Currency, e.OrderReference
	if e.Credit {
		i.TypeCode = "381"
	}
	i.IssueDate, i.SupplyDate, i.DueDate = e.IssueDate, e.SupplyDate, e.DueDate
	i.Seller = Party{Name: e.SellerName, Address: e.SellerAddress, VATID: e.SellerVATID}
	i.Buyer = Party{Name: e.BuyerName, Address: e.BuyerAddress}
	i.LineTotal, i.NetTotal, i.TaxTotal, i.GrossTotal, i.Payable = e.NetTotal, e.NetTotal, e.TaxTotal, e.GrossTotal, e.GrossTotal
	i.addAccount(e.IBAN)
	i.Taxes = append(i.Taxes, e.Taxes...)
	for n, line := range e.Lines {
		line.ID = cmp.Or(line.ID, Text(strconv.Itoa(n+1)))
		i.Lines = append(i.Lines, line)
	}
	return i
}
