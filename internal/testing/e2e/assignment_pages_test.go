package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

// fill puts values into the fields of one form, given as pairs of a name and a text.
func (b browser) fill(form string, pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.do(chromedp.SetValue(form+" [name="+pairs[i]+"]", pairs[i+1], chromedp.ByQuery))
	}
}

func TestATaskIsForwardedInABrowser(t *testing.T) {
	type words struct{ question, waits, reply, forward, forwarded, refused, none, standIns, save, early, inPlace, approve, approved, signOut string }
	for language, says := range map[string]words{
		"de-DE": {
			"Rückfrage senden", "Rückfrage an Sie", "Antwort senden", "Weiterleiten", "an mia weitergeleitet", "Es gibt kein Konto", "Hier ist keine Aufgabe",
			"Vertretungen", "Vertretung speichern", "nicht vor dem 31.12.2999", "in Vertretung für mia", "Freigeben", "In Vertretung für mia.", "Abmelden",
		},
		"en-GB": {
			"Send the question", "waits for your reply", "Send the reply", "Forward", "forwarded to mia", "There is no user", "No task here",
			"Stand-ins", "Save the stand-in", "cannot be before 31 Dec 2999", "in place of mia", "Approve", "In place of mia.", "Sign out",
		},
	} {
		t.Run(language, func(t *testing.T) {
			s, b := erpSite(t, `
input: {owner: string}
steps: [{id: q, ask: {title: Release the pipes, by: {people: "${input.owner}"}, forward_to: manager, output: {approved: boolean}}}]`), newBrowserIn(t, language)
			s.startWorker()
			for name, role := range map[string]string{"anna": "staff", "sam": "staff", "mia": "manager", "moe": "manager"} {
				s.addUser(name, role)
			}
			s.addUser("carl")
			s.task(s.start("main", `{"owner": "anna"}`))
			b.do(chromedp.Navigate(s.api.URL))
			become := func(name string) {
				b.press(says.signOut)
				b.signIn(name)
			}

			b.signIn("anna")
			b.press("Release the pipes")
			b.click("#ask summary")
			b.fill("#ask", "to", "carl", "text", "Were they <b>delivered</b>?")
			b.press(says.question)
			become("carl")
			assert.Contains(t, b.text(), says.waits)
			b.inspect("asked-inbox")
			b.press("Release the pipes")
			assert.Contains(t, b.text(), "Were they <b>delivered</b>?")
			b.inspect("asked")
			b.enter("text", "On Monday.")
			b.press(says.reply)

			become("anna")
			b.press("Release the pipes")
			assert.Contains(t, b.text(), "On Monday.")
			b.click("#forward summary")
			var choices []string
			b.do(chromedp.Evaluate(`[...document.querySelectorAll("#forward option")].map((option) => option.value)`, &choices))
			assert.Equal(t, []string{"", "mia", "moe"}, choices)
			b.enter("to", "moe", "text", "Your cost centre.")
			s.succeeds("user", "remove", "moe")
			b.press(says.forward)
			assert.Contains(t, b.text(), says.refused)
			assert.Equal(t, "Your cost centre.", b.holds("text"))
			b.enter("to", "mia")
			b.inspect("forwarding")
			b.press(says.forward)
			assert.Contains(t, b.text(), says.forwarded)
			assert.Empty(t, b.holds("text"))
			b.do(chromedp.Navigate(s.api.URL))
			assert.Contains(t, b.text(), says.none)

			become("mia")
			b.press(says.standIns)
			today := b.holds("from")
			b.enter("stand_in", "sam", "from", farOff, "until", "2998-01-01")
			b.press(says.save)
			assert.Contains(t, b.text(), says.early)
			b.enter("from", today)
			b.press(says.save)
			b.inspect("stand-ins")

			become("sam")
			b.press("Release the pipes")
			assert.Contains(t, b.text(), says.inPlace)
			b.inspect("standing-in")
			b.press(says.approve)
			b.await("#status.completed")
			assert.Contains(t, b.text(), says.approved)
		})
	}
}
