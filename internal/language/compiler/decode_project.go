package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// decodeProject reads the project's files into the plan. It reports false if bridle.yaml is of no use.
func (c *compilation) decodeProject() bool {
	root := c.parseFile(ProjectFile)
	if c.input.Extent == OnlyConnections {
		c.decodeConnections(root)
		return true
	}
	toolFiles, workflowFiles := c.parseFolder("tools"), c.parseFolder("workflows")
	if root.isFaulty() {
		return false
	}
	c.incomplete = slices.ContainsFunc(slices.Concat(toolFiles, workflowFiles), (*node).isFaulty)

	for _, file := range append([]*node{root}, toolFiles...) {
		c.declareSchemas(file.get("schemas"))
		c.completeGoTools(file.get("tools"))
		c.completeMailTools(root.get("connections"), file.get("tools"))
	}
	c.decode(root, c.project, ProjectFile)
	nameItems(c, c.project.Triggers, "a trigger")
	nameItems(c, c.project.Notify, "notify")
	c.decodeTools(toolFiles)
	c.decodeWorkflows(workflowFiles)
	c.readSkills()
	c.decodeTranslations()
	if c.input.Extent == WithTests && !c.incomplete {
		c.decodeTests(c.parseFolder("tests"))
	}
	return true
}

func (c *compilation) decodeConnections(root *node) {
	if connections := root.get("connections"); connections != nil {
		c.decode(connections, &c.project.Connections, `"connections"`)
	}
}

func (c *compilation) decodeTools(files []*node) {
	inRoot := c.project.Tools
	c.project.Tools = map[string]*plan.Tool{}
	for _, tool := range c.input.GoTools {
		if tool.Declaration != "" {
			c.addGoTool(tool)
		}
	}
	c.addDeclaredTools(inRoot, c.node(&c.project.Tools))
	for _, n := range files {
		file := &plan.ToolFile{}
		c.decode(n, file, "a file of tools")
		c.addDeclaredTools(file.Tools, c.node(&file.Tools))
		for _, tool := range file.Tools {
			c.imported[tool] = file.Imported != ""
		}
	}
	c.addConnectionTools()
	c.addBuiltInTools()
}

func (c *compilation) decodeWorkflows(files []*node) {
	c.project.Workflows = map[string]*plan.Workflow{}
	for _, n := range files {
		workflow := &plan.Workflow{}
		c.decode(n, workflow, "a workflow")
		if earlier := c.project.Workflows[workflow.Name]; earlier != nil {
			c.fault(c.place(&workflow.Name),
				message.New("duplicate_name", "workflow {name:q} is already defined in {earlier}; rename one", workflow.Name, c.node(earlier).at.file.name))
		} else if workflow.Name != "" {
			c.project.Workflows[workflow.Name] = workflow
		}
	}
}

// decodeTests keeps the files whose workflow exists, since no more can be said of the others.
func (c *compilation) decodeTests(files []*node) {
	c.testsIncomplete = slices.ContainsFunc(files, (*node).isFaulty)
	for _, n := range files {
		file := &plan.TestFile{}
		c.decode(n, file, "a file of tests")
		if c.project.Workflows[file.Workflow] == nil {
			c.unknownWorkflow(&file.Workflow)
			continue
		}
		for _, test := range file.Cases {
			nameItems(c, test.Model, "a turn")
		}
		c.testFiles = append(c.testFiles, file)
	}
}

// nameItems gives the items of a list, which have no key, a name for messages.
func nameItems[T any](c *compilation, items []*T, name string) {
	for _, item := range items {
		n := c.node(item)
		n.name, n.key = name, n.at
	}
}
