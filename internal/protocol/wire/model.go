package wire

import (
	"encoding/json"
	"time"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Role is who wrote a message.
type Role string

// The roles.
const (
	SystemRole    Role = "system"
	UserRole      Role = "user"
	AssistantRole Role = "assistant"
	ToolRole      Role = "tool"
)

// Message is one message of a transcript.
type Message struct {
	Role   Role       `json:"role"`
	Text   string     `json:"text,omitempty"`
	Calls  []ToolCall `json:"calls,omitempty"`
	Images []Image    `json:"images,omitempty"`
	CallID string     `json:"call_id,omitempty"`
	// Native is an assistant's message as its provider wrote it, with the fields
	// that only this provider knows. It goes back to Author and to no other.
	Native []value.Object `json:"native,omitempty"`
	Author string         `json:"author,omitempty"`
}

// Image is a stored file that a model is shown.
type Image struct {
	Blob string `json:"blob"`
	// URL holds the image itself, once it is loaded for a request.
	URL string `json:"-"`
}

// ToolCall is what a model asks for. Arguments is its text, which may be broken.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Offer is a tool as a model sees it.
type Offer struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitempty"`
	Input       schema.Schema `json:"input"`
}

// TranscriptPart is one link of a transcript, stored under its hash and never changed.
// The first holds the task, and is all that compaction keeps as it is. The offers of a later part come on top of the first's.
type TranscriptPart struct {
	After    string        `json:"after,omitempty"`
	Offers   []Offer       `json:"offers,omitempty"`
	Answer   schema.Schema `json:"answer,omitempty"`
	Messages []Message     `json:"messages"`
}

// TargetModel is the model that a transcript is meant for.
type TargetModel struct {
	Model string `json:"model"`
	// Window is set once the model has turned out to take fewer tokens than the project says.
	Window int `json:"window,omitempty"`
}

// Addition is what a transcript is to grow by.
type Addition struct {
	TargetModel
	TranscriptPart
	Data  any      `json:"data,omitempty"`  // shown after the messages, apart from them
	Notes []string `json:"notes,omitempty"` // the keys of notes to show
	// Preview lets a long result or long data be set aside, with its beginning shown.
	Preview bool `json:"preview,omitempty"`
}

// Remembered is the transcript after an addition.
type Remembered struct {
	Transcript string            `json:"transcript"`
	Aside      map[string]string `json:"aside,omitempty"` // blobs, by the handle that the model was told
}

// Lookup asks for a page of a text that was set aside or, with a pattern, for its matches.
type Lookup struct {
	TargetModel
	Blob    string `json:"blob"`
	Offset  int    `json:"offset,omitempty"`
	Pattern string `json:"pattern,omitempty"`
}

// TurnRequest asks a model to continue a transcript.
type TurnRequest struct {
	TargetModel
	Transcript string        `json:"transcript"`
	Deadline   time.Duration `json:"deadline,omitempty"` // what is left of the step's time
	// MayCompact asks to be told, with Turn.Full, when the window is filling up.
	MayCompact bool `json:"may_compact,omitempty"`
	// MustCall is set while the step has reads that must precede an answer.
	MustCall bool `json:"must_call,omitempty"`
	// Compact asks for a summary of the older turns instead, followed by the notes under these keys.
	Compact bool     `json:"compact,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Turn is a model's reply.
type Turn struct {
	Transcript string     `json:"transcript,omitempty"`
	Text       string     `json:"text,omitempty"`
	Calls      []ToolCall `json:"calls,omitempty"`
	Usage      Usage      `json:"usage"`
	ModelName  string     `json:"model_name,omitempty"` // the provider's

	// At most one of these is set.
	Failure    *Failure `json:"failure,omitempty"`
	Correction string   `json:"fumble,omitempty"`   // what the model must be told before it tries again
	GivesUp    string   `json:"gives_up,omitempty"` // why a person must take over
	Full       bool     `json:"full,omitempty"`     // the transcript must be compacted first

	GivesUpCode   message.Code   `json:"gives_up_code,omitempty"`
	GivesUpParams message.Params `json:"gives_up_params,omitempty"`

	Window   int    `json:"window,omitempty"`   // the new TargetModel.Window
	Fallback string `json:"fallback,omitempty"` // the model to turn to after Failure
}

// GiveUp hands the step to a person, for this reason.
func (t *Turn) GiveUp(why message.Message) {
	t.GivesUp, t.GivesUpCode, t.GivesUpParams = why.Text, why.Code, why.Params
}

// WhyGivenUp returns what GiveUp was told.
func (t Turn) WhyGivenUp() message.Message {
	return message.Message{Code: t.GivesUpCode, Params: t.GivesUpParams, Text: t.GivesUp}
}

// GivenUp returns a turn that only hands the step to a person.
func GivenUp(why message.Message) (t Turn) {
	t.GiveUp(why)
	return t
}

// NoModel is why a model gives up that has neither an address nor a key.
var NoModel = message.New("no_model", "No model is configured.")

// Note is something that an agent wrote down, or the word that a shortcut has stood down.
type Note struct {
	ID   string    `json:"id"`
	Key  string    `json:"key"`
	Text string    `json:"text"`
	Run  string    `json:"run"`
	At   time.Time `json:"at"`
}

// StepNotes is the key of the notes that an agent keeps for one step of one run.
func StepNotes(run, step string) string { return "run/" + run + "/" + step }

// Usage is what model calls have used up.
type Usage struct {
	Turns  int         `json:"turns"`
	Input  int         `json:"input_tokens"`
	Cached int         `json:"cached_tokens,omitempty"` // of the input
	Output int         `json:"output_tokens"`
	Cost   json.Number `json:"cost,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Turns: u.Turns + v.Turns, Input: u.Input + v.Input, Cached: u.Cached + v.Cached, Output: u.Output + v.Output,
		Cost: value.Number(Amount(u.Cost).Add(Amount(v.Cost))),
	}
}

// Amount reads a number that was checked before. An empty one is zero.
func Amount(n json.Number) decimal.Decimal {
	d, _ := value.ParseNumber(string(n))
	return d
}
