package pages

import (
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

const cookieName = "bridle-session"

func (v *visit) session() string {
	if cookie, err := v.r.Cookie(cookieName); err == nil {
		return cookie.Value
	}
	return ""
}

func (v *visit) signedIn(page func(*visit) error) (err error) {
	v.User, err = v.engine.People.Bearer(v.r.Context(), v.session())
	if err != nil {
		return err
	}
	if v.User.Name == "" && v.r.Method == http.MethodGet {
		return v.redirect("/sign-in?next=" + url.QueryEscape(v.r.URL.RequestURI()))
	} else if v.User.Name == "" {
		return v.render(http.StatusUnauthorized, "sign-in", "Sign in", signInPage{Problem: "You were signed out, so nothing was done."})
	}
	v.records, v.project = v.engine.For(v.User), v.engine.Project.Current()
	v.zone, v.Faults = v.project.Calendar().Location(), v.records.Faults()
	return page(v)
}

// isLocal reports whether the browser is on this machine, where there is no network to listen in on.
func (v *visit) isLocal() bool {
	host := (&url.URL{Host: v.r.Host}).Hostname()
	return !strings.HasPrefix(v.address, "https:") && v.r.Header.Get("X-Forwarded-Proto") != "https" && (host == "localhost" || net.ParseIP(host).IsLoopback())
}

func (v *visit) setSession(token string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{Name: cookieName, Value: token, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: !v.isLocal()})
}

type signInPage struct {
	Name, Next, Problem string
	Nobody, NeedsHTTPS  bool
}

func (v *visit) signInForm() error {
	users, err := v.engine.People.Everyone(v.r.Context())
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "sign-in", "Sign in", signInPage{
		Next: v.Query("next"), Nobody: len(users) == 0, NeedsHTTPS: !v.isLocal() && !strings.HasPrefix(v.address, "https:"),
	})
}

// ownPath leaves out what a browser would read as another host.
var ownPath = regexp.MustCompile(`^/\w[\w/%.?=&+:@~-]*$`)

func (v *visit) signIn() error {
	if err := v.readForm(maxForm); err != nil {
		return err
	}
	page := signInPage{Name: strings.TrimSpace(v.r.PostFormValue("name")), Next: v.r.PostFormValue("next")}
	client, _, _ := net.SplitHostPort(v.r.RemoteAddr)
	refund, allowed := v.guesses.take(string(wire.PersonIDOf(page.Name)), client)
	if !allowed {
		page.Problem = "Too many failed attempts. Wait a minute."
		v.w.Header().Set("Retry-After", "60")
		return v.render(http.StatusTooManyRequests, "sign-in", "Sign in", page)
	}
	token, err := v.engine.People.SignIn(v.r.Context(), page.Name, v.r.PostFormValue("password"))
	if err != nil {
		return err
	} else if token == "" {
		page.Problem = "The name or the password is wrong."
		return v.render(http.StatusUnauthorized, "sign-in", "Sign in", page)
	}
	refund()
	v.setSession(token, int(people.SessionLength.Seconds()))
	if !ownPath.MatchString(page.Next) {
		page.Next = "/"
	}
	return v.redirect(page.Next)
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
