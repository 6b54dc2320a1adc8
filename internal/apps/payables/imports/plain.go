package imports

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// ReadPlain reads a table for the SQL of release 1, which stores only the fields of that release.
// So it puts into those what it can: a price is net of its discount, and a line that is closed or fully invoiced is deleted.
// Each column that has no effect there is listed as unused.
func ReadPlain(s Source) (books.Import, error) {
	found, err := s.recognise()
	if err != nil {
		return books.Import{}, err
	}
	i := newImporter(found.header, s.Today)
	i.isPlain = true
	if err := i.read(s.Options.Options); err != nil {
		return books.Import{}, err
	}
	if i.Kind == bankAccounts {
		return books.Import{}, sheet.Fault("bank_list_needs_upgrade", "it lists bank accounts without the suppliers' names; to import such a list, run starter upgrade")
	}
	for at, s := range i.Suppliers {
		if s.NameInDoubt && bankName.MatchString(s.Name) {
			return books.Import{}, sheet.Fault("name_of_a_bank", "row {row}: {name:q} may be the name of the supplier's bank; if it is the supplier's, name the column supplier name", s.Row, s.Name)
		}
		i.Suppliers[at].Blocks, i.Suppliers[at].EInvoiceExempt, i.Suppliers[at].NameInDoubt = nil, nil, false
	}
	for at, o := range i.Orders {
		i.Orders[at] = plainOrder(o)
	}
	for _, name := range fieldsWithoutEffect[i.Kind] {
		if header := i.header.Of(name); header != "" {
			i.UnusedColumns = append(i.UnusedColumns, header)
		}
	}
	return i.Import, nil
}

var fieldsWithoutEffect = map[string][]string{
	suppliers: {"blocked", "central_block", "posting_block", "blocked_until", "deleted", "insolvent", "inactive", "active", "status", "e_invoice_exempt"},
	orders:    {"amount", "billed", "to_bill", "base_unit", "base_units", "base_units_per", "account", "cost_centre", "requester", "blocked", "status", "billing_status"},
}

func plainOrder(o books.OrderRow) books.OrderRow {
	plain := books.OrderRow{
		Row: o.Row, Order: o.Order, Line: o.Line, Supplier: o.Supplier, Currency: o.Currency, Article: o.Article, Description: o.Description,
		Quantity: o.Quantity, Unit: o.Unit, Price: less(number(o.Price), number(string(o.Discount))).String(), Per: o.Per, TwoWay: o.TwoWay, Deleted: o.Deleted,
	}
	if o.Discount != "" {
		plain.Discount = "0" // so that one which the books have is not taken off again
	}
	// Other blocks pass, and a file without a column for deletions could never take one back.
	if o.Blocks[fullyInvoiced]+o.Blocks[closed] != "" {
		plain.Deleted = new(true)
	}
	return plain
}

// The SQL of release 1 compares units as text, with those that it has stored. These are all that it wrote as codes.
var (
	plainPieces = []string{"H87", "EA", "PCE", "XPP", "NAR", "ST", "STK", "STÜCK", "PC", "PCS"}
	plainCodes  = map[string]string{"KG": "KGM", "M": "MTR", "M2": "MTK", "QM": "MTK", "M3": "MTQ", "L": "LTR", "H": "HUR", "STD": "HUR", "T": "TNE"}
)

func (i *importer) unit(name string) field.Text {
	if !i.isPlain {
		return field.Text(identifier.Unit(name))
	}
	word := identifier.Bare(norm.NFKC.String(name))
	if slices.Contains(plainPieces, word) {
		return "C62"
	}
	return field.Text(cmp.Or(plainCodes[word], word))
}
