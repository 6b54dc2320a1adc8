package pages

import (
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

const cookieName = "bridle-session"

// openRoutes need no sign-in.
var openRoutes = map[string]func(*visit) error{
	"GET /language/{id}":           (*visit).chooseLanguage,
	"GET /sign-in":                 (*visit).signInForm,
	"POST /sign-in":                (*visit).signIn,
	"GET " + ssoPath:               (*visit).goToProvider,
	"GET " + ssoPath + "/callback": (*visit).comeFromProvider,
}

// Routes lists the pattern of every page.
func Routes() []string { return slices.Concat(value.Keys(openRoutes), value.Keys(routes)) }

func (v *visit) session() string { return v.cookie(cookieName) }

func (v *visit) signedIn(page func(*visit) error) (err error) {
	v.User, err = v.engine.People.Bearer(v.r.Context(), v.session())
	if err != nil {
		return err
	}
	if v.User.Name == "" && v.r.Method == http.MethodGet {
		return v.redirect("/sign-in?next=" + url.QueryEscape(v.r.URL.RequestURI()))
	} else if v.User.Name == "" {
		return v.renderSignIn(http.StatusUnauthorized, signInPage{Next: v.formAddress(), Problem: v.Say("You were signed out, so nothing was done.")})
	}
	v.records, v.project = v.engine.For(v.User), v.engine.Project.Current()
	v.zone, v.Faults = v.project.Calendar().Location(), v.records.Faults()
	return page(v)
}

// formAddress is that of the page whose form was sent.
func (v *visit) formAddress() string {
	if from, err := url.Parse(v.r.Referer()); err == nil && from.Path != "" {
		return from.RequestURI()
	}
	return v.Here()
}

// isLocal reports whether the browser is on this machine, where there is no network to listen in on.
func (v *visit) isLocal() bool {
	host := (&url.URL{Host: v.r.Host}).Hostname()
	return !strings.HasPrefix(v.address, "https:") && v.r.Header.Get("X-Forwarded-Proto") != "https" && (host == "localhost" || net.ParseIP(host).IsLoopback())
}

func (v *visit) setSession(token string, seconds int) { v.setCookie(cookieName, token, "/", seconds) }

type signInPage struct {
	Name, Next, Problem     string
	SSO, Nobody, NeedsHTTPS bool
}

func (v *visit) signInForm() error {
	return v.renderSignIn(http.StatusOK, signInPage{Next: v.Query("next")})
}

func (v *visit) renderSignIn(status int, page signInPage) error {
	users, err := v.engine.People.Everyone(v.r.Context())
	if err != nil {
		return err
	}
	page.SSO = v.engine.Project.Current().SSO != nil
	page.Nobody = !slices.ContainsFunc(users, func(user people.Person) bool { return !user.SSO })
	page.NeedsHTTPS = !v.isLocal() && !strings.HasPrefix(v.address, "https:")
	return v.render(status, "sign-in", v.Say("Sign in"), page)
}

// ownPath leaves out what a browser would read as another host.
var ownPath = regexp.MustCompile(`^/[\w?][\w/%.?=&+:@~-]*$`)

func (v *visit) signIn() error {
	if err := v.readForm(maxForm); err != nil {
		return err
	}
	page := signInPage{Name: strings.TrimSpace(v.r.PostFormValue("name")), Next: v.r.PostFormValue("next")}
	refund, refusal := v.guess(page.Name)
	if refusal != "" {
		page.Problem = refusal
		return v.renderSignIn(http.StatusTooManyRequests, page)
	}
	token, err := v.engine.People.SignIn(v.r.Context(), page.Name, v.r.PostFormValue("password"))
	if err != nil {
		return err
	} else if token == "" {
		page.Problem = v.Say("The name or the password is wrong.")
		return v.renderSignIn(http.StatusUnauthorized, page)
	}
	refund()
	return v.enter(token, page.Next)
}

// guess counts an attempt at someone's password, unless it says why there can be none now.
func (v *visit) guess(name string) (refund func(), refusal string) {
	client, _, _ := net.SplitHostPort(v.r.RemoteAddr)
	refund, allowed := v.guesses.take(string(wire.PersonIDOf(name)), client)
	if !allowed {
		v.w.Header().Set("Retry-After", "60")
		return nil, v.Say("Too many failed attempts. Wait a minute.")
	}
	return refund, ""
}

// enter gives the browser its session, and sends it on to a page.
func (v *visit) enter(token, next string) error {
	v.setSession(token, int(people.SessionLength.Seconds()))
	if !ownPath.MatchString(next) {
		next = "/"
	}
	return v.redirect(next)
}

func (v *visit) signOut() error {
	if err := v.engine.People.SignOut(v.r.Context(), v.session()); err != nil {
		return err
	}
	v.setSession("", -1)
	return v.redirect("/sign-in")
}

// guesses limits failed sign-ins: five for a name and then one a minute; fifty for a client and then one a second.
type guesses struct {
	mu   sync.Mutex
	left *lru.Cache[string, *rate.Limiter]
}

func newGuesses() *guesses {
	left, _ := lru.New[string, *rate.Limiter](100_000)
	return &guesses{left: left}
}

// take counts an attempt before it is made, so that attempts side by side cannot get past the limit.
func (g *guesses) take(name, client string) (refund func(), allowed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	reserve := func(key string, every time.Duration, burst int) *rate.Reservation {
		g.left.ContainsOrAdd(key, rate.NewLimiter(rate.Every(every), burst))
		limiter, _ := g.left.Get(key)
		return limiter.ReserveN(now, 1)
	}
	byClient := reserve("client "+client, time.Second, 50)
	if byClient.DelayFrom(now) > 0 { // and it cannot crowd the names out
		byClient.CancelAt(now)
		return nil, false
	}
	byName := reserve("name "+name, time.Minute, 5)
	refund = func() {
		byName.CancelAt(now)
		byClient.CancelAt(now)
	}
	allowed = byName.DelayFrom(now) == 0
	if !allowed {
		refund()
	}
	return refund, allowed
}
