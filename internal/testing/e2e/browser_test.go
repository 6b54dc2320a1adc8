package e2e_test

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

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

func newBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	testkit.Need(t, "chromium", err)
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), patience)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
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
	b.do(chromedp.SendKeys(`[name=name]`, name+kb.Tab+password, chromedp.ByQuery))
	b.press("Sign in")
}

func (s *site) addUser(name string, roles ...string) {
	_, err := s.api.AddUser(s.tb.Context(), people.Account{Person: people.Person{Name: name, Roles: roles, Email: name + "@example.test"}, Password: password})
	require.NoError(s.tb, err)
}

func TestTwoPeopleApproveAnInvoiceInABrowser(t *testing.T) {
	s, b := builtInSite(t), newBrowser(t)
	s.edit("bridle.yaml", "four_eyes_limit: 50000", "four_eyes_limit: 20000")
	s.edit("samples/6-large.xml", "HT-90877", "&lt;b&gt;HT-90877")
	s.startWorker()
	s.addUser("anna", "controller")
	s.addUser("ben", "controller")

	b.do(chromedp.Navigate(s.api.URL + "/start/invoice-check"))
	b.signIn("anna")
	b.do(chromedp.SetUploadFiles(`[type=file]`, []string{s.path("samples/6-large.xml")}, chromedp.ByQuery), chromedp.Focus(`[type=file]`, chromedp.ByQuery))
	b.press("Start")
	b.do(chromedp.WaitVisible(`#status.waiting`, chromedp.ByQuery))
	b.press("Approve books.post")
	assert.Contains(t, b.text(), "<b>HT-90877")
	b.press("Approve")
	assert.Contains(t, b.text(), "Waits for a person")
	b.press("Inbox")
	assert.Contains(t, b.text(), "No task here")
	b.press("Sign out")

	b.signIn("ben")
	b.press("Approve books.post")
	assert.Contains(t, b.text(), "Approved by anna")
	b.press("Approve")
	b.do(chromedp.WaitVisible(`#status.completed`, chromedp.ByQuery))
	assert.Contains(t, b.text(), "Posted <b>HT-90877")

	assert.Regexp(t, `(?s)decision,anna,.*books.post,approved by anna,.*20468.*decision,ben,.*written,step,.*books.post`, s.succeeds("audit"))
}
