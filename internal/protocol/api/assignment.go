package api

import (
	"time"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// RemarkKind is what a person has done with a task, short of deciding it.
type RemarkKind string

// The kinds of remark.
const (
	Forwarded RemarkKind = "forwarded"
	Commented RemarkKind = "commented"
	Asked     RemarkKind = "asked"
	// Replied is the comment of someone who was asked.
	Replied RemarkKind = "replied"
)

// MaxRemark is how many characters a remark can have.
const MaxRemark = 2000

// Remark is one entry of the conversation about a task.
type Remark struct {
	ID   string     `json:"id"`
	Task string     `json:"task"`
	Kind RemarkKind `json:"kind"`
	By   string     `json:"by"`
	// To has the person who got the task or the question. Of a reply, it has all who had asked.
	To   []string  `json:"to,omitempty"`
	Text string    `json:"text,omitempty"`
	At   time.Time `json:"at"`
	// Unanswered is set while a question waits for its reply.
	Unanswered bool `json:"unanswered,omitempty"`
}

// RemarkRequest forwards a task, asks about it or comments on it. A comment is to nobody.
type RemarkRequest struct {
	To   string `json:"to,omitempty"`
	Text string `json:"text,omitempty"`
}

// StandIn lets one person decide the tasks of another, from one day to another.
type StandIn struct {
	ID string `json:"id,omitempty"`
	// Absent is by default the person who asks, and From today.
	Absent  string `json:"absent,omitempty"`
	StandIn string `json:"stand_in"`
	From    string `json:"from,omitempty"`
	Until   string `json:"until"` // the last day
}

// Absent is someone whose tasks a stand-in gets, but for those of the workflows that are hidden from them.
type Absent struct {
	wire.Decider
	Hidden []string
}
