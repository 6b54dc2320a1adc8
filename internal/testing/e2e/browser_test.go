package e2e_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const password = "a long password"

type browser struct {
	t   *testing.T
	ctx context.Context
}

var pictures = flag.String("pictures", "", "a folder for pictures of the pages that the browser tests inspect")

func newBrowser(t *testing.T) browser { return newBrowserIn(t, "en-GB") }

func newBrowserIn(t *testing.T, language string) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	testkit.Need(t, "chromium", err)
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("accept-lang", language), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return browser{t, ctx}
}

func (b browser) do(actions ...chromedp.Action) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Run(b.ctx, actions...))
}

// press uses the keyboard alone to reach a link or a button, and waits for the page that it leads to.
func (b browser) press(label string) {
	b.t.Helper()
	for focused, tabs := "", 0; !strings.HasPrefix(focused, label); tabs++ {
		require.Less(b.t, tabs, 200, "the keyboard does not reach %q on:\n%s", label, b.text())
		b.do(chromedp.KeyEvent(kb.Tab), chromedp.Evaluate(`document.activeElement.matches("a, button") ? document.activeElement.textContent : ""`, &focused))
	}
	_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(kb.Enter))
	require.NoError(b.t, err)
}

func (b browser) text() (text string) {
	b.do(chromedp.Evaluate(`document.body.innerText`, &text))
	return text
}

func (b browser) signIn(name string) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, chromedp.SendKeys(`[name=name]`, name+kb.Tab+password+kb.Enter, chromedp.ByQuery))
	require.NoError(b.t, err)
}

// enter types into fields, given as pairs of a name and a text, in place of what they hold.
func (b browser) enter(pairs ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		b.do(chromedp.Evaluate(fmt.Sprintf(`{
			const field = [...document.getElementsByName(%q)].at(-1);
			field.focus();
			field.value = %q;
			field.dispatchEvent(new Event("input", {bubbles: true}));
		}`, pair[0], pair[1]), nil))
	}
}

func (b browser) holds(name string) (text string) {
	b.t.Helper()
	b.do(chromedp.Evaluate(fmt.Sprintf(`[...document.getElementsByName(%q)].at(-1).value`, name), &text))
	return text
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(selector, chromedp.ByQuery))
}

func (b browser) await(selector string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(selector, chromedp.ByQuery))
}

// insides finds CEL, JSON, the path of a step, and the name of a tool or a field.
var insides = regexp.MustCompile(`\$\{|[{\[]"|\b(steps|result|args|books|invoice|shop|checked)[.\[][a-z\d]|\b[a-z]+_[a-z]+\b| == |&&`)

// inspect holds the page to what a clerk should see, and to axe-core, at the widths of a desk and a phone.
func (b browser) inspect(name string) {
	b.t.Helper()
	assert.Empty(b.t, insides.FindAllString(b.text(), -1), "%s shows the engine's insides:\n%s", name, b.text())
	b.accessible(name)
}

func (b browser) accessible(name string) {
	b.t.Helper()
	axe, err := os.ReadFile(testkit.NeedEnv(b.t, "BRIDLE_TEST_AXE", "axe-core's axe.min.js"))
	require.NoError(b.t, err)
	const audit = `axe.run().then((found) => found.violations.filter((v) => ["serious", "critical"].includes(v.impact)).map((v) => v.id + ": " + v.nodes[0].html))`
	var findings []string
	var scrollsSideways bool
	var language string
	b.do(chromedp.Evaluate(string(axe), nil), chromedp.Evaluate(`document.documentElement.lang`, &language))
	for _, width := range []int64{390, 1280} {
		b.do(chromedp.EmulateViewport(width, 900), chromedp.Evaluate(`document.documentElement.scrollWidth > innerWidth`, &scrollsSideways))
		assert.False(b.t, scrollsSideways, "%s is wider than %d pixels", name, width)
		if *pictures != "" {
			var picture []byte
			b.do(chromedp.FullScreenshot(&picture, 100))
			require.NoError(b.t, os.WriteFile(filepath.Join(*pictures, fmt.Sprintf("%s-%s-%d.png", name, language, width)), picture, 0o600))
		}
	}
	b.do(chromedp.Evaluate(audit, &findings, func(p *runtime.EvaluateParams) *runtime.EvaluateParams { return p.WithAwaitPromise(true) }))
	assert.Empty(b.t, findings, name)
}

func (s *site) addUser(name string, roles ...string) {
	_, err := s.api.AddUser(s.tb.Context(), people.Account{Person: people.Person{Name: name, Roles: roles, Email: name + "@example.test"}, Password: password})
	require.NoError(s.tb, err)
}
