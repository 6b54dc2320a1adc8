package books

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
)

// Likeness is what another invoice of a supplier may share with the one that a run checks.
type Likeness struct {
	Supplier string      `json:"supplier"`
	Key      string      `json:"key"`
	Total    json.Number `json:"total"`
	Cites    []string    `json:"cites,omitempty" doc:"The numbers of the invoices that it refers to."`
	Run      string      `json:"run"`
}

const maxSimilar = 100

// isSuppliers holds for an entry that counts, and stands for a document of the supplier's.
const isSuppliers = "status <> 'released' and coalesce(kind, '') <> 'reversal'"

var (
	similarCandidates = entries.where(isSuppliers + ` and run <> $4 and id in (
		select id from invoices where supplier = $1 and rough_number = $2 union
		select id from invoices where supplier = $1 and plain_total = $3 union
		select id from invoices where supplier = $1 and kind = 'advance' and id not in (select target from superseded where status = 'posted') union
		select id from invoices where supplier = $1 and rough_order is null)`)
	numbered   = entries.where(isSuppliers + " and run <> $3 and supplier = $1 and rough_number = $2")
	deductedBy = entries.where("id in (select target from invoice_links where invoice = $1 and kind = 'deducts')")
)

// How near an entry is to the invoice that is checked.
const (
	unlike = iota
	sameTotal
	likeNumber
	related // it has the same number, is cited, or is an advance
)

// SimilarInvoices lists the invoices that bear on one: those with a similar number or the same total, those that it cites
// with what they have deducted, and the open advances. The closest come first, and of those the newest.
func (b Books) SimilarInvoices(ctx context.Context, like Likeness) ([]Earlier, error) {
	wanted := searchKeysOf(like.Key, "", field.Number(like.Total))
	named := append(each(like.Cites[:min(len(like.Cites), maxSimilar)], identifier.Key), like.Key)
	candidates, err := similarCandidates.all(ctx, b, like.Supplier, wanted.roughNumber, wanted.plainTotal, like.Run)
	if err != nil {
		return nil, err
	}
	relatives, err := b.relatives(ctx, like, named)
	if err != nil {
		return nil, err
	}
	isRelative := indexBy(relatives, func(e storedEntry) int { return e.id })
	closeness := func(e storedEntry) int {
		switch keys := e.searchKeys(); {
		case isRelative[e.id].id != 0 || slices.Contains(named, identifier.Key(e.Number)) || e.kindNow() == Advance:
			return related
		case keys.roughNumber == wanted.roughNumber:
			return likeNumber
		case keys.plainTotal == wanted.plainTotal:
			return sameTotal
		default:
			return unlike
		}
	}
	similar := slices.DeleteFunc(append(candidates, relatives...), func(e storedEntry) bool { return closeness(e) == unlike })
	slices.SortFunc(similar, func(a, b storedEntry) int { return cmp.Or(closeness(b)-closeness(a), b.id-a.id) })
	similar = slices.CompactFunc(similar, func(a, b storedEntry) bool { return a.id == b.id })
	kept := max(maxSimilar, slices.IndexFunc(append(similar, storedEntry{}), func(e storedEntry) bool { return closeness(e) != related }))
	return each(similar[:min(len(similar), kept)], func(e storedEntry) Earlier {
		e.Kind, e.Order = e.kindNow(), cmp.Or(e.order, e.namedOrder)
		if closeness(e) != related {
			e.Bookings, e.Stated = nil, nil
		}
		return e.Earlier
	}), nil
}

// relatives returns the entries with one of the numbers, and the advances that these have deducted.
func (b Books) relatives(ctx context.Context, like Likeness, keys []string) (all []storedEntry, _ error) {
	for _, key := range keys {
		found, err := numbered.all(ctx, b, like.Supplier, identifier.RoughKey(key), like.Run)
		if err != nil {
			return nil, err
		}
		for _, entry := range slices.DeleteFunc(found, func(e storedEntry) bool { return identifier.Key(e.Number) != key }) {
			advances, err := deductedBy.all(ctx, b, entry.id)
			if err != nil {
				return nil, err
			}
			all = append(append(all, entry), advances...)
		}
	}
	return all, nil
}
