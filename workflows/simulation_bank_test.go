package workflows_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// latestLanding is just short of the timeout and the settle time of the bank's writes.
const latestLanding = 990 * time.Millisecond

type transfer struct {
	ID        string `json:"id"`
	Reference string `json:"reference"`

	purpose, run string
	inGap, void  bool
}

// A bank is the target. It books whatever it is sent, however often, unless it is told to honour idempotency keys.
type bank struct {
	h  *history
	mu sync.Mutex

	transfers  []*transfer
	remembered map[string]any // replies, by idempotency key
	underWay   []lateWrite
	requests   map[string]int // by subject

	faultRate int // in percent
	downUntil time.Time
	quote     int
}

type lateWrite struct {
	due  time.Time
	land func() any
}

type bankRequest struct{ ID, Reference, Purpose, Place, idempotencyKey string }

func (b *bank) tools() (tools []activities.GoTool) {
	for name, serve := range map[string]func(bankRequest) (any, error){
		"bank.quote": b.giveQuote, "bank.screen": b.screen, "bank.find": b.find, "bank.pay": b.pay, "bank.void": b.void,
	} {
		tools = append(tools, activities.GoTool{GoTool: definitions.GoTool{Name: name}, Do: func(_ context.Context, call activities.Call) (any, error) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.land()
			request := bankRequest{idempotencyKey: call.IdempotencyKey()}
			if err := call.Decode(&request); err != nil {
				return nil, err
			}
			if b.h.now().Before(b.downUntil) {
				b.h.happened("outage", name, request.Reference)
				return nil, activities.Refuse("unavailable", "down")
			}
			return serve(request)
		}})
	}
	return tools
}

func (b *bank) diceFor(subject string) dice {
	b.requests[subject]++
	return diceFor(b.h.seed, subject, b.requests[subject])
}

func (b *bank) giveQuote(bankRequest) (any, error) { return fmt.Sprint(b.quote), nil }

func (b *bank) screen(request bankRequest) (any, error) {
	if b.faultRate > 0 && b.diceFor("screen "+request.Place).chance(55) {
		b.h.happened("refused", "screening of", request.Place)
		return nil, activities.Refuse("rejected", "not cleared")
	}
	return "cleared", nil
}

func (b *bank) find(request bankRequest) (any, error) { return b.standing(request.Reference), nil }

func (b *bank) standing(reference string) []transfer {
	found := []transfer{}
	for _, one := range b.transfers {
		if !one.void && one.Reference == reference {
			found = append(found, *one)
		}
	}
	return found
}

func (b *bank) byID(id string) *transfer {
	return b.transfers[slices.IndexFunc(b.transfers, func(one *transfer) bool { return one.ID == id })]
}

func (b *bank) pay(request bankRequest) (any, error) {
	made := &transfer{Reference: request.Reference, purpose: request.Purpose, run: b.h.working, inGap: b.h.backup != nil}
	return b.write("pay "+request.Reference, request.idempotencyKey, func() any {
		made.ID = fmt.Sprint("p", len(b.transfers)+1)
		b.h.happened("paid", made.Reference, "as", made.ID, "for", made.run)
		if made.inGap {
			b.h.seen.count("paid in a gap")
		}
		b.h.auditTransfer(made)
		b.transfers = append(b.transfers, made)
		return *made
	})
}

func (b *bank) void(request bankRequest) (any, error) {
	if request.ID == standIn {
		return nil, activities.Refuse("not_found", "no such payment")
	}
	made := b.byID(request.ID)
	return b.write("void "+made.Reference, request.idempotencyKey, func() any {
		b.h.happened("voided", made.ID)
		made.void = true
		// To make it again is another write, about which people may be asked.
		maps.DeleteFunc(b.h.site.asked, func(q question, _ string) bool {
			return strings.Contains(q.subject, `"reference":`+value.JSON(made.Reference))
		})
		return nil
	})
}

func (b *bank) write(subject, idempotencyKey string, book func() any) (any, error) {
	land := func() any {
		reply, known := b.remembered[idempotencyKey]
		if !known || !b.h.draft.idempotent {
			reply = book()
			b.remembered[idempotencyKey] = reply
		}
		return reply
	}
	d := b.diceFor(subject)
	if !d.chance(b.faultRate) {
		return land(), nil
	}
	fault := oneOf[happening](d, "refused", "refused", "request lost", "reply lost", "landed late")
	b.h.happened(fault, subject)
	switch fault {
	case "refused":
		return nil, activities.Refuse("rejected", "refused")
	case "reply lost":
		land()
	case "landed late":
		b.underWay = append(b.underWay, lateWrite{b.h.now().Add(time.Duration(d.Int64N(int64(latestLanding)))), land})
	}
	return nil, wire.Fail(wire.Timeout, "no_reply", "no reply").Maybe()
}

// land books the late writes that are due.
func (b *bank) land() {
	b.underWay = slices.DeleteFunc(b.underWay, func(late lateWrite) bool {
		due := !late.due.After(b.h.now())
		if due {
			late.land()
		}
		return due
	})
}

// turnBack keeps what is to come as far away as it is, when the clock is turned back.
func (b *bank) turnBack(d time.Duration) {
	b.downUntil = b.downUntil.Add(-d)
	for i := range b.underWay {
		b.underWay[i].due = b.underWay[i].due.Add(-d)
	}
}
