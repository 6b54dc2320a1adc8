package store_test

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
)

func account(t *testing.T, s *store.Store, name string, roles ...string) wire.Decider {
	t.Helper()
	user := store.User{ID: wire.PersonIDOf(name), Name: name, Roles: roles}
	require.True(t, must(s.AddUser(t.Context(), user, "", wire.Entry{ID: rand.Text()})))
	return user.Decider()
}

func put(t *testing.T, s *store.Store, task wire.Task) wire.Task {
	t.Helper()
	task.Run, task.Step, task.State = "r", task.ID, wire.TaskOpen
	if task.Demands != nil {
		task.Tally()
	}
	require.NoError(t, s.Record(t.Context(), wire.Progress{Run: "r", State: running("r"), Tasks: []wire.Task{task}}))
	return task
}

func inbox(t *testing.T, s *store.Store, person wire.Decider, absent ...wire.Decider) (ids []string) {
	t.Helper()
	filter := api.TaskFilter{For: &person, Limit: 100}
	for _, other := range absent {
		filter.Absent = append(filter.Absent, api.Absent{Decider: other})
	}
	tasks, _, err := s.Tasks(t.Context(), filter)
	require.NoError(t, err)
	for _, task := range tasks {
		ids = append(ids, task.ID)
	}
	return ids
}

func remark(t *testing.T, s *store.Store, task wire.Task, kind api.RemarkKind, by, to string) {
	t.Helper()
	id := rand.Text()
	require.True(t, must(s.AddRemark(t.Context(), task, api.Remark{ID: id, Kind: kind, By: by, To: []string{to}}, wire.Entry{ID: id})))
}

func question(id string, demand wire.Demand) wire.Task {
	demand.ID, demand.Count = "answer", 1
	return wire.Task{ID: id, Kind: wire.QuestionTask, Demands: []wire.Demand{demand}}
}

func named(people ...string) wire.Demand {
	return wire.Demand{By: wire.Admin, Assignees: &wire.Assignees{People: people}}
}

func TestAnInboxHasWhatItsPersonCanDecide(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		everyone := []wire.Decider{
			account(t, s, "anna", "controller"), account(t, s, "Jörg", "staff"), account(t, s, "erik", "cfo"),
			account(t, s, "adam", wire.Admin), account(t, s, "guest"),
		}
		twice := wire.Demand{ID: "a", By: "controller", Count: 2}
		tasks := []wire.Task{
			{ID: "anyone's", Kind: wire.QuestionTask},
			{ID: "a role's", Kind: wire.QuestionTask, Roles: []string{"cfo"}},
			{ID: "trouble", Kind: wire.BlockedTask, Roles: []string{wire.Operator}},
			question("named", named("JÖRG ", "guest")),
			question("barred", wire.Demand{NotBy: []string{"ANNA"}}),
			question("in person", wire.Demand{By: "cfo", InPerson: true}),
			question("escalated", wire.Demand{By: "controller", Escalated: true, Escalation: &wire.Assignees{People: []string{"erik"}}}),
			{ID: "half", Kind: wire.ApprovalTask, Demands: []wire.Demand{twice}, Votes: []wire.Vote{{By: "Jörg", Person: everyone[1].ID, StandsInFor: "anna", For: []string{"a"}}}},
			{
				ID: "two rules", Kind: wire.ApprovalTask, Demands: []wire.Demand{{ID: "a", By: "controller", Count: 1}, {ID: "b", By: "cfo", Count: 1}},
				Votes: []wire.Vote{{By: "anna", Person: everyone[0].ID, For: []string{"a"}}},
			},
		}
		for i := range tasks {
			tasks[i] = put(t, s, tasks[i])
		}
		for _, person := range everyone {
			for _, other := range everyone {
				var absent []wire.Decider
				if other.ID != person.ID && len(person.Roles) > 0 {
					absent = append(absent, other)
				}
				var want []string
				for _, task := range tasks {
					if task.Admit(task.Capacity(person, absent...), true) == nil {
						want = append(want, task.ID)
					}
				}
				assert.Equal(t, want, inbox(t, s, person, absent...), "%s for %s", person.Name, other.Name)
			}
		}
	})
}

func TestAForwardedTaskComesBackWhenItsHolderIsNotEnough(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		anna, ben, sam := account(t, s, "anna", "controller"), account(t, s, "ben", "controller"), account(t, s, "sam", "staff")
		task := put(t, s, wire.Task{ID: "t", Kind: wire.ApprovalTask, Demands: []wire.Demand{{ID: "a", By: "controller", Count: 2, EscalateTo: "cfo"}}})
		for name, change := range map[string]func(){
			"escalated": func() { task.Demands[0].Escalated = true },
			"voted":     func() { task.Votes = []wire.Vote{{By: "carl", For: []string{"a"}}} },
			"removed":   func() { require.NoError(t, s.RemoveUser(t.Context(), "ben", wire.Entry{ID: rand.Text()})) },
		} {
			_ = must(s.AddUser(t.Context(), store.User{ID: ben.ID, Name: ben.Name, Roles: ben.Roles}, "", wire.Entry{ID: rand.Text()}))
			remark(t, s, task, api.Forwarded, "anna", "ben")
			put(t, s, task) // as a move does
			assert.Empty(t, inbox(t, s, anna), name)
			assert.Len(t, inbox(t, s, ben), 1, name)
			assert.Len(t, inbox(t, s, sam, ben), 1, name)

			change()
			put(t, s, task)
			require.NoError(t, s.ReviewTasks(t.Context()))
			assert.Len(t, inbox(t, s, anna), 1, name)
		}
	})
}

func TestATaskThatNobodyCanDecideGoesToTheOperators(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		olga := account(t, s, "olga", wire.Operator)
		account(t, s, "adam", wire.Admin)
		put(t, s, question("t", named("nora")))
		put(t, s, wire.Task{ID: "as in release 1", Kind: wire.QuestionTask, Roles: []string{"cfo"}})
		assert.Equal(t, []string{"t"}, inbox(t, s, olga))
		var occasions []string
		for _, alert := range must(s.UntoldTasks(t.Context(), "chat", "2026-12-14", 10)) {
			occasions = append(occasions, alert.Occasion)
		}
		assert.Equal(t, []string{"new", store.Unattended, "new"}, occasions)

		account(t, s, "Nora", "staff")
		require.NoError(t, s.ReviewTasks(t.Context()))
		assert.Empty(t, inbox(t, s, olga))

		require.NoError(t, s.KeepSecrecies(t.Context(), map[string]plan.Secrecy{"pay": {See: [][]string{{"hr", wire.Operator}}}}))
		require.NoError(t, s.ReviewTasks(t.Context()))
		assert.Equal(t, []string{"t"}, inbox(t, s, olga), "she does not see the run")
	})
}

func TestAQuestionToAColleagueOutlastsItsTask(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		guest := account(t, s, "guest")
		task := put(t, s, wire.Task{ID: "t", Kind: wire.ApprovalTask})
		remark(t, s, task, api.Asked, "anna", "guest")
		edited := task
		edited.ID, task.State = "edited", wire.TaskDecided
		require.NoError(t, s.Record(t.Context(), wire.Progress{Run: "r", Tasks: []wire.Task{task, edited}}))
		assert.Equal(t, []string{"edited"}, inbox(t, s, guest))
		assert.False(t, must(s.AddRemark(t.Context(), task, api.Remark{Kind: api.Forwarded, To: []string{"guest"}}, wire.Entry{})))

		remark(t, s, edited, api.Replied, "guest", "anna")
		assert.Empty(t, inbox(t, s, guest))
		assert.Len(t, must(s.Remarks(t.Context(), edited)), 2)
	})
}

func TestAStandInHasBothItsDays(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		account(t, s, "anna", "controller")
		require.NoError(t, s.AddStandIn(t.Context(), api.StandIn{ID: "s", Absent: "Anna", StandIn: "sam", From: "2026-12-14", Until: "2026-12-18"}, wire.Entry{ID: "e"}))
		for day, count := range map[string]int{"2026-12-13": 0, "2026-12-14": 1, "2026-12-18": 1, "2026-12-19": 0} {
			assert.Len(t, must(s.StoodInFor(t.Context(), wire.PersonIDOf("sam"), day)), count, day)
		}
	})
}
