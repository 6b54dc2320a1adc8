package api

import "github.com/bridle/bridle/internal/protocol/wire"

// Audited lists the kinds of entry that make up the audit trail.
var Audited = []wire.EntryKind{wire.EntryDecision, wire.EntrySend, wire.EntryWritten, wire.EntryReused, wire.EntryUndo, wire.EntryAccess, wire.EntryRemark, wire.EntryPolicy}

// AuditRecord is an entry of the audit trail.
type AuditRecord struct {
	Seq int64  `json:"seq"`
	Run string `json:"run,omitempty"`
	// StartedBy is who started the run, and so set off a write that a step has made.
	StartedBy string `json:"started_by,omitempty"`
	wire.Entry
}
