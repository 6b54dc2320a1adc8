package imports

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// Rank says when a file is imported among others: each kind after those that it needs.
// A file that a person must explain comes first, so that they are asked at once.
func Rank(s Source) int {
	found, _ := s.recognise()
	if !found.header.IsComplete() {
		return 0
	}
	return 1 + slices.IndexFunc(layouts, func(l sheet.Layout) bool { return l.Name == found.header.Layout() })
}

// A recognition is a file's header, with its columns assigned.
type recognition struct {
	header           sheet.Header
	worthRemembering *books.Layout
}

// excelsEncoding is also that of DATEV's files.
const excelsEncoding = "windows-1252"

// recognise returns a header that exists, even with an error, if the file has a row that a person could explain.
func (s Source) recognise() (recognition, error) {
	if s.Kind != "" && len(layoutsFor(s.Kind)) == 0 {
		return recognition{}, sheet.Fault("unknown_kind", "there is no kind {kind:q}; there are suppliers, bank_accounts, orders and receipts", s.Kind)
	}
	options := s.Options.Options
	if options.Encoding == "" && sheet.NeedsEncoding(s.Content) {
		options.Encoding = s.knownEncoding()
	}
	file, err := sheet.Open(s.Content, options)
	if err != nil {
		return recognition{header: s.headerToShow()}, err
	}
	header, known, err := s.remembered(file)
	if err != nil {
		return recognition{}, err
	}
	layout := books.Layout{Encoding: cmp.Or(options.Encoding, known.Encoding)}
	if s.Kind == "" || s.Kind == known.Kind || known.Kind == "" {
		layout.Kind, layout.Columns = known.Kind, known.Columns
	}
	kind := cmp.Or(s.Kind, layout.Kind)
	layout.Columns = slices.Concat(layout.Columns, s.Columns)

	if !header.Exists() || layout.Kind == "" {
		header, err = find(file, kind)
	} else {
		header = header.As(layoutsFor(kind)[0])
	}
	if err != nil {
		return recognition{}, err
	}
	if !header.Exists() {
		return recognition{}, header.Fault()
	}
	switch asSuppliers := header.As(supplierLayout); {
	case layout.Kind != "":
	case isBankList(header) && len(s.Columns) == 0:
		header = header.As(bankLayout)
	// A list that only lacks a known header for its names is no list of banks.
	case header.Layout() == bankAccounts && kind != bankAccounts && (len(s.Columns) > 0 && kind == suppliers || asSuppliers.Of("vat_id")+asSuppliers.Of("account") != ""):
		header = asSuppliers
	}
	header, err = header.With(layout.Columns)
	found := recognition{header: header}
	if s.Columns != nil {
		layout.Kind = header.Layout()
	}
	if s.Columns != nil || s.Encoding != "" && s.Encoding != known.Encoding && sheet.NeedsEncoding(s.Content) {
		layout.Header = header.Key()
		found.worthRemembering = &layout
	}
	if err == nil && kind == "" {
		err = doubtKind(header)
	}
	if err == nil {
		err = header.Fault()
	}
	return found, err
}

// layoutsFor returns all layouts if no kind is named. A list that is said to be of suppliers may have only their accounts.
func layoutsFor(kind string) []sheet.Layout {
	return slices.DeleteFunc(slices.Clone(layouts), func(l sheet.Layout) bool {
		return kind != "" && l.Name != kind && (kind != suppliers || l.Name != bankAccounts)
	})
}

// find takes the row that looks most like a header if the names of the columns show none.
func find(file sheet.File, kind string) (sheet.Header, error) {
	wanted := layoutsFor(kind)
	header, err := file.Find(wanted)
	if err != nil || header.IsComplete() || header.Fields() > 2 {
		return header, err
	}
	likeliest := file.Likeliest()
	switch {
	case !likeliest.Exists():
		return header, nil
	case kind != "":
		return likeliest.As(wanted[0]), nil
	case likeliest.Key() == header.Key() && header.Fields() > 1:
		return header, nil
	default:
		return likeliest, nil
	}
}

// remembered returns the header of a layout that was explained before, if the file has one.
func (s Source) remembered(file sheet.File) (sheet.Header, books.Layout, error) {
	byHeader := map[string]books.Layout{}
	for _, layout := range s.Remembered {
		if layout.Kind == "" || len(layoutsFor(layout.Kind)) > 0 {
			byHeader[layout.Header] = layout
		}
	}
	if len(byHeader) == 0 {
		return sheet.Header{}, books.Layout{}, nil
	}
	header, err := file.FindKey(slices.Collect(maps.Keys(byHeader)))
	return header, byHeader[header.Key()], err
}

// knownEncoding is the one in which a file has a header that was remembered with it.
func (s Source) knownEncoding() string {
	tried := map[string]bool{"": true}
	for _, layout := range s.Remembered {
		if tried[layout.Encoding] {
			continue
		}
		tried[layout.Encoding] = true
		if file, err := sheet.Open(s.Content, sheet.Options{Encoding: layout.Encoding}); err == nil {
			if _, known, _ := s.remembered(file); known.Encoding == layout.Encoding {
				return known.Encoding
			}
		}
	}
	if start := bytes.TrimPrefix(s.Content, []byte(`"`)); bytes.HasPrefix(start, []byte("EXTF")) || bytes.HasPrefix(start, []byte("DTVF")) {
		return excelsEncoding
	}
	return ""
}

// headerToShow reads text of an unknown encoding in the most usual one. That is only for a person to look at.
func (s Source) headerToShow() sheet.Header {
	if !sheet.NeedsEncoding(s.Content) || s.Encoding == excelsEncoding {
		return sheet.Header{}
	}
	s.Encoding = excelsEncoding
	found, _ := s.recognise()
	return found.header
}

// isBankList reports whether the column Name of what passes for suppliers is the bank's.
// Business Central's list of bank accounts gives each a code beside the supplier's number.
func isBankList(h sheet.Header) bool {
	return h.Layout() == suppliers && h.Of("iban") != "" && h.Of("vat_id")+h.Of("account") == "" &&
		sheet.IsOneOf(h.Of("name"), "name") && h.Has("Code,Bankkontocode,bank account code") && !sheet.IsOneOf(h.Of("id"), "id,Nummer,Nr,number,no") &&
		!h.Has("bank name,Bankname,Bank")
}

// doubtKind keeps a header from being read as one of several things that it could be.
func doubtKind(h sheet.Header) error {
	switch {
	case !h.IsComplete():
		return nil
	case h.As(orderLayout).IsComplete() && h.As(receiptLayout).IsComplete():
		return sheet.Fault("orders_or_receipts", "its columns are those of order lines and of receipts; set the option kind to orders or receipts")
	// Any list with a number and a name would pass for suppliers.
	case h.Layout() == suppliers && h.Dialect() == "" && !hasValues(h, "iban", "iban_1", "vat_id"):
		return sheet.Fault("perhaps_suppliers", "it is not a list of order lines or receipts, and has no IBAN or VAT id; if it lists suppliers, set the option kind to suppliers")
	default:
		return nil
	}
}

func hasValues(h sheet.Header, fields ...string) bool {
	table, err := h.Read(sheet.Options{})
	if err != nil { // The faults of its rows are told later.
		return slices.ContainsFunc(fields, func(field string) bool { return h.Of(field) != "" })
	}
	return slices.ContainsFunc(table.Rows, func(row sheet.Row) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return row.Fields[field] != "" })
	})
}
