package wire_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/wire"
)

func person(name string) wire.Decider {
	return wire.Decider{ID: wire.PersonIDOf(name), Name: name, Roles: []string{"controller"}}
}

// inRelease1 is a person as the decisions of release 1 have them.
func inRelease1(name string) wire.Decider {
	return wire.Decider{Name: name, Roles: []string{"controller"}}
}

func TestTwoApprovalsTakeTwoPeople(t *testing.T) {
	for name, c := range map[string]struct {
		first, second wire.Decider
		counts        bool
	}{
		"another person":                {person("anna"), person("ben"), true},
		"the same":                      {person("anna"), person("anna"), false},
		"added again in capitals":       {person("anna"), person("Anna"), false},
		"after a vote of release 1":     {inRelease1("anna"), person("Anna"), false},
		"as release 1 has counted it":   {inRelease1("anna"), inRelease1("Anna"), true},
		"barred under another spelling": {person("anna"), person("STRAUSS"), false},
	} {
		task := wire.Task{Kind: wire.ApprovalTask, Demands: []wire.Demand{{ID: "rule", By: "controller", Count: 2, NotBy: []string{"strauß"}}}}
		task.Votes = append(task.Votes, task.VoteOf(c.first, time.Time{}))
		assert.Equal(t, c.counts, task.Admit(c.second, true) == nil, name)

		task.Votes = append(task.Votes, task.VoteOf(c.second, time.Time{}))
		task.Tally()
		assert.Equal(t, c.counts, task.Lacking == 0, name)
	}
}
