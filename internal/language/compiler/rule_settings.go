package compiler

import (
	"time"

	"github.com/bridle/bridle/internal/protocol/message"
)

const languageVersion = 1

// checkSettings checks the project's version, calendar and retention.
func checkSettings(c *compilation) {
	project := c.project
	if n := c.node(&project.Version); n.usable() && project.Version != languageVersion {
		c.fault(n.at, message.New("unsupported_version", "this build reads version {supported} of the language; upgrade Bridle for version {version}", languageVersion, n.text))
	}
	if _, err := time.LoadLocation(project.Timezone); err != nil || project.Timezone == "Local" {
		c.fault(c.place(&project.Timezone), message.New("unknown_time_zone", "unknown time zone {zone:q}; name one such as Europe/Berlin", project.Timezone))
	}
	if !c.given(&project.Retention) {
		c.forbid(`needs "retention", which says after how long; add that`, &project.Erase)
	}
	for i, name := range project.Erase {
		if project.Workflows[name] == nil {
			c.unknownWorkflow(&project.Erase[i])
		}
	}
	for i, day := range project.Holidays {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			c.faultIn(c.node(&project.Holidays[i]), message.New("invalid_date", "{value:q} is not a date; write it like 2026-12-25", day))
		}
	}
}
