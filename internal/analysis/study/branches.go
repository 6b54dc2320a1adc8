package study

import (
	"github.com/bridle/bridle/internal/language/value"
)

// branchesOf derives a branch for each usual case. The draft of the most common path, and its error, say why there may be none.
func branchesOf(of agentStep, good []*episode, varied bool) (p proposal, common *draft, commonErr error) {
	for i, alike := range groups(good, pathKey) {
		if i > 0 && (of.agent == nil || len(alike) < fewestForBranch || len(p) >= mostBranches) {
			break
		}
		broad, err := derive(of, alike, varied)
		if i == 0 {
			common, commonErr = broad, err
		}
		if narrow := broad.narrowed(alike, good); 2*len(narrow.samples()) >= len(alike) {
			p = append(p, narrow...)
		} else if err == nil && (broad.separatesFrom(good) || ratio(len(alike), len(good)) >= commonShare) {
			p = append(p, broad) // For the common path, the back-test decides.
		}
	}
	return p[:min(len(p), mostBranches)].cheapestFirst(), common, commonErr
}

// narrowed splits the episodes of a draft by their kind of answer, where that leaves less to a model.
func (d *draft) narrowed(alike, all []*episode) (p proposal) {
	if d.agent == nil {
		return nil
	}
	for _, usual := range groups(alike, d.kindOfAnswer) {
		if len(usual) == len(alike) || len(usual) < fewestForBranch || len(p) == mostBranches {
			break
		}
		if narrow, err := derive(d.agentStep, usual, d.varied); err == nil && len(narrow.judged) < len(d.judged) && narrow.separatesFrom(all) {
			p = append(p, narrow)
		}
	}
	return p
}

// separatesFrom derives the draft's condition, and reports whether that keeps out the other episodes.
func (d *draft) separatesFrom(all []*episode) bool {
	wronglyAdmitted := d.deriveCondition(all)
	return ratio(wronglyAdmitted, len(d.samples)) <= toleratedShare
}

// kindOfAnswer is an answer's choices, and which other fields it has.
func (s agentStep) kindOfAnswer(e *episode) string {
	kind := value.Object{}
	for name, v := range e.answer {
		if field := s.agent.Output.Property(name); field.Is("boolean") || len(field.Enum()) > 0 {
			kind[name] = v
		} else {
			kind[name] = nil
		}
	}
	return value.JSON(kind)
}
