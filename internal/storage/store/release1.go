package store

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Release 1 stored some facts only in the text of a journal entry, and gave users no id.
// Its rows stay as they are, since they are an audit trail, and are completed as they are read.
// This is the one place that reads a sentence: release 1's can no longer change.

// complete fills in what release 1 left out of a row that was just decoded.
func complete(row any) {
	switch row := row.(type) {
	case *User:
		row.ID = cmp.Or(row.ID, wire.PersonIDOf(row.Name))
	case *wire.Entry:
		if row.Code == "" {
			completeEntry(row)
		}
	}
}

func completeEntry(e *wire.Entry) {
	e.Code = message.Code(e.Kind)
	result, _ := e.Result.(string)
	e.Shortened = len(result) >= wire.MaxLogged || len(e.Args) == 2 && e.Args["beginning"] != nil && e.Args["sha256"] != nil

	firstWord, _, _ := strings.Cut(e.Text, ":")
	switch e.Kind {
	case wire.EntryRead, wire.EntryWritten, wire.EntryReused:
		e.Caller = wire.Caller(e.By)
	case wire.EntryDone:
		e.Doer = wire.Doer(e.By)
	case wire.EntryTurn, wire.EntryCompact:
		e.Model, _, _ = strings.Cut(e.By, " ")
	case wire.EntryDecision, wire.EntryAccess:
		if e.By != "" {
			e.Person = wire.PersonIDOf(e.By)
		}
	case wire.EntryTask:
		if !strings.HasPrefix(e.Text, "escalated to ") {
			e.TaskKind = wire.TaskKind(firstWord)
		}
	case wire.EntryCase:
		e.Case, _ = strconv.Atoi(e.Text)
	case wire.EntryShortcut:
		e.Trial = wire.Trial(firstWord)
	case wire.EntryWoke:
		e.Woke = e.Text
	default:
	}
}
