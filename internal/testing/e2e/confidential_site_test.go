package e2e_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// personnel has a workflow that only hr sees, and one that all see but for some fields.
const personnel = `-- bridle.yaml --
version: 1
models:
  default: {base_url: "MODEL_URL", model: main}
connections:
  staff: {http: {base_url: STAFF_URL}}
tools:
  staff.get:
    effect: read
    connection: staff
    input: {who: {type: string, default: Erika}}
    returns: {type: object, required: [name, iban], properties: {name: string, iban: {type: string, sensitive: [hr]}}}
    http: {method: GET, path: /staff, query: {who: "${args.who}"}}
  staff.list: &list
    effect: read
    connection: staff
    input: {iban: {type: string, default: ""}}
    returns: {type: array, items: {type: object, required: [name, iban], properties: {name: string, iban: {type: string, sensitive: [hr]}}}}
    http: {method: GET, path: /all, query: {iban: "${args.iban}"}}
  staff.broken: {<<: *list, http: {method: GET, path: /broken}}
  staff.set:
    effect: write
    connection: staff
    input: {who: string, amount: number, note: string}
    http: {method: POST, path: /staff, body: "${args}"}
    idempotent: true
policy:
  - {tools: [staff.set], then: approve, by: controller}
views:
  staff:
    title: Staff
    call: staff.list
    filters: [iban]
    columns: [{title: Name, value: "${row.name}"}, {title: Account, value: "${row.iban}"}]
    actions: [{title: Let go, workflow: dismissal, with: {who: "${row.name}"}}]
  broken: {title: Broken, call: staff.broken, columns: [{title: Name, value: "${row.name}"}]}
-- workflows/dismissal.yaml --
name: dismissal
roles: {see: [hr]}
title: Dismissal of ${input.who}
input: {who: string, letter: file}
steps:
  - {id: think, agent: {goal: "Think of ${input.who}.", tools: [staff.get], memory: staff, output: {advice: string}}}
  - {id: party, workflow: {name: farewell, id: "${run.id}-party", detach: true}, with: {who: "${input.who}"}}
  - {id: sure, ask: {title: "Dismiss ${input.who}?", by: hr, show: "${input}", output: {sure: boolean}}}
  - {id: doubt, if: "!steps.sure.sure", fail: "${input.who} stays"}
  - {id: save, call: staff.set, with: {who: "${input.who}", amount: 0, note: gone}}
  - {id: keys, wait: {event: returned, key: keys}}
-- workflows/farewell.yaml --
name: farewell
input: {who: string}
steps:
  - {id: gift, ask: {title: "A gift for ${input.who}?", output: {sure: boolean}}}
  - {id: cake, wait: {event: returned, key: cake}}
-- workflows/raise.yaml --
name: raise
roles: {start: [hr]}
title: Raise of ${input.who} to ${input.salary}
labels: {pay: "${input.salary} EUR"}
input: {who: string, salary: {type: number, sensitive: [hr]}, slip: {type: file, sensitive: [hr]}}
steps:
  - {id: staff, call: staff.get, with: {who: "${input.who}"}}
  - {id: think, agent: {goal: "Think of ${input.salary}.", tools: [staff.get], memory: staff, output: {advice: string}}}
  - id: sure
    ask:
      title: Pay ${input.salary} to ${steps.staff.iban}?
      by: controller
      show: {new: "${input.salary}", paper: "${input.slip}"}
      prefill: {bonus: "${input.salary}"}
      output: {sure: boolean, bonus: {type: number, optional: true, sensitive: [hr]}}
  - {id: doubt, if: "!steps.sure.sure", fail: "${input.salary} is too much"}
  - {id: save, call: staff.set, with: {who: "${input.who}", amount: "${input.salary}", note: "to ${steps.staff.iban}"}}
result: {outcome: "${steps.staff.iban}", summary: "Now ${input.salary}"}
`

// What only hr may learn.
const (
	dismissed = "Mallory"
	salary    = "87654"
	bonus     = "43219"
	iban      = "DE02120300000000202051"
)

// A personnelSite has runs of both workflows in every state.
type personnelSite struct {
	*site
	// hanna is of hr. Otto holds every other role but admin.
	hanna, otto web.Client
	// The runs of dismissal and those that they have detached are hidden from otto, and those of raise are veiled.
	hidden, veiled []string
	letter, slip   value.File
	// saved has the bodies of the writes.
	saved chan string
}

func emptyPersonnelSite(t *testing.T) *personnelSite {
	t.Helper()
	s := &personnelSite{site: emptySite(t), saved: make(chan string, 100)}
	staff := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := `{"name": "Erika", "iban": "` + iban + `"}`
		w.Header().Set("Content-Type", "application/json")
		switch body, _ := io.ReadAll(r.Body); {
		case r.Method == http.MethodPost:
			s.saved <- string(body)
		case r.URL.Query().Get("who") == "long":
			answer = `{"about": "` + strings.Repeat("Much. ", 20_000) + `", ` + answer[1:]
		case r.URL.Path == "/broken":
			w.WriteHeader(http.StatusConflict)
		case !strings.Contains(iban, r.URL.Query().Get("iban")):
			answer = "[]"
		case r.URL.Path == "/all":
			answer = "[" + answer + "]"
		}
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(staff.Close)
	s.model.Decides(func(q testkit.Request) testkit.Reply {
		about := salary
		if strings.Contains(q.Text(), "Think of "+dismissed) {
			about = dismissed
		}
		if q.Last() != "Noted." {
			return testkit.Call("write_note", `{"text": "About `+about+`."}`)
		}
		return testkit.Say(`{"advice": "Mind ` + about + `."}`)
	})
	testkit.Write(t, s.dir, strings.NewReplacer("MODEL_URL", s.model.URL, "STAFF_URL", staff.URL).Replace(personnel))
	return s
}

func (s *personnelSite) open() {
	s.startWorker()
	s.hanna, s.otto = s.as("hanna", "hr", "controller"), s.as("otto", "controller", wire.Operator)
	upload := func(name, text string) value.File {
		file, err := s.hanna.Upload(s.tb.Context(), name, []byte(text))
		require.NoError(s.tb, err)
		return file
	}
	s.letter, s.slip = upload("letter.txt", "Dear "+dismissed), upload("slip.txt", "So far "+salary)
}

// begin has hanna start a run, and returns its first task.
func (s *personnelSite) begin(workflow, id string) wire.Task {
	input := value.Object{"who": dismissed, "letter": s.letter.Value()}
	if workflow == "raise" {
		input = value.Object{"who": "Erika", "salary": value.Whole(87654), "slip": s.slip.Value()}
	}
	_, _, err := s.hanna.Start(s.tb.Context(), api.StartRequest{Workflow: workflow, ID: id, Input: input})
	require.NoError(s.tb, err)
	return s.task(id)
}

// decide has hanna decide a task, and returns its run once that is at rest again.
func (s *personnelSite) decide(task wire.Task, action wire.Action, input any) wire.Run {
	_, err := s.hanna.Decide(s.tb.Context(), wire.Decision{Task: task.ID, Action: action, Input: input})
	require.NoError(s.tb, err)
	return s.await(task.Run, func(run wire.Run) bool {
		return run.Status != wire.Running && !slices.ContainsFunc(run.Tasks, func(open wire.Task) bool { return open.ID == task.ID })
	})
}

func newPersonnelSite(t *testing.T) *personnelSite {
	t.Helper()
	s := emptyPersonnelSite(t)
	s.open()
	for workflow, yes := range map[string]value.Object{"dismissal": {"sure": true}, "raise": {"sure": true, "bonus": value.Whole(43219)}} {
		ids := []string{workflow + "-asks", workflow + "-fails", workflow + "-proposes", workflow + "-writes"}
		s.begin(workflow, ids[0])
		s.decide(s.begin(workflow, ids[1]), wire.Answer, value.Object{"sure": false})
		s.decide(s.begin(workflow, ids[2]), wire.Answer, yes)
		s.decide(s.decide(s.begin(workflow, ids[3]), wire.Answer, yes).Tasks[0], wire.Approve, nil)
		if workflow == "raise" {
			s.veiled = ids
		} else {
			s.hidden = slices.Concat(ids, []string{"dismissal-asks-party"})
		}
	}
	s.decide(s.task("dismissal-writes-party"), wire.Answer, value.Object{"sure": true})
	return s
}
