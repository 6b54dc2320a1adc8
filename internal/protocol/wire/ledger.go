package wire

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/value"
)

// RowID names a write in the ledger.
type RowID struct {
	Tool string `json:"tool"`
	Key  string `json:"key"`
}

const argsDigits = 16

// DefaultKey is that of a write whose tool has no business key.
func DefaultKey(run, step string, args value.Object) string {
	return run + "/" + step + "/" + value.Hash(args)[:argsDigits]
}

// UndoKey is that of the write which takes back row's.
func UndoKey(row Row) string { return fmt.Sprintf("undo/%s/%s/%d", row.Tool, row.Key, row.Generation) }

var (
	undoKey       = regexp.MustCompile(`(?s)^undo/[^/]+/.+/\d+$`)
	endsInItsHash = regexp.MustCompile(`/[0-9a-f]{16}$`)
)

// IsUndo reports whether the key is an UndoKey.
func (id RowID) IsUndo() bool { return undoKey.MatchString(id.Key) }

// IsOfRun reports whether the key is one that Bridle has derived for the run, and no business key.
func (id RowID) IsOfRun(run string) bool {
	return strings.HasPrefix(id.Key, run+"/") && endsInItsHash.MatchString(id.Key)
}

// Resembles reports whether two writes of a tool have default keys with the same step or the same arguments.
func (id RowID) Resembles(other RowID) bool {
	step, args := id.Key[:len(id.Key)-argsDigits], id.Key[len(id.Key)-argsDigits:]
	return id.Tool == other.Tool && (strings.HasPrefix(other.Key, step) || strings.HasSuffix(other.Key, args))
}

// RowState is what is known of a write.
type RowState string

// The states of a row.
const (
	Free    RowState = "free"
	Claimed RowState = "claimed"
	Applied RowState = "applied"
	Undoing RowState = "undoing"
)

// Row is the ledger's record of a write. One never stored is free at version 0.
type Row struct {
	RowID
	Sender
	State      RowState     `json:"state"`
	Version    int          `json:"version"`
	Generation int          `json:"generation,omitempty"` // grows with each undo
	Owner      string       `json:"owner,omitempty"`
	Args       value.Object `json:"args,omitempty"`
	Result     any          `json:"result,omitempty"`
	SettledAt  time.Time    `json:"settled_at,omitzero"` // after this, a claimed write cannot land
	Shared     bool         `json:"shared,omitempty"`
	ReadAt     time.Time    `json:"read_at"` // by the database's clock
	// Siblings, of a free row, changes with each change to the same write under the tool's other keys.
	Siblings int `json:"siblings,omitempty"`
	Restore
	// GoneFrom, in a swap, is the run that relies on a write which the target turns out not to hold.
	GoneFrom string `json:"gone_from,omitempty"`
	// RestoredAt is what release 1 had for LastRestore, and only its histories hold it.
	RestoredAt time.Time `json:"restored_at,omitzero"`
}

// Sender is the step that sent a write for the row's owner. It is empty if the write was found, or sent by release 1.
type Sender struct {
	Step  string `json:"step,omitempty"`
	Round int    `json:"round,omitempty"`
}

// Claim lets one send take a row, if the row is still at Version.
type Claim struct {
	RowID
	Sender
	// LastRestore is that of the row as it was read.
	LastRestore time.Time     `json:"last_restore,omitzero"`
	Version     int           `json:"version"`
	Owner       string        `json:"owner"`
	Args        value.Object  `json:"args"`
	Timeout     time.Duration `json:"timeout"`
	Settle      time.Duration `json:"settle"`
}

// Sending is the input of the one activity that writes.
type Sending struct {
	Request Request `json:"request"`
	Claim   Claim   `json:"claim"`
	// Proposal is put to the policy once more, in the claim's transaction.
	Proposal Proposal `json:"proposal"`
}

// SendResult says how a send went. Whether the write happened is in the row.
type SendResult struct {
	Failure    *Failure `json:"failure,omitempty"`
	Superseded bool     `json:"outrun,omitempty"` // the row or the policy's answer had changed, and nothing was sent
	Throttled  bool     `json:"throttled,omitempty"`
}

// Effect is a write that a run relies on.
type Effect struct {
	RowID
	Generation int          `json:"generation,omitempty"`
	Args       value.Object `json:"args"`
	Step       string       `json:"step"`
	Caller     Caller       `json:"caller"`
	// Borrowed is set if another step of the run had made the write.
	Borrowed bool `json:"borrowed,omitempty"`
	// HeldBy is the path of a sub-workflow that would undo the write, while a new leg has yet to come back to it.
	HeldBy string `json:"held_by,omitempty"`
}

// Split implements codec.Sharer. It also leaves out the copies of the request's arguments.
//
//workflowcheck:ignore
func (s Sending) Split() (rest, part any) {
	part, s.Request.Tool = s.Request.Tool, nil
	for _, args := range []*value.Object{&s.Claim.Args, &s.Proposal.Args} {
		if reflect.DeepEqual(*args, s.Request.Args) {
			*args = nil
		}
	}
	return s, part
}

// Join undoes Split.
func (s *Sending) Join(load func(field any) error) error {
	for _, args := range []*value.Object{&s.Claim.Args, &s.Proposal.Args} {
		if *args == nil {
			*args = s.Request.Args
		}
	}
	return load(&s.Request.Tool)
}

// ErasedArgs stand for those that the retention has erased. They equal no others, so a later write with the same key is a conflict.
const ErasedArgs = `{"erased by the retention":true}`

// IsErased reports whether only the key is left of the write.
func (r Row) IsErased() bool { return value.JSON(r.Args) == ErasedArgs }
