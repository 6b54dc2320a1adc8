package wire_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func holder(name string, roles ...string) wire.Decider {
	return wire.Decider{ID: wire.PersonIDOf(name), Name: name, Roles: roles}
}

func person(name string) wire.Decider { return holder(name, "controller") }

// inRelease1 is a person as the decisions of release 1 have them.
func inRelease1(name string) wire.Decider {
	return wire.Decider{Name: name, Roles: []string{"controller"}}
}

func TestANameIsOnePersonInEverySpelling(t *testing.T) {
	for _, spelling := range []string{"JÖRG", "Jo\u0308rg", " Jörg\t", "Jörg\u00a0", "Jö\u200brg", "Jörg\u3164", "Ｊörg", "Jo\u00ad\u0308rg"} {
		assert.Equal(t, wire.PersonIDOf("Jörg"), wire.PersonIDOf(spelling), "%+q", spelling)
	}
	assert.NotEqual(t, wire.PersonIDOf("Jörg"), wire.PersonIDOf("Jorg"))
}

func TestTwoApprovalsTakeTwoPeople(t *testing.T) {
	anna, ben, sam, tom := person("anna"), person("ben"), holder("sam", "staff"), holder("tom", "staff")
	for name, c := range map[string]struct {
		first, second wire.Decider
		counts        bool
	}{
		"another person":                {anna, ben, true},
		"the same":                      {anna, anna, false},
		"added again in capitals":       {anna, person("Anna"), false},
		"after a vote of release 1":     {inRelease1("anna"), person("Anna"), false},
		"as release 1 has counted it":   {inRelease1("anna"), inRelease1("Anna"), true},
		"barred under another spelling": {anna, person("STRAUSS"), false},
		"a stand-in and another":        {sam.InPlaceOf(anna), ben, true},
		"the stand-ins of two":          {sam.InPlaceOf(anna), tom.InPlaceOf(ben), true},
		"oneself, then for another":     {ben, ben.InPlaceOf(anna), false},
		"for another, then oneself":     {ben.InPlaceOf(anna), ben, false},
		"one stand-in for two":          {sam.InPlaceOf(anna), sam.InPlaceOf(ben), false},
		"two stand-ins for one":         {sam.InPlaceOf(anna), tom.InPlaceOf(person("ANNA")), false},
		"a person and their stand-in":   {anna, sam.InPlaceOf(anna), false},
		"a stand-in and their person":   {sam.InPlaceOf(anna), anna, false},
		"for a voter of release 1":      {inRelease1("Anna"), sam.InPlaceOf(anna), false},
		"for a barred person":           {anna, sam.InPlaceOf(person("dora")), false},
		"a barred stand-in":             {anna, holder("dora", "staff").InPlaceOf(ben), false},
		"for an admin without the role": {anna, sam.InPlaceOf(holder("adam", wire.Admin)), false},
	} {
		task := wire.Task{Kind: wire.ApprovalTask, Demands: []wire.Demand{{ID: "rule", By: "controller", Count: 2, NotBy: []string{" Dora ", "strauß"}}}}
		task.Votes = append(task.Votes, task.VoteOf(c.first, time.Time{}))
		assert.Equal(t, c.counts, task.Admit(c.second, true) == nil, name)

		task.Votes = append(task.Votes, task.VoteOf(c.second, time.Time{}))
		task.Tally()
		assert.Equal(t, c.counts, task.Lacking == 0, name)
	}
}

func TestNobodyMeetsTwoRulesInTwoNames(t *testing.T) {
	anna, erik := person("anna"), holder("erik", "cfo")
	task := wire.Task{Kind: wire.ApprovalTask, Demands: []wire.Demand{{ID: "a", By: "controller", Count: 1}, {ID: "b", By: "cfo", Count: 1}}}
	task.Votes = append(task.Votes, task.VoteOf(task.Capacity(anna, erik), time.Time{}))
	assert.Equal(t, []string{"a"}, task.Votes[0].For)
	assert.NotNil(t, task.Admit(anna.InPlaceOf(erik), true))
	assert.Nil(t, task.Admit(erik, true))
}

// However people are absent, forward and vote, a demand that is met has that many people and that many names behind it.
func TestAnyCourseOfVotesTakesEnoughPeople(t *testing.T) {
	all := []wire.Decider{person("anna"), person("ANNA"), person("ben"), holder("sam", "staff"), holder("dora", "controller"), holder("erik", "cfo"), holder("adam", wire.Admin)}
	dice, met := rand.New(rand.NewPCG(1, 2)), 0
	someone := func() wire.Decider { return all[dice.IntN(len(all))] }
	for range 2000 {
		task := wire.Task{Kind: wire.ApprovalTask, Demands: []wire.Demand{{
			ID: "rule", By: "controller", Count: 2 + dice.IntN(2), NotBy: []string{"dora"}, EscalateTo: "cfo", ForwardTo: &wire.Assignees{Roles: []string{"staff"}},
		}}}
		for range 6 {
			task.ForwardedTo, task.Demands[0].Escalated = someone().Name, task.Demands[0].Escalated || dice.IntN(4) == 0
			if way := task.Capacity(someone(), someone(), someone()); task.Admit(way, true) == nil {
				task.Votes = append(task.Votes, task.VoteOf(way, time.Time{}))
			}
		}
		task.Tally()
		if task.Lacking > 0 {
			continue
		}
		met++
		involved := []wire.PersonID{wire.PersonIDOf("dora")}
		require.Len(t, task.Votes, task.Demands[0].Count)
		for _, vote := range task.Votes {
			ids := []wire.PersonID{vote.Person}
			if absent := wire.PersonIDOf(vote.StandsInFor); vote.StandsInFor != "" && absent != vote.Person {
				ids = append(ids, absent)
			}
			require.False(t, slices.ContainsFunc(ids, func(id wire.PersonID) bool { return slices.Contains(involved, id) }), "%v", task.Votes)
			involved = append(involved, ids...)
		}
	}
	assert.Greater(t, met, 500)
}

func TestAnExpressionThatNamesNobodyOpensATaskToNobody(t *testing.T) {
	for _, found := range []any{nil, "", " ", []any{}, []any{nil, ""}} {
		demand, err := wire.DemandOf(plan.Assignment{By: plan.Assignees{Roles: "${found}"}}, expr.Env{Vars: value.Object{"found": found}}, nil)
		require.NoError(t, err)
		task := wire.Task{Kind: wire.QuestionTask, Demands: []wire.Demand{demand}}
		task.Tally()
		assert.Equal(t, []string{wire.Admin}, task.Roles)
		assert.NotNil(t, task.Admit(person("anna"), true))
		assert.Nil(t, task.Admit(holder("adam", wire.Admin), true))
		assert.False(t, task.CanBeMetBy([]wire.Decider{person("anna"), holder("adam", wire.Admin)}))
	}
}
