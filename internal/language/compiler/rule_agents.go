package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkAgents checks what an agent is given: its tools, subagents, shifts, skills and hooks.
func checkAgents(c *compilation) {
	for step := range c.stepsOf(plan.AgentStep) {
		agent := step.Agent
		checkAgentTools(c, agent)
		checkSubagents(c, agent)
		if agent.Shifts != nil {
			checkShifts(c, agent.Shifts)
		}
		checkHeadStart(c, agent)
		for i, name := range agent.Skills {
			if skill := c.skills[name]; skill != nil && len(value.JSON(skill.Files)) > maxSkillSize {
				c.faultIn(c.node(&agent.Skills[i]), message.New("too_large", "the text files of this skill are over 8 MB, and each run would carry them; move some behind a tool"))
			}
			if c.skills[name] == nil {
				c.faultIn(c.node(&agent.Skills[i]), message.New("unknown_skill", "there is no skills/{skill}/SKILL.md; {choices}", name, suggest(name, value.Keys(c.skills))))
			}
		}
		for _, hook := range agent.Hooks {
			if c.usable(&hook.At) && hook.Then == plan.Refuse && hook.At != plan.BeforeTool {
				c.fault(c.place(&hook.Then), message.New("invalid_value", "only a hook at before_tool has a call to refuse"))
			}
		}
	}
}

func checkAgentTools(c *compilation, agent *plan.Agent) {
	names := listedTools(agent)
	for i, listed := range agent.Tools {
		if slices.Contains(names[:i], listed.Tool) {
			c.faultIn(c.node(listed), message.New("duplicate_name", "{name} is already in this list; remove one", listed.Tool))
		}
		if fix := c.node(&listed.Fix); c.toolNamed(&listed.Tool) != nil && fix.usable() && fix.shape != mapping {
			c.fault(fix.at, wrongShape(fix, mapping, `"fix"`))
		}
	}
}

func checkSubagents(c *compilation, agent *plan.Agent) {
	allowed := listedTools(agent)
	for _, subagent := range inFileOrder(c, &agent.Subagents) {
		for i, tool := range subagent.Tools {
			if !slices.Contains(allowed, tool) {
				c.faultIn(c.node(&subagent.Tools[i]),
					message.New("unlisted_tool", "a subagent has no more rights than its parent, which does not list {tool:q}; {choices}", tool, suggest(tool, allowed)))
			}
		}
	}
}

func checkShifts(c *compilation, shifts *plan.Shifts) {
	if shifts.Start != nil {
		c.needs(&shifts.Start.Call, "a tool")
	}
	if shifts.Passes != nil {
		c.needs(&shifts.Passes.Call, "a tool")
	}
	if shifts.Done != nil {
		c.needs(&shifts.Done.Call, "a tool")
	}
}

const maxSkillSize = 8 << 20

// checkHeadStart holds preload and must_read to what the agent has.
func checkHeadStart(c *compilation, agent *plan.Agent) {
	for i, name := range agent.Preload {
		if !slices.Contains(agent.Skills, name) {
			c.faultIn(c.node(&agent.Preload[i]), message.New("unknown_skill", `{skill:q} is not under "skills"; {choices}`, name, suggest(name, agent.Skills)))
		}
	}
	reads := slices.DeleteFunc(listedTools(agent), func(name string) bool {
		return c.project.Tools[name] != nil && c.project.Tools[name].Effect != plan.Read
	})
	for i, name := range agent.MustRead {
		if !slices.Contains(reads, name) {
			c.faultIn(c.node(&agent.MustRead[i]), message.New("unknown_tool", `{tool:q} is not a read under "tools"; {choices}`, name, suggest(name, reads)))
		}
	}
}
