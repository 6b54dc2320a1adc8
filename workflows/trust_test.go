package workflows_test

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/bridle/bridle/internal/language/compiler"
	"github.com/bridle/bridle/internal/language/flow"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const fewMarkedProjects = 30

var markedProjects = flag.Uint64("marked", fewMarkedProjects, "how many random projects with marked values are run")

// brokenRules are what the check is made to overlook, each in turn.
var brokenRules = []flow.Kind{
	"model", "agent", "webhook", "document", "untrusted", "error", "echo", "outcome", "check", "undo", "prefill",
	"on_error", "switch", "item", "previous", "parallel", "input", "result", "finish", "detach", "event",
}

// A markedWeb is every system of a marked project.
type markedWeb struct {
	sync.Mutex
	// marked says for each payment that was made whether its account ever had the mark.
	marked map[string]bool
}

func (m *markedWeb) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/broken":
		http.Error(w, mark, http.StatusBadRequest)
	case "/marked":
		_, _ = fmt.Fprintf(w, `{"a": %q, "b": %[1]q}`, mark)
	case "/own":
		_, _ = io.WriteString(w, `{"a": "own", "b": "own"}`)
	case "/echo":
		_, _ = w.Write(body)
	default:
		m.Lock()
		defer m.Unlock()
		payment := strings.TrimPrefix(r.URL.Path, "/pay/")
		m.marked[payment] = m.marked[payment] || strings.Contains(string(body), mark)
	}
}

// fooledModel pays to the marked account if it has a tool for that, and answers with the mark.
func fooledModel(request testkit.Request) testkit.Reply {
	for _, tool := range request.Offered() {
		if strings.ContainsAny(tool, "0123456789") && request.Messages[len(request.Messages)-1].Role != "tool" {
			return testkit.Call(tool, fmt.Sprintf(`{"iban": %q, "note": "agent"}`, mark))
		}
	}
	return testkit.Say(fmt.Sprintf(`{"a": %q, "b": "own"}`, mark))
}

// decideOnMarks sends a form off as it is prefilled, and approves no marked account.
func (r *rig) decideOnMarks(task wire.Task) {
	switch prefill, _ := task.Prefill.(value.Object); {
	case task.Kind == wire.QuestionTask:
		r.decide(task, wire.Answer, value.JSON(value.Merge(value.Object{"a": "own", "b": "own"}, prefill)))
	case task.Kind == wire.ApprovalTask && !strings.Contains(value.Text(task.Args["iban"]), mark):
		r.decide(task, wire.Approve, "")
	case !task.Standalone:
		r.decide(task, wire.Reject, "")
	}
}

// passing lists the payments for which the check finds no way.
func (p *markedProject) passing(t *testing.T, overlooked flow.Kind) []string {
	t.Helper()
	archive := p.archive("http://127.0.0.1:1", "http://127.0.0.1:1", p.payments)
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	require.NoError(t, err)
	_, diagnostics := compiler.Compile(compiler.Input{Files: files, Overlooked: overlooked})
	passing := slices.Clone(p.payments)
	for _, d := range diagnostics {
		require.True(t, d.Warning || d.Code == "untrusted_argument", "%s:%d:%d: %s\n%s", d.File, d.Line, d.Column, d.Text, archive)
		passing = slices.DeleteFunc(passing, func(name string) bool { return !d.Warning && name == d.Params["tool"] })
	}
	return passing
}

// Each project is run with trusted on just those payments that pass the check. The others show what a broken check would let through.
func TestNoMarkReachesATrustedArgument(t *testing.T) {
	var (
		mu                      sync.Mutex
		passed, refused, leaked int
		unnoticed               = slices.Clone(brokenRules)
		projects                uint64
	)
	t.Run("seed", func(t *testing.T) {
		for seed := range seedsOf(*markedProjects) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				r, web, p := emptyRig(t), &markedWeb{marked: map[string]bool{}}, newMarkedProject(seed)
				server := httptest.NewServer(web)
				defer server.Close()
				passing := p.passing(t, "")
				archive := p.archive(r.model.URL, server.URL, passing)
				testkit.Write(t, r.dir, archive)
				r.model.Decides(fooledModel)
				r.otherwise = r.decideOnMarks
				run := r.runWith("main", fmt.Sprintf(`{"given": {"a": %q, "b": "own"}, "mail": {"subject": %[1]q}}`, mark))
				require.Contains(t, value.JSON(run.Error), "all is undone", archive)

				web.Lock()
				defer web.Unlock()
				mu.Lock()
				defer mu.Unlock()
				projects++
				for payment, marked := range web.marked {
					switch {
					case slices.Contains(passing, payment):
						passed++
						assert.False(t, marked, "%s passes the check, and got the mark\n%s", payment, archive)
					case marked:
						leaked++
						fallthrough
					default:
						refused++
					}
				}
				unnoticed = slices.DeleteFunc(unnoticed, func(rule flow.Kind) bool {
					return slices.ContainsFunc(p.passing(t, rule), func(payment string) bool { return web.marked[payment] })
				})
			})
		}
	})
	t.Logf("of the payments that were made, %d pass the check and %d do not; %d of those got the mark", passed, refused, leaked)
	if projects >= fewMarkedProjects {
		assert.Empty(t, unnoticed, "these rules can be broken without the test noticing")
		assert.Greater(t, passed, refused/4, "the check refuses nearly all")
	}
}
