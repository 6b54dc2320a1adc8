package workflows

import (
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// maxEvidence bounds the JSON of the calls that verify sees. The oldest make room.
const maxEvidence = 256 << 10

// noteEvidence keeps a call of the project's tools that has succeeded, as far as the step asks about those.
func (a agent) noteEvidence(talk *conversation, q *toolRequest) {
	if q.tool == nil || q.Failure != nil {
		return
	}
	if slices.Contains(a.Spec.MustRead, q.tool.Name) && !slices.Contains(talk.Read, q.tool.Name) {
		talk.Read = append(talk.Read, q.tool.Name)
	}
	if a.Verify == nil || !slices.ContainsFunc(a.Verify.Rules, func(rule *plan.VerifyRule) bool { return rule.OfCalls }) {
		return
	}
	talk.Evidence = append(talk.Evidence, value.Object{"tool": q.tool.Name, "args": value.Merge(q.args, a.Fixed[q.tool.Name]), "result": q.Value})
	for len(talk.Evidence) > 1 && len(value.JSON(talk.Evidence)) > maxEvidence {
		talk.Evidence = talk.Evidence[1:]
	}
}

// unread lists the reads that must still precede the step's answer, as the model knows them.
func (a agent) unread(r role, talk *conversation) (names []string) {
	for _, name := range a.Spec.MustRead {
		if r.final && !slices.Contains(talk.Read, name) {
			names = append(names, plan.ModelName(name))
		}
	}
	return names
}
