package compiler

import (
	"io/fs"
	"path"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

const (
	guideFile   = "AGENTS.md"
	maxSeedSize = 10 << 20
)

// attachFiles reads the files that the YAML names into the plan, so that an edit of them does not reach a run in flight.
func (c *compilation) attachFiles() {
	for name, connection := range inFileOrder(c, &c.project.Connections) {
		if connection.SQL != nil {
			c.attachSQL(name, connection.SQL)
		}
		if workspace := connection.Workspace; workspace != nil && c.decoded(&workspace.Setup) {
			c.attachWorkspace(workspace)
		}
	}
	for _, workflow := range inNameOrder(c.project.Workflows) {
		for step := range plan.AllSteps(workflow.Steps) {
			if step.Kind == plan.AgentStep {
				c.attachReading(step.Agent)
			}
		}
	}
}

func (c *compilation) attachWorkspace(workspace *plan.Workspace) {
	workspace.Seed = map[string][]byte{}
	top, size := path.Clean(workspace.Setup), 0
	err := fs.WalkDir(c.input.Files, top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || size > maxSeedSize {
			return err
		}
		content, err := fs.ReadFile(c.input.Files, name)
		workspace.Seed[strings.TrimPrefix(name, top+"/")] = content
		size += len(content)
		return err
	})
	at := c.place(&workspace.Setup)
	if err != nil {
		c.fault(at, message.New("unreadable_file", "cannot read the folder {file} in the project: {cause}", workspace.Setup, err))
	} else if size > maxSeedSize {
		c.fault(at, message.New("too_large", "{file} is over {megabytes} MB; create the workspace yourself instead", workspace.Setup, maxSeedSize>>20))
	}
}

// attachReading gives an agent the project's guide and its skills.
func (c *compilation) attachReading(agent *plan.Agent) {
	if _, err := fs.Stat(c.input.Files, guideFile); err == nil && agent.Has(plan.AgentsMD) {
		agent.Guide, _ = c.readText(guideFile, c.node(agent).at)
	}
	agent.Library = map[string]*plan.Skill{}
	for _, name := range agent.Skills {
		agent.Library[name] = c.skills[name]
	}
}
