package wire

import (
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
)

// RunAttribute has the id of the run that an execution belongs to.
const RunAttribute = "BridleRun"

var (
	runKey       = temporal.NewSearchAttributeKeyKeyword(RunAttribute)
	workflowKey  = temporal.NewSearchAttributeKeyKeyword("BridleWorkflow")
	startedByKey = temporal.NewSearchAttributeKeyKeyword("BridleStartedBy")
)

// SearchAttributes is what a namespace must know before a run can carry them.
func SearchAttributes() map[string]enumspb.IndexedValueType {
	const keyword = enumspb.INDEXED_VALUE_TYPE_KEYWORD
	return map[string]enumspb.IndexedValueType{runKey.GetName(): keyword, workflowKey.GetName(): keyword, startedByKey.GetName(): keyword}
}

// Attributes returns those of each of the run's executions, or none if the namespace does not know them.
func (r RunFacts) Attributes(known bool) temporal.SearchAttributes {
	if !known {
		return temporal.SearchAttributes{}
	}
	return temporal.NewSearchAttributes(runKey.ValueSet(r.ID), workflowKey.ValueSet(r.Workflow), startedByKey.ValueSet(r.StartedBy))
}

// HasAttributes reports whether an execution carries Bridle's.
func HasAttributes(all temporal.SearchAttributes) bool { return all.ContainsKey(runKey) }
