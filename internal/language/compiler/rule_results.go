package compiler

import "github.com/bridle/bridle/internal/protocol/message"

// checkResults holds every way in which a workflow completes to its output.
func checkResults(c *compilation) {
	for _, end := range c.types.endings {
		if miss := end.result.Misses(end.inWorkflow.Output); miss != "" {
			c.fault(end.at, message.New("schema_mismatch", "the workflow's result {cause}", miss))
		}
	}
}
