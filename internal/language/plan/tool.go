package plan

import (
	"cmp"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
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
	MCP         string         `json:"mcp,omitempty" doc:"The server's name for the tool. Default: what follows CONNECTION. in this tool's name."`
	Command     *Command       `json:"command,omitempty" doc:"A program to run in the workspace."`
	Go          bool           `json:"go,omitempty" doc:"The worker has it as a function in Go. With an SQL connection, it runs in a transaction there."`
	Files       FileOperation  `json:"files,omitempty" syntax:"-"`
	BuiltIn     bool           `json:"built_in,omitempty" syntax:"-"`
	Mail        bool           `json:"mail,omitempty" syntax:"-"`
	Outcomes    []*Outcome     `json:"outcomes,omitempty" doc:"What a response means. The first rule that holds decides."`
	Timeout     value.Duration `json:"timeout,omitempty" doc:"How long a call may take. Default: 30s."`
	Settle      value.Duration `json:"settle,omitempty" doc:"How long after its timeout a write can still land. Default: 30s."`
	Retry       *Retry         `json:"retry,omitempty" doc:"The keys of retry that a step which calls it leaves out."`
	Key         expr.Text      `json:"key,omitempty" doc:"A business key: one write per key, across all runs."`
	Check       *Check         `json:"check,omitempty" doc:"How to find out whether the write happened."`
	Idempotent  bool           `json:"idempotent,omitempty" doc:"The target makes a repeat harmless."`
	Repeatable  bool           `json:"repeatable,omitempty" doc:"An agent may make the same write anew once it has made another, as in putting a file back."`
	Undo        *Invocation    `json:"undo,omitempty" doc:"The write that takes this one back."`
	Trusted     []string       `json:"trusted,omitempty" doc:"Arguments, or fields of them such as transfers.iban, that untrusted text must not reach."`
	Untrusted   bool           `json:"untrusted,omitempty" doc:"Its result may hold text that an outsider has written."`
	Lookup      bool           `json:"lookup,omitempty" doc:"Its result is trusted whatever its arguments are, since it repeats nothing of them or of a file."`
}

// Title names the tool to a person.
func (t *Tool) Title() string {
	if t.Description == "" {
		return t.Name
	}
	sentence, _, _ := strings.Cut(strings.TrimSpace(t.Description), ". ")
	return t.Name + ": " + strings.TrimSuffix(sentence, ".")
}

// RetryWithoutStep is the rule for a call that no step makes, such as an undo.
func (t *Tool) RetryWithoutStep() *Retry { return cmp.Or(t.Retry, DefaultRetry()) }

// HTTPCall is a request.
type HTTPCall struct {
	Method    string                   `json:"method" syntax:"required" enum:"GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,PROPFIND,PROPPATCH,REPORT,MKCOL,MKCALENDAR,COPY,MOVE" doc:"The method."`
	Path      expr.Text                `json:"path" syntax:"required" doc:"Added to the connection's base_url."`
	Query     map[string]expr.Template `json:"query,omitempty" doc:"Query parameters; null leaves one out, and a list repeats it."`
	Headers   map[string]expr.Text     `json:"headers,omitempty" doc:"More headers; null leaves one out."`
	Body      expr.Template            `json:"body,omitempty" doc:"Sent as JSON."`
	Form      map[string]expr.Template `json:"form,omitempty" doc:"Sent as a form instead."`
	Multipart map[string]expr.Template `json:"multipart,omitempty" doc:"Sent as a form that can hold files."`
	Text      expr.Text                `json:"text,omitempty" doc:"Sent as it is, such as XML or CSV."`
	File      expr.Template            `json:"file,omitempty" doc:"A file whose bytes are sent."`
	Nesting   Nesting                  `json:"nesting,omitempty" enum:"json,brackets" doc:"How an object goes into query, form or multipart: as JSON text, or as a[b]=c. Default: json."`
	Encoding  string                   `json:"encoding,omitempty" doc:"Of text and of the reply, such as windows-1252. Default: what the reply says, or UTF-8."`
	Pages     *Pages                   `json:"pages,omitempty" doc:"Reads every page, and gives one list."`
}

// Nesting is how a value with parts becomes the fields of a form.
type Nesting string

// Brackets is the choice besides json.
const Brackets Nesting = "brackets"

// Pages says how a list goes on. With neither Query nor Link, the Link header does.
type Pages struct {
	Items expr.Expr                `json:"items" syntax:"required,short" doc:"CEL over response that gives one page's list."`
	While expr.Expr                `json:"while,omitempty" doc:"CEL: is there another page? Default with query: this one was not empty."`
	Query map[string]expr.Template `json:"query,omitempty" doc:"The parameters that change for the next page. They see response, items, page and count."`
	Link  expr.Template            `json:"link,omitempty" doc:"The address of the next page, or null after the last."`
	Max   int                      `json:"max,omitempty" doc:"The most pages; more is the error limit. Default: 100."`
}

// Outcome is a rule that says what a response means.
type Outcome struct {
	When    expr.Expr     `json:"when" syntax:"required" doc:"CEL over args and response: ok, status, headers, body."`
	Then    string        `json:"then" syntax:"required" enum:"ok,unknown,unavailable,rate_limited,not_found,rejected,conflict,forbidden" doc:"Success; a write that may have happened; or the error of one that surely did not."`
	Result  expr.Template `json:"result,omitempty" doc:"The result, after ok. Default: the body."`
	Message expr.Text     `json:"message,omitempty" doc:"The error's message. Default: the body."`
}

// The outcomes that are not kinds of error.
const (
	OK      = "ok"
	Unknown = "unknown"
)

// Command is a program. No shell reads it.
type Command struct {
	Argv  []expr.Text          `json:"argv" syntax:"required" doc:"The program and its arguments, each of which stays one."`
	Stdin expr.Text            `json:"stdin,omitempty" doc:"What it reads."`
	Env   map[string]expr.Text `json:"env,omitempty" doc:"Its whole environment."`
}

// FileOperation is one of a workspace's own tools.
type FileOperation string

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

	// OfList is set if the read gives a list. Its not_found is then a wrong address, and says nothing of the write.
	OfList bool `json:"of_list,omitempty" syntax:"-"`
}

// GivesRows reports whether the tool's result is a list by the way that it is called.
func (t *Tool) GivesRows() bool {
	return t.SQL != nil && t.SQL.Rows != OneRow || t.HTTP != nil && t.HTTP.Pages != nil
}
