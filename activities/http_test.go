package activities

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestArgumentsStayInTheirPlaceInARequest(t *testing.T) {
	var requests atomic.Int64
	d := newDesk(t, `
connections: {api: {http: {base_url: `+serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, value.JSON([]string{strings.TrimPrefix(r.URL.Path, "/v1/"), r.URL.Query().Get("q"), r.Header.Get("X-Note"), r.PostFormValue("f")}))
	})+`/v1}}}
tools:
  echo:
    effect: write
    idempotent: true
    connection: api
    input: {text: string}
    http: {method: POST, path: "${args.text}", query: {q: "${args.text}"}, headers: {X-Note: "${args.text}"}, form: {f: "${args.text}"}}`)

	for _, text := range []string{hostile, "http://elsewhere.invalid/", "//elsewhere.invalid"} {
		assert.Equal(t, value.JSON([]string{text, text, text, text}), d.gives("echo", with("text", text)))
	}
	d.refuses("echo", with("text", "a\r\nX-Admin: yes"), wire.Invalid, "line break")
	for _, text := range []string{"..", "../admin", `a\..\admin`, ""} {
		d.refuses("echo", with("text", text), wire.Invalid, "would change which resource")
	}
	assert.EqualValues(t, 3, requests.Load())
}

const whoami = `
tools: {whoami: {effect: read, connection: api, http: {method: GET, path: /me}}}`

func TestCredentialsAreSentAndNeverComeBack(t *testing.T) {
	t.Setenv("SECRET", "s3cret")
	for auth, header := range map[string]string{
		`{bearer: "${env.SECRET}"}`:                      "Bearer s3cret",
		`{basic: {user: ap, password: "${env.SECRET}"}}`: "Basic YXA6czNjcmV0",
	} {
		d := newDesk(t, "\nconnections: {api: {http: {auth: "+auth+", base_url: "+serve(t, func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, header, r.Header.Get("Authorization"))
			fmt.Fprint(w, header)
		})+"}}}"+whoami)
		assert.NotContains(t, d.gives("whoami", "{}"), strings.Fields(header)[1])
	}
	newDesk(t, "\nconnections: {api: {http: {auth: {bearer: \"${env.UNSET}\"}, base_url: http://127.0.0.1:1}}}"+whoami).
		refuses("whoami", "{}", wire.Forbidden, "needs the environment variable UNSET")
}

func TestTextComesThroughAsItIs(t *testing.T) {
	t.Setenv("COMPANY", "1000")
	t.Setenv("SECRET", "s3cret")
	d := newDesk(t, `
connections: {api: {http: {headers: {X-Company-Key: "${env.COMPANY}"}, base_url: "`+serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json; charset=ISO-8859-1")
		fmt.Fprintf(w, "[%q, \"M\xfcller\"]", r.RequestURI)
	})+`?api_key=${env.SECRET}"}}}
tools: {get: {effect: read, connection: api, input: {id: string}, http: {method: GET, path: "/überweisungen/${args.id}"}}}`)
	assert.Equal(t, `["/%C3%BCberweisungen/21000%2F1?api_key=[hidden]","Müller"]`, d.gives("get", with("id", "21000/1")))
}

func TestOAuth2KeepsATokenUntilItIsRefused(t *testing.T) {
	var issued, valid atomic.Int64
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, secret, _ := r.BasicAuth()
		switch {
		case r.URL.Path == "/token" && secret == "s3cret" && r.FormValue("scope") == "ap":
			valid.Store(issued.Add(1))
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"access_token": "token-%d", "expires_in": 3600}`, valid.Load())
		case r.URL.Path == "/token":
			http.Error(w, "invalid_client", http.StatusBadRequest)
		case r.Header.Get("Authorization") != fmt.Sprint("Bearer token-", valid.Load()):
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	d := newDesk(t, `
connections: {api: {http: {base_url: `+address+`, auth: {oauth2: {token_url: `+address+`/token, client_id: a, client_secret: "${env.SECRET}", scopes: ap}}}}}`+whoami)

	t.Setenv("SECRET", "wrong")
	d.refuses("whoami", "{}", wire.Forbidden, "invalid_client")
	t.Setenv("SECRET", "s3cret")
	d.gives("whoami", "{}")
	d.gives("whoami", "{}")
	assert.EqualValues(t, 1, issued.Load())
	valid.Store(0)
	d.refuses("whoami", "{}", wire.Unavailable, "gets a new one")
	d.gives("whoami", "{}")
}

func TestPages(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a link was followed to another host") })
	d := newDesk(t, `
connections: {api: {http: {base_url: `+serve(t, func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.FormValue("from"))
		page := value.Object{"items": []int{1, 2, 3, 4, 5}[from:min(from+2, 5)], "foreign": elsewhere}
		if from+2 < 5 {
			page["next"] = fmt.Sprintf("/list?from=%d&filter=a b", from+2)
			w.Header().Set("Link", fmt.Sprintf(`</list>; rel="first", </x>; rel="next-archive", </list?from=%d>; rel = "last Next"`, from+2))
		}
		fmt.Fprint(w, value.JSON(page))
	})+`}}}
tools:
  header: &list {effect: read, connection: api, http: &get {method: GET, path: /list, pages: response.body.items}}
  link: {<<: *list, http: {<<: *get, pages: {items: response.body.items, link: "${response.body.?next.orValue(null)}"}}}
  offset: {<<: *list, http: {<<: *get, pages: {items: response.body.items, query: {from: "${count}"}}}}
  cursor: {<<: *list, http: {<<: *get, pages: {items: response.body.items, while: has(response.body.next), query: {from: "${items[1]}"}}}}
  short: {<<: *list, http: {<<: *get, pages: {items: response.body.items, max: 2}}}
  foreign: {<<: *list, http: {<<: *get, pages: {items: response.body.items, link: "${response.body.foreign}"}}}`)

	for _, tool := range []string{"header", "link", "offset", "cursor"} {
		assert.Equal(t, "[1,2,3,4,5]", d.gives(tool, "{}"), tool)
	}
	_ = d.fails("short", "{}", wire.Limit, "over 2 pages")
	_ = d.fails("foreign", "{}", wire.Invalid, "own host")
}

func TestOutcomes(t *testing.T) {
	d := newDesk(t, `
connections: {api: {http: {base_url: `+serve(t, func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.FormValue("status"))
		w.Header().Set("Location", "/again")
		w.WriteHeader(status)
		if r.FormValue("body") == "endless" {
			_, _ = io.Copy(w, io.LimitReader(rand.Reader, 33<<20))
		}
		fmt.Fprint(w, r.FormValue("body"))
	})+`}}}
tools:
  post:
    effect: write
    idempotent: true
    connection: api
    input: {status: integer, body: string}
    http: {method: POST, path: /, query: {status: "${args.status}", body: "${args.body}"}}
    outcomes:
      - {when: response.status == 409 && has(response.body.existing), then: ok, result: "${response.body.existing}"}
      - {when: response.status == 409, then: unknown}
      - {when: has(response.body.fault), then: rejected, message: "${response.body.fault}"}
      - {when: response.body.busy, then: rate_limited}`)
	reply := func(status int, body string) string { return value.JSON(value.Object{"status": status, "body": body}) }

	assert.Equal(t, `{"busy":false,"total":12345678901234567.10}`, d.gives("post", reply(200, `{"busy": false, "total": 12345678901234567.10}`)))
	assert.Equal(t, "7", d.gives("post", reply(409, `{"existing": 7}`)))
	d.leavesOpen("post", reply(409, "{}"), wire.Unavailable, "post answered")
	d.refuses("post", reply(200, `{"fault": "Period closed."}`), wire.Rejected, "Period closed.")
	d.refuses("post", reply(200, `{"busy": true}`), wire.RateLimited, "busy")
	d.leavesOpen("post", reply(200, "{}"), wire.Invalid, "an outcome of post failed")
	d.leavesOpen("post", reply(502, "Bad gateway"), wire.Unavailable, "502")
	d.refuses("post", reply(422, "{}"), wire.Rejected, "422")
	d.leavesOpen("post", reply(406, "{}"), wire.Rejected, "406")
	d.leavesOpen("post", reply(499, "{}"), wire.Rejected, "499")
	d.leavesOpen("post", reply(307, ""), wire.Rejected, "307")
	d.leavesOpen("post", reply(200, "endless"), wire.Limit, "over 32 MB")
}
