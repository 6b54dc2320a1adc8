package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/analysis/study"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

// Client uses the API. An error that the engine gave is a *wire.Failure.
type Client struct{ URL, Token string }

func request[T any](ctx context.Context, c Client, method, path string, body []byte) (result T, status int, err error) {
	r, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(c.URL, "/")+prefix+path, bytes.NewReader(body))
	if err != nil {
		return result, 0, fmt.Errorf("%q is not the address of a worker: %w", c.URL, err)
	}
	r.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return result, 0, fmt.Errorf("no answer from the worker; start it, or name another in BRIDLE_URL: %w", err)
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if err != nil {
		return result, 0, fmt.Errorf("the worker's answer broke off: %w", err)
	}
	if content, isFile := any(&result).(*[]byte); isFile && response.StatusCode == http.StatusOK {
		*content = body
		return result, response.StatusCode, nil
	}
	var p problem
	if ok := response.StatusCode/100 == 2; ok && value.Unmarshal(body, &result) == nil {
		return result, response.StatusCode, nil
	} else if !ok && value.Unmarshal(body, &p) == nil && p.Error != nil {
		return result, response.StatusCode, p.Error
	}
	return result, response.StatusCode, fmt.Errorf("%s does not answer like a Bridle worker (%s); check BRIDLE_URL", c.URL, response.Status)
}

func get[T any](ctx context.Context, c Client, path string, query url.Values) (T, error) {
	result, _, err := request[T](ctx, c, http.MethodGet, path+"?"+query.Encode(), nil)
	return result, err
}

func post[T any](ctx context.Context, c Client, path string, body any) (T, error) {
	result, _, err := request[T](ctx, c, http.MethodPost, path, []byte(value.JSON(body)))
	return result, err
}

// Catalog returns what the worker's project offers.
func (c Client) Catalog(ctx context.Context) (api.Catalog, error) {
	return get[api.Catalog](ctx, c, "/catalog", nil)
}

// Upload stores a file.
func (c Client) Upload(ctx context.Context, name string, content []byte) (value.File, error) {
	file, _, err := request[value.File](ctx, c, http.MethodPost, "/files?name="+url.QueryEscape(name), content)
	return file, err
}

// Download returns a stored file.
func (c Client) Download(ctx context.Context, file value.File) ([]byte, error) {
	return get[[]byte](ctx, c, "/files/"+url.PathEscape(file.SHA256), nil)
}

// Call tries a read tool.
func (c Client) Call(ctx context.Context, tool string, args value.Object) (any, error) {
	return post[any](ctx, c, "/tools/"+url.PathEscape(tool)+"/call", args)
}

// Rank says when a run with this input starts among those for files that were given together.
func (c Client) Rank(ctx context.Context, workflow string, input value.Object) (int, error) {
	return post[int](ctx, c, "/workflows/"+url.PathEscape(workflow)+"/rank", input)
}

// Start begins a run, or returns the one that has the request's id. It chooses
// an id if there is none, so that it can name the run when the answer is lost.
func (c Client) Start(ctx context.Context, wanted api.StartRequest) (run wire.Run, started bool, err error) {
	wanted = wanted.WithID()
	run, status, err := request[wire.Run](ctx, c, http.MethodPost, "/runs", []byte(value.JSON(wanted)))
	if _, answered := errors.AsType[*wire.Failure](err); err != nil && !answered {
		err = api.MayHaveStarted(wanted.ID, err)
	}
	return run, status == http.StatusCreated, err
}

// Follow returns a run once it has nothing to do, or when the time is up.
func (c Client) Follow(ctx context.Context, id string, atMost time.Duration) (wire.Run, error) {
	return get[wire.Run](ctx, c, "/runs/"+url.PathEscape(id), url.Values{"follow": {atMost.String()}})
}

// Show returns a run with its timeline.
func (c Client) Show(ctx context.Context, id string) (wire.Run, error) {
	return get[wire.Run](ctx, c, "/runs/"+url.PathEscape(id), url.Values{"timeline": {"true"}})
}

// Runs returns the newest runs that fit, oldest first.
func (c Client) Runs(ctx context.Context, f api.RunFilter) ([]wire.Run, error) {
	return get[[]wire.Run](ctx, c, "/runs", url.Values{
		"status": {string(f.Status)}, "workflow": {f.Workflow}, "parent": {f.Parent}, "search": {f.Search}, "outcome": {f.Outcome},
		"task": {string(f.Task)}, "open": {strconv.FormatBool(f.Open)}, "brief": {strconv.FormatBool(f.Brief)}, "limit": {strconv.Itoa(f.Limit)},
	})
}

// Cancel asks a run to stop.
func (c Client) Cancel(ctx context.Context, id string, wanted api.CancelRequest) (wire.Run, error) {
	return post[wire.Run](ctx, c, "/runs/"+url.PathEscape(id)+"/cancel", wanted)
}

// Retry starts a failed or cancelled run again.
func (c Client) Retry(ctx context.Context, id string, wanted api.RetryRequest) (wire.Run, error) {
	return post[wire.Run](ctx, c, "/runs/"+url.PathEscape(id)+"/retry", wanted)
}

// Resume has a paused run go on.
func (c Client) Resume(ctx context.Context, id string, wanted api.ResumeRequest) (wire.Run, error) {
	return post[wire.Run](ctx, c, "/runs/"+url.PathEscape(id)+"/resume", wanted)
}

// Migrate moves a run to today's definitions.
func (c Client) Migrate(ctx context.Context, id string, wanted api.MigrateRequest) (wire.Run, error) {
	return post[wire.Run](ctx, c, "/runs/"+url.PathEscape(id)+"/migrate", wanted)
}

// Send delivers an event, and returns the ids of the runs that it woke.
func (c Client) Send(ctx context.Context, event wire.Event) ([]string, error) {
	answer, err := post[woken](ctx, c, "/events", event)
	return answer.Runs, err
}

// Inbox returns the open tasks.
func (c Client) Inbox(ctx context.Context) ([]wire.Task, error) {
	return get[[]wire.Task](ctx, c, "/tasks", nil)
}

// Task returns a task in any state.
func (c Client) Task(ctx context.Context, id string) (wire.Task, error) {
	return get[wire.Task](ctx, c, "/tasks/"+url.PathEscape(id), nil)
}

// Decide returns the task's run once that has taken the decision.
func (c Client) Decide(ctx context.Context, decision wire.Decision) (wire.Run, error) {
	route, body := verdictOf(decision)
	return post[wire.Run](ctx, c, "/tasks/"+url.PathEscape(decision.Task)+"/"+route, body)
}

// Notes returns agents' notes under a key, or with none, all of them.
func (c Client) Notes(ctx context.Context, key string) ([]wire.Note, error) {
	return get[[]wire.Note](ctx, c, "/notes", url.Values{"key": {key}})
}

// Forget deletes the notes under a key.
func (c Client) Forget(ctx context.Context, key string) error {
	return c.delete(ctx, "/notes?key="+url.QueryEscape(key))
}

func (c Client) delete(ctx context.Context, path string) error {
	_, _, err := request[struct{}](ctx, c, http.MethodDelete, path, nil)
	return err
}

// Audit returns the page of the audit trail that follows a record's number.
func (c Client) Audit(ctx context.Context, after int64, since time.Time) ([]api.AuditRecord, error) {
	return get[[]api.AuditRecord](ctx, c, "/audit", url.Values{"after": {strconv.FormatInt(after, 10)}, "since": {since.Format(time.RFC3339)}})
}

// Transcript returns what a model had before it, and what it said.
func (c Client) Transcript(ctx context.Context, hash string) ([]wire.Message, error) {
	return get[[]wire.Message](ctx, c, "/transcripts/"+url.PathEscape(hash), nil)
}

// Report sums up the runs since a time. An empty workflow selects all.
func (c Client) Report(ctx context.Context, workflow string, since time.Time) ([]study.WorkflowReport, error) {
	return get[[]study.WorkflowReport](ctx, c, "/report", url.Values{"workflow": {workflow}, "since": {since.Format(time.RFC3339)}})
}

// Advise says, from the runs since a time, which steps should change hands.
func (c Client) Advise(ctx context.Context, workflow string, since time.Time) ([]study.Advice, error) {
	return get[[]study.Advice](ctx, c, "/advice", url.Values{"workflow": {workflow}, "since": {since.Format(time.RFC3339)}})
}

// Users lists them.
func (c Client) Users(ctx context.Context) ([]people.Person, error) {
	return get[[]people.Person](ctx, c, "/users", nil)
}

// AddUser returns the password if it has made one up.
func (c Client) AddUser(ctx context.Context, account people.Account) (people.Account, error) {
	return post[people.Account](ctx, c, "/users", account)
}

// ChangeUser returns the person as they are now.
func (c Client) ChangeUser(ctx context.Context, name string, change people.Change) (people.Person, error) {
	person, _, err := request[people.Person](ctx, c, http.MethodPatch, "/users/"+url.PathEscape(name), []byte(value.JSON(change)))
	return person, err
}

// SetPassword returns the password if it has made one up.
func (c Client) SetPassword(ctx context.Context, name, password string) (people.Account, error) {
	account, _, err := request[people.Account](ctx, c, http.MethodPut, "/users/"+url.PathEscape(name)+"/password", []byte(value.JSON(newPassword{password})))
	return account, err
}

// RemoveUser also ends their sessions and tokens.
func (c Client) RemoveUser(ctx context.Context, name string) error {
	return c.delete(ctx, "/users/"+url.PathEscape(name))
}

// IssueToken makes a token with a user's roles.
func (c Client) IssueToken(ctx context.Context, name string) (people.Account, error) {
	return post[people.Account](ctx, c, "/users/"+url.PathEscape(name)+"/tokens", nil)
}

// RevokeTokens ends a user's tokens and sessions.
func (c Client) RevokeTokens(ctx context.Context, name string) error {
	return c.delete(ctx, "/users/"+url.PathEscape(name)+"/tokens")
}
