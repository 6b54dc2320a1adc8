package plan

import (
	"strings"

	"github.com/bridle/bridle/internal/expr"
	"github.com/bridle/bridle/internal/schema"
	"github.com/bridle/bridle/internal/value"
)

// Effect says whether a tool changes anything.
type Effect string

// The effects.
const (
	Read  Effect = "read"
	Write Effect = "write"
)

// Tool is one thing that a step can call.
type Tool struct {
	Name        string         `json:"name" syntax:"-"`
	Description string         `json:"description,omitempty" doc:"What it does, for models and approvers."`
	Effect      Effect         `json:"effect" syntax:"required" enum:"read,write" doc:"Whether it changes anything."`
	Connection  string         `json:"connection,omitempty" doc:"An entry of connections."`
	Input       schema.Schema  `json:"input,omitempty" syntax:"fields" doc:"Its arguments."`
	Returns     schema.Schema  `json:"returns,omitempty" doc:"The schema of its result."`
	HTTP        *HTTPCall      `json:"http,omitempty" doc:"The request."`
	SQL         *SQLCall       `json:"sql,omitempty" doc:"The statements."`
	Timeout     value.Duration `json:"timeout,omitempty" doc:"How long a call may take. Default: 30s."`
	Settle      value.Duration `json:"settle,omitempty" doc:"How long after its timeout a write can still land. Default: 30s."`
	Key         expr.Text      `json:"key,omitempty" doc:"A business key: one write per key, across all runs."`
	Check       *Check         `json:"check,omitempty" doc:"How to find out whether the write happened."`
	Idempotent  bool           `json:"idempotent,omitempty" doc:"The target makes a repeat harmless."`
	Undo        *Invocation    `json:"undo,omitempty" doc:"The write that takes this one back."`
}

// Title names the tool to a person.
func (t *Tool) Title() string {
	if t.Description == "" {
		return t.Name
	}
	sentence, _, _ := strings.Cut(strings.TrimSpace(t.Description), ". ")
	return t.Name + ": " + strings.TrimSuffix(sentence, ".")
}

// HTTPCall is a request.
type HTTPCall struct {
	Method  string                   `json:"method" syntax:"required" enum:"GET,POST,PUT,PATCH,DELETE" doc:"The method."`
	Path    expr.Text                `json:"path" syntax:"required" doc:"Added to the connection's base_url."`
	Query   map[string]expr.Template `json:"query,omitempty" doc:"Query parameters; null leaves one out, and a list repeats it."`
	Headers map[string]expr.Text     `json:"headers,omitempty" doc:"More headers."`
	Body    expr.Template            `json:"body,omitempty" doc:"Sent as JSON."`
}

// Rows says what an SQL tool returns.
type Rows string

// The shapes of an SQL result.
const (
	OneRow   Rows = "one"
	ManyRows Rows = "many"
)

// SQLCall is one transaction.
type SQLCall struct {
	Query []string `json:"query" syntax:"required" doc:"A statement, or several as one transaction. :name binds an argument."`
	Rows  Rows     `json:"rows,omitempty" enum:"one,many" doc:"The last statement gives one row (none is not_found) or a list. Default: many."`
}

// Invocation names a tool and its arguments.
type Invocation struct {
	Call string        `json:"call,omitempty" doc:"The tool."`
	With expr.Template `json:"with,omitempty" doc:"Its arguments."`
}

// Check looks for a write in its target.
type Check struct {
	Invocation
	Found  expr.Expr     `json:"found,omitempty" doc:"CEL over args and result: is the write there?"`
	Result expr.Template `json:"result,omitempty" doc:"Stands in for the write's result. Default: the check's result."`
	First  bool          `json:"first,omitempty" doc:"Also look before the first send."`
}
