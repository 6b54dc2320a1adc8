package imports

import (
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/formats/sheet"
)

// In these fields, any mark blocks. Each has a reason of its own, so that one column cannot lift the block of another.
// The books store the reasons, so their words must stay.
var (
	supplierMarks = map[string]string{
		"blocked": "payment block", "central_block": "central payment block", "posting_block": "posting block",
		"deleted": "marked for deletion", "insolvent": "insolvent", "inactive": "inactive",
	}
	lineMarks = map[string]string{"blocked": "blocked", "final_invoice": fullyInvoiced, "closed": closed}
)

const fullyInvoiced, closed = "fully invoiced", "closed"

const (
	// unmarked are what a column of blocks may say besides nothing, zero and no.
	unmarked = "frei,zur Zahlung frei,nicht gesperrt,free,free for payment,not blocked,aktiv,active,offen,open"

	blockingStates = "gesperrt,blockiert,inaktiv,archiviert,gelöscht,storniert,abgebrochen,abgelehnt,geschlossen,angehalten,insolvent," +
		"blocked,inactive,archived,deleted,cancelled,canceled,cancel,rejected,closed,on hold,disputed," +
		"Entwurf,Angebotsanfrage,Angebotsanfrage gesendet,zu genehmigen,Genehmigung ausstehend,draft,RFQ,RFQ sent,to approve,pending approval"
	billedStates = "vollständig abgerechnet,vollständig fakturiert,vollständig berechnet,komplett abgerechnet,abgerechnet,fakturiert,fully billed,fully invoiced,invoiced,billed"
	// otherDocuments are in the same table as Business Central's orders.
	otherDocuments = "Anfrage,Rechnung,Gutschrift,Rahmenbestellung,Reklamation,quote,invoice,credit memo,blanket order,return order"
	// In these states, a receipt has brought nothing.
	undoneStates = "storniert,abgebrochen,gelöscht,Entwurf,neu,wartend,warten auf Verfügbarkeit,verfügbar,bereit," +
		"cancelled,canceled,cancel,reversed,deleted,draft,new,waiting,waiting availability,waiting another move,available,partially available,ready,assigned"
)

func marked(row sheet.Row, reasons map[string]string) books.Blocks {
	blocks := books.Blocks{}
	for name, reason := range reasons {
		if mark, present := row.Fields[name]; present && (sheet.SaysNothing(mark) || sheet.IsOneOf(mark, unmarked)) {
			blocks[reason] = ""
		} else if present {
			blocks[reason] = mark
		}
	}
	return blocks
}

// blockByState leaves the blocks alone if the file has no such column.
func blockByState(blocks books.Blocks, reason string, row sheet.Row, name, states string) {
	if state, present := row.Fields[name]; present && sheet.IsOneOf(state, states) {
		blocks[reason] = state
	} else if present {
		blocks[reason] = ""
	}
}

func (i *importer) supplierBlocks(row sheet.Row) books.Blocks {
	blocks := marked(row, supplierMarks)
	blockByState(blocks, "status", row, "status", blockingStates)
	if i.header.Dialect() == datev && row.Fields["status"] == "0" {
		blocks["status"] = "inactive"
	}
	if until, present := row.Fields["blocked_until"]; present && until >= i.today {
		blocks["payment block until"] = until
	} else if present {
		blocks["payment block until"] = ""
	}
	if active := flag(row, "active"); active != nil && !*active {
		blocks["inactive"] = "yes"
	} else if active != nil && blocks["inactive"] == "" {
		blocks["inactive"] = ""
	}
	return unlessEmpty(blocks)
}

func unlessEmpty(blocks books.Blocks) books.Blocks {
	if len(blocks) == 0 {
		return nil
	}
	return blocks
}

func lineBlocks(row sheet.Row) books.Blocks {
	blocks := marked(row, lineMarks)
	blockByState(blocks, "status", row, "status", blockingStates+","+billedStates)
	blockByState(blocks, "billing status", row, "billing_status", billedStates)
	return unlessEmpty(blocks)
}
