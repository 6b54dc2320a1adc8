package wire

import (
	"encoding/json"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/schema"
	"github.com/bridle/bridle/internal/value"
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
	CallID string     `json:"call_id,omitempty"`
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

// Passage is one link of a transcript, stored under its hash and never changed.
type Passage struct {
	After    string    `json:"after,omitempty"`
	Offers   []Offer   `json:"offers,omitempty"` // in the first link
	Messages []Message `json:"messages"`
}

// TurnRequest asks a model to continue a transcript.
type TurnRequest struct {
	Model      string `json:"model"`
	Transcript string `json:"transcript"`
}

// Turn is a model's reply.
type Turn struct {
	Transcript string     `json:"transcript,omitempty"`
	Text       string     `json:"text,omitempty"`
	Calls      []ToolCall `json:"calls,omitempty"`
	CutOff     bool       `json:"cut_off,omitempty"`
	Usage      Usage      `json:"usage"`
	Failure    *Failure   `json:"failure,omitempty"`
	NoModel    bool       `json:"no_model,omitempty"`
}

// Usage is what model calls have used up.
type Usage struct {
	Turns  int         `json:"turns"`
	Input  int         `json:"input_tokens"`
	Output int         `json:"output_tokens"`
	Cost   json.Number `json:"cost,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Turns: u.Turns + v.Turns, Input: u.Input + v.Input, Output: u.Output + v.Output,
		Cost: value.Number(Amount(u.Cost).Add(Amount(v.Cost))),
	}
}

// Amount reads a number that was checked before. An empty one is zero.
func Amount(n json.Number) decimal.Decimal {
	d, _ := value.ParseNumber(string(n))
	return d
}
