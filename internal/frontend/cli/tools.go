package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// A toolReport says who can use a tool, and on what terms.
type toolReport struct {
	Name        string      `json:"name"`
	Effect      plan.Effect `json:"effect"`
	Description string      `json:"description,omitempty"`
	Recovery    string      `json:"recovery,omitempty"` // after a send with no clear answer
	ForSteps    string      `json:"for_steps"`
	ForAgents   string      `json:"for_agents"`
	Agents      []agentUse  `json:"agents"`
}

type agentUse struct {
	Workflow string   `json:"workflow"`
	Step     string   `json:"step"`
	Fixed    []string `json:"fixed,omitempty"`
}

func (a *app) toolsCommand() *cobra.Command {
	var onlyCheck bool
	cmd := &cobra.Command{
		Use: "tools", Short: "Refresh the MCP servers' tools; show what agents can do and what needs approval", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := a.site()
			if err == nil {
				err = a.refreshLock(cmd.Context(), s, onlyCheck)
			}
			if err != nil || a.exit != exitOK {
				return err
			}
			project, err := a.compile(s)
			if err == nil {
				a.showTools(reportTools(project))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&onlyCheck, "check", false, "write nothing, and exit with 1 if a server differs from "+plan.LockFile)
	cmd.AddCommand(a.toolsImportCommand())
	return cmd
}

func (a *app) showTools(reports []toolReport) {
	emitAll(a, reports, "There are no tools.", []string{"TOOL", "EFFECT", "IF UNSURE", "IN A FIXED STEP"}, func(r toolReport) []string {
		return []string{r.Name, string(r.Effect), r.Recovery, r.ForSteps}
	})
	byStep := map[string][][]string{}
	for _, r := range reports {
		for _, use := range r.Agents {
			title := fmt.Sprintf("\nThe agent in step %s of %s can call:\n", use.Step, use.Workflow)
			byStep[title] = append(byStep[title], []string{r.Name, string(r.Effect), strings.Join(use.Fixed, ", "), r.ForAgents})
		}
	}
	for _, title := range value.Keys(byStep) {
		if !a.json {
			a.print(title + table([]string{"TOOL", "EFFECT", "FIXED", "TERMS"}, byStep[title]))
		}
	}
}

func reportTools(project *plan.Project) (reports []toolReport) {
	uses := map[string][]agentUse{}
	for _, name := range value.Keys(project.Workflows) {
		for step := range plan.AllSteps(project.Workflows[name].Steps) {
			for _, given := range cmp.Or(step.Agent, &plan.Agent{}).Tools {
				uses[given.Tool] = append(uses[given.Tool], agentUse{name, step.ID, step.Agent.Fixes(given.Tool)})
			}
		}
	}
	for _, name := range value.Keys(project.Tools) {
		tool := project.Tools[name]
		reports = append(reports, toolReport{
			Name: name, Effect: tool.Effect, Description: tool.Description, Recovery: recovery(tool), Agents: append([]agentUse{}, uses[name]...),
			ForSteps: terms(project.Policy, name, false), ForAgents: terms(project.Policy, name, tool.Effect == plan.Write),
		})
	}
	return reports
}

func recovery(tool *plan.Tool) string {
	switch {
	case tool.Effect == plan.Read:
		return ""
	case tool.Check != nil:
		return "check"
	case tool.Idempotent:
		return "resend"
	default:
		return "ask a person"
	}
}

// terms puts the rules for a tool into words.
func terms(policy []*plan.Rule, tool string, approvalByDefault bool) string {
	var words []string
	always := false
	for _, rule := range policy {
		if !rule.Covers(tool) {
			continue
		}
		if rule.Then == plan.Deny && rule.When == "" {
			return "denied"
		}
		text := map[plan.Ruling]string{plan.Allow: "allowed", plan.Approve: "needs approval", plan.Deny: "denied"}[rule.Then]
		if rule.Approvals > 1 {
			text = fmt.Sprintf("needs %d approvals", rule.Approvals)
		}
		if !rule.By.IsZero() {
			text += " by " + rule.By.String()
		}
		always = always || rule.When == ""
		if rule.When != "" {
			text += " when " + rule.When.Quote()
		}
		words = append(words, text)
	}
	otherwise := "allowed"
	if approvalByDefault {
		otherwise = "needs approval"
	}
	if len(words) == 0 {
		return otherwise
	} else if !always {
		words = append(words, "otherwise "+otherwise)
	}
	return strings.Join(slices.Compact(words), "; ")
}
