// Package plan is the shape of the language. Its structs are what the YAML
// holds, what editors complete, and, with defaults filled in, what a run stores.
//
// Besides json, fields carry these tags:
//
//	doc     the description that editors show
//	enum    the allowed values
//	syntax  required; short (a lone scalar means this field);
//	        fields (a map of field names to schemas); - (set by the compiler)
package plan

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// Project is bridle.yaml, with the tools and workflows of the other files.
type Project struct {
	Version      int                      `json:"version" syntax:"required" doc:"The version of the language: 1."`
	Vars         value.Object             `json:"vars,omitempty" doc:"Constants that expressions see as vars."`
	Timezone     string                   `json:"timezone,omitempty" doc:"The time zone of dates, such as Europe/Berlin. Default: UTC."`
	Holidays     []string                 `json:"holidays,omitempty" doc:"Dates that are not working days, besides weekends."`
	Models       map[string]*Model        `json:"models,omitempty" doc:"Language models. Steps use the one named default."`
	Connections  map[string]*Connection   `json:"connections,omitempty" doc:"The systems that tools reach."`
	Schemas      map[string]schema.Schema `json:"schemas,omitempty" doc:"JSON Schemas that $ref can name."`
	Tools        map[string]*Tool         `json:"tools,omitempty" doc:"What steps can call."`
	Policy       []*Rule                  `json:"policy,omitempty" doc:"Which calls are denied or need approval."`
	Retry        *Retry                   `json:"retry,omitempty" doc:"The keys of retry that a step, its tool and its workflow leave out."`
	Triggers     []*Trigger               `json:"triggers,omitempty" doc:"What starts runs by itself."`
	Notify       []*Channel               `json:"notify,omitempty" doc:"How people hear of a new or overdue task, and of a failed run."`
	Views        map[string]*View         `json:"views,omitempty" doc:"Pages that show the rows of a read."`
	SSO          *SSO                     `json:"sso,omitempty" doc:"Single sign-on by OpenID Connect."`
	OnFailure    OnFailure                `json:"on_failure,omitempty" enum:"fail,pause" doc:"The on_failure of workflows that have none. Default: fail."`
	Retention    value.Duration           `json:"retention,omitempty" doc:"How long transcripts and large payloads are kept. Default: for good."`
	Erase        []string                 `json:"erase,omitempty" doc:"Workflows whose runs lose their data and files once they ended longer ago than retention."`
	Workflows    map[string]*Workflow     `json:"workflows,omitempty" syntax:"-"`
	Translations map[string]Translation   `json:"translations,omitempty" syntax:"-"` // by language
	Cases        []*TestCase              `json:"cases,omitempty" syntax:"-"`
}

// ToolFile is a file under tools/.
type ToolFile struct {
	Imported string                   `json:"imported,omitempty" doc:"The API that its tools were imported from. Those that no workflow uses get no warnings."`
	Schemas  map[string]schema.Schema `json:"schemas,omitempty" doc:"JSON Schemas that $ref can name."`
	Tools    map[string]*Tool         `json:"tools" syntax:"required" doc:"What steps can call."`
}

// Clone returns a copy that shares nothing with p. The compiler has made sure that p can be copied by way of JSON.
func (p *Project) Clone() *Project {
	var clone Project
	if err := value.Convert(p, &clone); err != nil {
		panic(fmt.Sprintf("a project is not JSON: %v", err))
	}
	return &clone
}

// Calendar returns the project's time zone and holidays.
func (p *Project) Calendar() expr.Calendar {
	return expr.Calendar{Timezone: p.Timezone, Holidays: p.Holidays}
}

// Names of models with a meaning of their own.
const (
	DefaultModel = "default"
	Person       = "person"
)

// Model is a server that speaks OpenAI's protocol.
type Model struct {
	BaseURL       expr.Text            `json:"base_url,omitempty" doc:"Where the API is. Default: OpenAI."`
	APIKey        expr.Text            `json:"api_key,omitempty" doc:"The key, as ${env.NAME}."`
	Model         expr.Text            `json:"model" syntax:"required" doc:"The provider's name for the model."`
	API           string               `json:"api,omitempty" enum:"chat,responses,auto" doc:"The API to use. With auto, that is responses at OpenAI and chat elsewhere. Default: chat."`
	ContextWindow Tokens               `json:"context_window,omitempty" doc:"How many tokens the model takes. Default: 128000."`
	Timeout       value.Duration       `json:"timeout,omitempty" doc:"How long one turn may take. Default: 5m."`
	Price         *Price               `json:"price,omitempty" doc:"What a million tokens cost."`
	Fallback      string               `json:"fallback,omitempty" doc:"The model that takes over when this one keeps failing."`
	Structured    bool                 `json:"structured,omitempty" doc:"The server can hold an answer to a JSON Schema."`
	Tools         string               `json:"tools,omitempty" enum:"native,schema" doc:"With schema, the server holds the model to a choice of tool, in place of tool calls of its own. Default: native."`
	Headers       map[string]expr.Text `json:"headers,omitempty" doc:"Sent with every request."`
	Params        value.Object         `json:"params,omitempty" doc:"More fields for every request, such as temperature."`
}

// ToolsBySchema is the Tools of a model that has no tool calls of its own.
const ToolsBySchema = "schema"

// A model's window is counted in tokens.
const (
	DefaultContextWindow  = 128_000
	SmallestContextWindow = 1000
)

// Tokens is a number, or a text with variables that gives one.
type Tokens expr.Text

// MarshalJSON writes a number as one.
func (t Tokens) MarshalJSON() ([]byte, error) {
	if number, err := strconv.Atoi(string(t)); err == nil {
		return json.Marshal(number)
	}
	return json.Marshal(string(t))
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Tokens) UnmarshalJSON(data []byte) error {
	var v any
	err := value.Unmarshal(data, &v)
	*t = Tokens(value.Text(v))
	return err
}

// Price is per million tokens.
type Price struct {
	Input      json.Number `json:"input" syntax:"required" doc:"For tokens sent."`
	Output     json.Number `json:"output" syntax:"required" doc:"For tokens received."`
	Cached     json.Number `json:"cached,omitempty" doc:"For tokens sent that the provider had cached. Default: input."`
	CacheWrite json.Number `json:"cache_write,omitempty" doc:"For tokens sent that the provider says it has put into its cache. Default: 1.25 times input."`
}

// Ruling is what policy says of a call.
type Ruling string

// The rulings.
const (
	Allow   Ruling = "allow"
	Approve Ruling = "approve"
	Deny    Ruling = "deny"
)

// Rule is one entry of the policy.
type Rule struct {
	Tools     []string       `json:"tools" syntax:"required" doc:"Tool names; * matches any characters."`
	When      expr.Expr      `json:"when,omitempty" doc:"CEL over args, caller, run, vars, and writes: the run's other writes."`
	Then      Ruling         `json:"then" syntax:"required" enum:"allow,approve,deny" doc:"A deny wins; every matching approve must be met."`
	Reason    string         `json:"reason,omitempty" doc:"Shown to the approver, or with the denial."`
	Expires   value.Duration `json:"expires,omitempty" doc:"How long the approval may stay open."`
	Approvals int            `json:"approvals,omitempty" doc:"How many distinct people must approve. Default: 1."`
	Assignment

	// Place is the file and the line of the rule.
	Place string `json:"place,omitempty" syntax:"-"`
	// CountsWrites is set if it reads writes, and ReadsClock if it reads run.now or run.today.
	CountsWrites bool `json:"counts_writes,omitempty" syntax:"-"`
	ReadsClock   bool `json:"reads_clock,omitempty" syntax:"-"`
}
