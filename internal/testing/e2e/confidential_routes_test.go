package e2e_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/frontend/pages"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A probe is the address of a request, and after a space its body. It is sent for each thing that its blank stands for:
// RUN, TASK, FILE, TRANSCRIPT, WORKFLOW, or GUESS, which is a secret.
type probe string

// A probing is how one route is asked for what is confidential.
type probing struct {
	probes []probe
	// tells is set if it gives a secret to those who may see it. That shows the probes to be apt.
	tells bool
}

func tells(probes ...probe) probing { return probing{probes, true} }
func tried(probes ...probe) probing { return probing{probes, false} }

var apiProbings = map[string]probing{
	"GET /openapi.json":     tried("/openapi.json"),
	"GET /catalog":          tells("/catalog"),
	"GET /files/{id}":       tells("/files/FILE"),
	"GET /runs":             tells("/runs", "/runs?search=GUESS", "/runs?outcome=GUESS", "/runs?workflow=WORKFLOW", "/runs?parent=RUN", "/runs?task=question&offset=1&limit=2"),
	"GET /runs/{id}":        tells("/runs/RUN", "/runs/RUN?timeline=true&follow=1s"),
	"GET /tasks":            tells("/tasks", "/tasks?limit=100", "/tasks?mine=true"),
	"GET /tasks/{id}":       tells("/tasks/TASK"),
	"GET /notes":            tells("/notes", "/notes?key=staff"),
	"GET /transcripts/{id}": tells("/transcripts/TRANSCRIPT", "/transcripts/FILE"),
	"GET /report":           tells("/report", "/report?workflow=WORKFLOW"),
	"GET /advice":           tells("/advice", "/advice?workflow=WORKFLOW"),
	"GET /audit":            tells("/audit"),
	"GET /users":            tried("/users"),

	"POST /files":               tried("/files?name=a.txt text"),
	"POST /runs":                tried(`/runs {"workflow": "WORKFLOW", "id": "new"}`, `/runs {"workflow": "raise", "id": "RUN"}`),
	"POST /workflows/{id}/rank": tried("/workflows/WORKFLOW/rank {}"),
	"POST /tools/{id}/call":     tried("/tools/staff.get/call {}", "/tools/staff.broken/call {}", `/tools/staff.list/call {"iban": "GUESS"}`),
	"POST /events":              tried(`/events {"event": "returned", "key": "cake"}`, `/events {"event": "returned", "key": "a", "data": {"name": "a", "size": 1, "sha256": "FILE"}}`),
	"POST /tasks/{id}/answer":   tried(`/tasks/TASK/answer {"input": {"sure": 1}}`, `/tasks/TASK/answer {"input": {"sure": true}}`),
	"POST /tasks/{id}/approve":  tried(`/tasks/TASK/approve {"edit": {"amount": 1}}`, "/tasks/TASK/approve"),
	"POST /tasks/{id}/reject":   tried("/tasks/TASK/reject"),
	"POST /tasks/{id}/resolve":  tried(`/tasks/TASK/resolve {"outcome": "applied"}`),
	"GET /tasks/{id}/remarks":   tried("/tasks/TASK/remarks"),
	"POST /tasks/{id}/forward":  tried(`/tasks/TASK/forward {"to": "hanna"}`),
	"POST /tasks/{id}/ask":      tried(`/tasks/TASK/ask {"to": "hanna", "text": "Well?"}`),
	"POST /tasks/{id}/comment":  tried(`/tasks/TASK/comment {"text": "Well."}`),
	"GET /stand-ins":            tried("/stand-ins"),
	"POST /stand-ins":           tried(`/stand-ins {"absent": "hanna", "stand_in": "otto", "until": "2999-12-31"}`),
	"DELETE /stand-ins/{id}":    tried("/stand-ins/s-1"),
	"POST /runs/{id}/cancel":    tried("/runs/RUN/cancel"),
	"POST /runs/{id}/migrate":   tried("/runs/RUN/migrate"),
	"POST /runs/{id}/resume":    tried("/runs/RUN/resume"),
	"POST /runs/{id}/retry":     tried("/runs/RUN/retry"),
	"DELETE /notes":             tried("/notes?key=staff"),
	"POST /users":               tried(`/users {"name": "eve", "roles": ["hr"]}`),
	"PATCH /users/{id}":         tried(`/users/otto {"roles": ["hr"]}`),
	"PUT /users/{id}/password":  tried("/users/hanna/password"),
	"DELETE /users/{id}":        tried("/users/hanna"),
	"POST /users/{id}/tokens":   tried("/users/hanna/tokens"),
	"DELETE /users/{id}/tokens": tried("/users/hanna/tokens"),
}

func TestNoRouteOfTheAPITellsWhatIsConfidential(t *testing.T) {
	s := newPersonnelSite(t)
	hanna, otto := s.caller(s.hanna.Token), s.caller(s.otto.Token)
	var described struct{ Paths map[string]value.Object }
	require.NoError(t, value.Unmarshal([]byte(otto(http.MethodGet, "/openapi.json").body), &described))
	var routes []string
	for path, methods := range described.Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" "+path)
		}
	}
	s.probe(routes, apiProbings, hanna, otto)
}

var pageProbings = map[string]probing{
	"GET /{$}":                      tells("/", "/?whose=all", "/?whose=all&search=GUESS", "/?whose=all&workflow=WORKFLOW"),
	"GET /tasks/{id}":               tells("/tasks/TASK"),
	"GET /runs":                     tells("/runs", "/runs?search=GUESS", "/runs?outcome=GUESS", "/runs?workflow=WORKFLOW"),
	"GET /runs/{id}":                tells("/runs/RUN"),
	"GET /transcripts/{id}":         tells("/transcripts/TRANSCRIPT"),
	"GET /report":                   tells("/report", "/report?workflow=WORKFLOW"),
	"GET /views/{id}":               tells("/views/staff", "/views/staff?csv=", "/views/staff?f.iban=GUESS", "/views/broken"),
	"GET /start":                    tells("/start"),
	"GET /start/{id}":               tells("/start/WORKFLOW"),
	"GET /files/{id}/{name}":        tells("/files/FILE/a", "/files/FILE/a?show", "/files/FILE/a?inside=0"),
	"GET /files/{id}/pages/{index}": tells("/files/FILE/pages/0"),
	"GET /stand-ins":                tried("/stand-ins"),
	"GET /account":                  tried("/account"),
	"GET /language/{id}":            tried("/language/en?next=/runs/RUN"),
	"GET /sign-in":                  tried("/sign-in?next=/runs/RUN"),
	"GET /sign-in/sso":              tried("/sign-in/sso"),
	"GET /sign-in/sso/callback":     tried("/sign-in/sso/callback"),
	"/":                             tried("/RUN"),

	"POST /tasks/{id}": tried("/tasks/TASK remark=commented&text=Well", "/tasks/TASK remark=forwarded&to=hanna",
		"/tasks/TASK action=answer", "/tasks/TASK action=answer&f.sure=true", "/tasks/TASK action=edit&f.who=Eve&f.amount=1", "/tasks/TASK action=approve"),
	"POST /runs/{id}/cancel":  tried("/runs/RUN/cancel"),
	"POST /runs/{id}/migrate": tried("/runs/RUN/migrate"),
	"POST /runs/{id}/retry":   tried("/runs/RUN/retry"),
	"POST /start/{id}":        tried("/start/WORKFLOW f.who=Eve"),
	"POST /stand-ins":         tried("/stand-ins absent=hanna&stand_in=otto&until=2999-12-31"),
	"POST /account":           tried("/account"),
	"POST /sign-in":           tried("/sign-in name=otto&password=a+long+password&next=/runs/raise-asks"),
	"POST /sign-out":          tried("/sign-out"),
}

func TestNoPageTellsWhatIsConfidential(t *testing.T) {
	s := newPersonnelSite(t)
	s.probe(pages.Routes(), pageProbings, s.visitor("hanna"), s.visitor("otto"))
}

// A reply is what a request has got in the end.
type reply struct {
	status int
	body   string
}

// An asker sends requests as one person.
type asker func(method string, p probe) reply

func (s *site) asker(client *http.Client, prefix string, header http.Header) asker {
	return func(method string, p probe) reply {
		path, body, _ := strings.Cut(string(p), " ")
		request, err := http.NewRequestWithContext(s.tb.Context(), method, s.api.URL+prefix+path, strings.NewReader(body))
		require.NoError(s.tb, err)
		request.Header = header.Clone()
		response, err := client.Do(request)
		require.NoError(s.tb, err)
		defer response.Body.Close()
		content, err := io.ReadAll(response.Body)
		require.NoError(s.tb, err)
		return reply{response.StatusCode, string(content)}
	}
}

func (s *site) caller(token string) asker {
	return s.asker(http.DefaultClient, "/api/v1", http.Header{"Authorization": {"Bearer " + token}})
}

// visitor signs in to the pages.
func (s *site) visitor(name string) asker {
	jar, err := cookiejar.New(nil)
	require.NoError(s.tb, err)
	ask := s.asker(&http.Client{Jar: jar}, "", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
	form := url.Values{"name": {name}, "password": {password}}
	require.Equal(s.tb, http.StatusOK, ask(http.MethodPost, probe("/sign-in "+form.Encode())).status)
	return ask
}

// A subject fills a blank. One that is hidden has a decoy, which does not exist and must get the same reply.
type subject struct{ name, decoy string }

func hiddenSubject(name string) subject { return subject{name, name[:len(name)-3] + "000"} }

func (s *personnelSite) subjects() map[string][]subject {
	all := map[string][]subject{
		"FILE":     {hiddenSubject(s.letter.SHA256), hiddenSubject(s.slip.SHA256)},
		"WORKFLOW": {hiddenSubject("dismissal"), {name: "raise"}, {name: "farewell"}},
		"GUESS":    {hiddenSubject(dismissed), hiddenSubject(salary), hiddenSubject(bonus), hiddenSubject(iban), hiddenSubject("slip.txt")},
	}
	for _, id := range slices.Concat(s.hidden, s.veiled) {
		of := func(name string) subject { return subject{name: name} }
		if slices.Contains(s.hidden, id) {
			of = hiddenSubject
		}
		run, err := s.api.Show(s.tb.Context(), id)
		require.NoError(s.tb, err)
		all["RUN"] = append(all["RUN"], of(id))
		for _, entry := range run.Timeline {
			if entry.Kind == wire.EntryTask && entry.Task != "" {
				all["TASK"] = append(all["TASK"], of(entry.Task))
			}
			if entry.Transcript != "" {
				all["TRANSCRIPT"] = append(all["TRANSCRIPT"], hiddenSubject(entry.Transcript))
				all["FILE"] = append(all["FILE"], hiddenSubject(entry.Transcript))
			}
		}
	}
	return all
}

var (
	blank = regexp.MustCompile(`RUN|TASK|FILE|TRANSCRIPT|WORKFLOW|GUESS`)
	// secret fits the numbers also as a page formats them, but not inside a hash or a time.
	secret = regexp.MustCompile(`(?i)` + dismissed + `|dismissal|(^|[^\w.])(87\D?654|43\D?219)\b|DE02 ?1203|letter\.txt|slip\.txt`)
)

// probe fails unless every route has its probing, and none tells the outsider a secret or changes a hidden run.
func (s *personnelSite) probe(routes []string, probings map[string]probing, insider, outsider asker) {
	require.ElementsMatch(s.tb, routes, value.Keys(probings), "each route needs a probing")
	subjects, before := s.subjects(), s.hiddenRecords()
	changes := func(route string) bool { return !strings.HasPrefix(route, http.MethodGet) }
	isSignOut := func(route string) bool { return strings.HasSuffix(route, "/sign-out") }
	isCancel := func(route string) bool {
		return strings.HasSuffix(route, "/cancel") || strings.HasSuffix(route, "/retry")
	}
	slices.Sort(routes)
	for _, goesLast := range []func(string) bool{changes, isCancel, isSignOut} {
		routes = append(slices.DeleteFunc(slices.Clone(routes), goesLast), slices.DeleteFunc(routes, func(r string) bool { return !goesLast(r) })...)
	}
	for _, route := range routes {
		method, _, hasMethod := strings.Cut(route, " ")
		if !hasMethod {
			method = http.MethodGet
		}
		told := false
		for _, p := range probings[route].probes {
			about, hasBlank := subjects[blank.FindString(string(p))]
			if !hasBlank {
				about = []subject{{}}
			}
			for _, subject := range about {
				assert.Empty(s.tb, s.learns(outsider, method, p, subject), "%s %s of %s", method, p, subject.name)
				told = told || probings[route].tells && s.learns(insider, method, p, subject) != ""
			}
		}
		assert.Equal(s.tb, probings[route].tells, told, "whether %s tells anything to those who may see it", route)
	}
	assert.Equal(s.tb, before, s.hiddenRecords())
}

// learns returns what a reply gives away, if anything.
func (s *personnelSite) learns(ask asker, method string, p probe, about subject) string {
	got := ask(method, probe(blank.ReplaceAllLiteralString(string(p), about.name)))
	require.Less(s.tb, got.status, http.StatusInternalServerError, "%s %s: %s", method, p, got.body)
	if about.decoy != "" {
		decoy := ask(method, probe(blank.ReplaceAllLiteralString(string(p), about.decoy)))
		got.body, decoy.body = withoutEcho(got.body, about.name), withoutEcho(decoy.body, about.decoy)
		if got != decoy {
			return "that it exists: " + got.body + "\nand not: " + decoy.body
		}
	}
	if found := secret.FindStringIndex(got.body); found != nil {
		return got.body[max(found[0]-200, 0):found[1]]
	}
	return ""
}

func withoutEcho(body, asked string) string {
	return regexp.MustCompile("(?i)"+regexp.QuoteMeta(asked)).ReplaceAllString(body, "?")
}

// hiddenRecords returns the hidden runs as an admin sees them.
func (s *personnelSite) hiddenRecords() (records []string) {
	for _, id := range s.hidden {
		run, err := s.api.Show(s.tb.Context(), id)
		require.NoError(s.tb, err)
		records = append(records, value.JSON(run))
	}
	return records
}
