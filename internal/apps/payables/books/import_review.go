package books

import (
	"cmp"
	"context"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Remark is a message as a workflow has it, such as a fault of an import. Code and Params say what Text says, for programs.
type Remark struct {
	Text   string         `json:"text"`
	Code   message.Code   `json:"code"`
	Params message.Params `json:"params"`
}

// Remarks is never nil.
func Remarks(messages []message.Message) []Remark {
	return each(messages, func(m message.Message) Remark {
		if m.Params == nil {
			m.Params = message.Params{}
		}
		return Remark{m.Text, m.Code, m.Params}
	})
}

// ImportReview says what an import would do to the books.
type ImportReview struct {
	// Faults has the first rows that do not fit the books.
	Faults          []Remark        `json:"faults"`
	Warnings        []Remark        `json:"warnings"`
	ChangedAccounts []AccountChange `json:"changed_accounts"`
	ChangedBlocks   []BlockChange   `json:"changed_blocks"`
	// NewAccounts has the first accounts of new suppliers.
	NewAccounts []AccountChange `json:"new_accounts"`
}

// AccountChange is a change to where a supplier's money goes.
type AccountChange struct {
	ID       string   `json:"id"`
	Supplier string   `json:"supplier"`
	Before   []string `json:"before"`
	Now      []string `json:"now"`
}

// BlockChange is a block that is set, changed or lifted, for a supplier or for a line of an order.
type BlockChange struct {
	Supplier string     `json:"supplier"`
	Order    field.Text `json:"order"`
	Line     field.Text `json:"line"`
	Before   field.Text `json:"before"`
	Now      field.Text `json:"now"`
}

const maxImportFaults = 10

// ReviewImport compares rows with the books.
func (b Books) ReviewImport(ctx context.Context, of OfImport) (ImportReview, error) {
	before, err := b.before(ctx, of.Rows)
	if err != nil {
		return ImportReview{}, err
	}
	faults := before.faults(of.Rows)
	return ImportReview{
		Faults: Remarks(faults[:min(len(faults), maxImportFaults)]), Warnings: Remarks(before.warnings(of.Rows)),
		ChangedAccounts: before.accountChanges(of.Rows, true), NewAccounts: before.accountChanges(of.Rows, false),
		ChangedBlocks: before.blockChanges(of.Rows),
	}, nil
}

// ImportFault is the text of a fault, as release 1's workflow reads it.
type ImportFault struct {
	Fault string `json:"fault"`
}

// ImportFaults gives the faults of ReviewImport to release 1's workflow.
func (b Books) ImportFaults(ctx context.Context, of OfImport) ([]ImportFault, error) {
	review, err := b.ReviewImport(ctx, of)
	return each(review.Faults, func(r Remark) ImportFault { return ImportFault{r.Text} }), err
}

// ChangingAccounts gives the changed accounts of ReviewImport to release 1's workflow.
func (b Books) ChangingAccounts(ctx context.Context, of OfImport) ([]AccountChange, error) {
	review, err := b.ReviewImport(ctx, OfImport{Import{Suppliers: of.Rows.Suppliers}})
	return review.ChangedAccounts, err
}

func (before beforeImport) faults(rows Import) []message.Message {
	return slices.DeleteFunc(
		slices.Concat(each(rows.Suppliers, before.supplierFault), each(rows.Orders, before.orderFault), each(rows.Receipts, before.receiptFault)),
		func(m message.Message) bool { return m.Code == "" })
}

func (before beforeImport) supplierFault(row SupplierRow) (none message.Message) {
	for _, spelling := range identifier.VATSpellings(row.VATID, "") {
		if holder, taken := before.byVATID[field.Text(spelling)]; taken && holder.ID != row.ID {
			return message.New("vat_id_taken", "row {row}: the VAT id is that of supplier {supplier}", row.Row, holder.ID)
		}
	}
	if _, known := before.suppliers[row.ID]; !known && row.Name == "" {
		return unknownSupplier(row.Row, row.ID)
	}
	return none
}

func unknownSupplier(row int, id string) message.Message {
	return message.New("supplier_not_imported", "row {row}: there is no supplier {supplier}; import the suppliers first", row, id)
}

func (before beforeImport) orderFault(row OrderRow) (none message.Message) {
	if _, known := before.suppliers[row.Supplier]; !known {
		return unknownSupplier(row.Row, row.Supplier)
	}
	for _, order := range before.orders[identifier.RoughOrder(row.Order)] {
		if identifier.DifferInZeros(order.Number, row.Order) {
			return message.New("zeros_lost", "row {row}: order {order} is in the books as {stored}; export its number as text, with its zeros", row.Row, row.Order, order.Number)
		}
	}
	return none
}

func (before beforeImport) receiptFault(row ReceiptRow) (none message.Message) {
	line, known := before.lines[lineKeyOf(row.Order, row.Line)]
	same, all := before.storedReceipt(row)
	_, converts := before.quantityOf(row)
	switch {
	case !known:
		return message.New("unknown_line", "row {row}: order {order} has no line {line}; import the orders first", row.Row, row.Order, row.Line)
	case !converts:
		return message.New("unit_differs", "row {row}: it is in {unit}, but the order is in {ordered}", row.Row, row.Unit, line.Unit)
	// Under the assumed movement, the same goods would be counted a second time.
	case row.Assumed && same == nil && slices.ContainsFunc(all, func(r storedReceipt) bool { return r.movement != PlainReceipt }):
		return message.New("movement_missing", "row {row}: its receipt is in the books with a movement type; export that column too", row.Row)
	default:
		return none
	}
}

func (before beforeImport) warnings(rows Import) (warnings []message.Message) {
	for _, row := range rows.Suppliers {
		stored, known := before.suppliers[row.ID]
		switch {
		case !known || row.Name == "" || identifier.Bare(row.Name) == identifier.Bare(stored.Name):
		case row.NameInDoubt:
			warnings = append(warnings, message.New("name_kept",
				"row {row}: {supplier} keeps its name, since {name:q} may be that of its bank; to rename it, name the column supplier name", row.Row, stored.Name, row.Name))
		default:
			warnings = append(warnings, message.New("supplier_renamed", "row {row}: {supplier} is now called {name}", row.Row, stored.Name, row.Name))
		}
	}
	for _, row := range rows.Orders {
		if stored := before.lines[lineKeyOf(row.Order, row.Line)]; row.changesUnitOf(stored.OrderLine) {
			warnings = append(warnings, message.New("unit_changed",
				"row {row}: line {line} of order {order} was in {before} and is now in {unit}; what was received or billed is not converted, so import its receipts again",
				row.Row, row.Line, row.Order, stored.Unit, row.Unit))
		}
	}
	return warnings
}

func (before beforeImport) accountChanges(rows Import, ofKnown bool) []AccountChange {
	changes := []AccountChange{}
	for _, row := range rows.Suppliers {
		if stored, known := before.suppliers[row.ID]; known == ofKnown && !slices.Equal(stored.IBANs, row.accounts(stored)) {
			changes = append(changes, AccountChange{row.ID, cmp.Or(stored.Name, row.Name), append([]string{}, stored.IBANs...), row.accounts(stored)})
		}
	}
	return changes
}

// blockChanges leaves out new lines, of which a first import can bring thousands that are fully invoiced.
func (before beforeImport) blockChanges(rows Import) []BlockChange {
	changes := []BlockChange{}
	for _, row := range rows.Suppliers {
		stored := before.suppliers[row.ID]
		if now := row.Blocks.Onto(stored.Blocked); now != stored.Blocked {
			changes = append(changes, BlockChange{Supplier: row.name(stored), Before: stored.Blocked, Now: now})
		}
	}
	for _, row := range rows.Orders {
		stored, known := before.lines[lineKeyOf(row.Order, row.Line)]
		deletion := func(deleted bool) Blocks { return Blocks{"deleted": map[bool]string{true: "yes"}[deleted]} }
		was, now := deletion(stored.deleted).Onto(stored.Blocked), deletion(row.isDeleted(stored)).Onto(row.Blocks.Onto(stored.Blocked))
		if known && now != was {
			changes = append(changes, BlockChange{before.suppliers[row.Supplier].Name, field.Text(row.Order), field.Text(row.Line), was, now})
		}
	}
	return changes
}
