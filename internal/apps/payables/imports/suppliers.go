package imports

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// In DATEV, the accounts of customers begin with 1 to 6, and those of suppliers with 7 to 9.
var customerAccount = regexp.MustCompile(`^[1-6]\d{4,8}$`)

func (i *importer) supplier(row sheet.Row) {
	f := row.Fields
	s := books.SupplierRow{
		Row: row.Number, ID: identifier.Unpadded(f["id"]), Name: cmp.Or(f["name"], strings.TrimSpace(f["first_name"]+" "+f["last_name"]), f["other_name"]),
		VATID: i.vatID(f), IBANs: []string{}, Account: field.Text(f["account"]), EInvoiceExempt: flag(row, "e_invoice_exempt"), Blocks: i.supplierBlocks(row),
	}
	if i.header.Dialect() == datev && customerAccount.MatchString(s.ID) {
		i.note(customersLeftOut, row)
		return
	}
	i.doubtCodes(row, f["id"], f["account"])
	if s.Name == "" && i.Kind == suppliers {
		i.faults.Add("cell_empty", "row {row}: {column} is empty", s.Row, i.header.Of("name"))
	}
	at, seen := i.earlier(len(i.Suppliers), "supplier", s.ID)
	if !seen {
		at, i.Suppliers = len(i.Suppliers), append(i.Suppliers, s)
	}
	first := &i.Suppliers[at]
	if s.VATID != "" && first.VATID != "" && !books.IsSameVATID(first.VATID, s.VATID) || first.Name != s.Name {
		i.faults.Add("supplier_differs", "row {row}: supplier {supplier} is in row {other} with another name or VAT id; if the names are those of its banks, set the option kind to bank_accounts",
			s.Row, s.ID, first.Row)
	}
	first.VATID, first.Account = cmp.Or(first.VATID, s.VATID), cmp.Or(first.Account, s.Account)
	for reason, mark := range s.Blocks { // A block in any of its rows holds, as for one of several company codes.
		first.Blocks[reason] = cmp.Or(first.Blocks[reason], mark)
	}
	if other, seen := i.earlier(at, "vat", identifier.VATID(s.VATID, "")); seen && other != at && s.VATID != "" {
		i.faults.Add("vat_id_twice", "row {row}: the VAT id {vat_id} is also that of row {other}, so an invoice could be either's; leave it to one", s.Row, s.VATID, i.Suppliers[other].Row)
	}

	i.addAccounts(first, s.Row, f["iban"])
	for n := 1; n <= maxBanks; n++ {
		if accounts, until := f[fmt.Sprint("iban_", n)], f[fmt.Sprint("iban_until_", n)]; accounts != "" && until != "" && until < i.today {
			first.FormerIBANs = append(first.FormerIBANs, identifier.Bare(accounts))
			i.note(accountsRunOut, row)
		} else {
			i.addAccounts(first, s.Row, accounts)
		}
	}
}

var countryCode = regexp.MustCompile(`^[A-Za-z]{2}$`)

// vatID keeps the spelling of an id that has its country's prefix, since that is how runs of release 1 look it up.
func (i *importer) vatID(f map[string]string) field.Text {
	given, country := identifier.Bare(f["vat_id"]), f["country"]
	// A number without a prefix may also be a national tax number, unless its column says otherwise.
	if !countryCode.MatchString(country) || sheet.IsOneOf(i.header.Of("vat_id"), "tax id") {
		country = ""
	}
	if slices.Contains(identifier.VATSpellings(identifier.VATID(given, ""), ""), given) && identifier.VATCountry(given) != "" {
		return field.Text(given)
	}
	return field.Text(identifier.VATID(given, country))
}

func (i *importer) addAccounts(to *books.SupplierRow, row int, accounts string) {
	for account := range strings.FieldsFuncSeq(accounts, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		switch iban, shaped := identifier.IBAN(account); {
		case !shaped:
			i.faults.Add("not_an_iban", "row {row}: {account:q} is not an IBAN", row, account)
		case !identifier.CheckDigitsHold(iban):
			i.faults.Add("iban_check_digits", "row {row}: the IBAN {iban} has a typing error, since its check digits do not hold; correct it", row, iban)
		case !slices.Contains(to.IBANs, iban):
			to.IBANs = append(to.IBANs, iban)
		}
	}
}

const bankHeaders = "BIC,SWIFT,SWIFT-Code,BIC/SWIFT,SWIFT/BIC,BLZ,Bankleitzahl,Bankschlüssel,bank key,bank branch no,sort code,Kontoinhaber,account holder"

var bankName = regexp.MustCompile(`(?i)bank|sparkasse|raiffeisen|banque|banc[ao]|caisse`)

// doubtNames keeps a list that says nothing of suppliers but their accounts from renaming them, if its names may be those of banks.
func (i *importer) doubtNames() {
	h := i.header
	if !sheet.IsOneOf(h.Of("name"), "name") || h.Of("iban") == "" || h.Of("vat_id")+h.Of("account") != "" {
		return
	}
	inDoubt := h.Has(bankHeaders) || slices.ContainsFunc(i.Suppliers, func(s books.SupplierRow) bool { return bankName.MatchString(s.Name) })
	for at := range i.Suppliers {
		i.Suppliers[at].NameInDoubt = inDoubt
	}
}
