package plan

import (
	"encoding/json"

	"github.com/bridle/bridle/internal/expr"
	"github.com/bridle/bridle/internal/schema"
	"github.com/bridle/bridle/internal/value"
)

// OpenEnded is what model and agent steps share. A person can do either.
type OpenEnded struct {
	Use    expr.Text     `json:"use,omitempty" doc:"An entry of models, or person. Default: default."`
	System expr.Text     `json:"system,omitempty" doc:"Standing instructions."`
	With   expr.Template `json:"with,omitempty" doc:"Data, shown apart from the instructions."`
	Output schema.Schema `json:"output" syntax:"required,fields" doc:"The answer."`
	By     string        `json:"by,omitempty" doc:"The role that takes over from the model."`
	Limits Limits        `json:"limits,omitzero" doc:"Where the model must stop, and a person takes over."`
}

// Prompt is one model call.
type Prompt struct {
	Prompt expr.Text `json:"prompt" syntax:"required" doc:"What the model is to do."`
	OpenEnded
}

// Agent is a tool loop.
type Agent struct {
	Goal  expr.Text    `json:"goal" syntax:"required" doc:"What the agent is to achieve."`
	Tools []*AgentTool `json:"tools,omitempty" doc:"The only tools it can call."`
	OpenEnded
}

// AgentTool is a tool that an agent may call.
type AgentTool struct {
	Tool string        `json:"tool" syntax:"required,short" doc:"The tool."`
	Fix  expr.Template `json:"fix,omitempty" doc:"Arguments that the model cannot choose."`
}

// Limits bound a model's work. Zero is no limit.
type Limits struct {
	Turns  int            `json:"turns,omitempty" doc:"Model calls. Default: 20 for an agent, 3 for a model step."`
	Tokens int            `json:"tokens,omitempty" doc:"Tokens sent and received."`
	Cost   json.Number    `json:"cost,omitempty" doc:"Money, by the model's price."`
	Time   value.Duration `json:"time,omitempty" doc:"Time, apart from waiting for people."`
}
