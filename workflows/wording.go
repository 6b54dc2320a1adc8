package workflows

import (
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// word returns the text of a message that is about to become a value, and so may reach a condition,
// a task's id or a write's key. The history keeps the text, so a later rewording cannot change those.
// Every sentence of Bridle's own that an expression can see must pass through here.
func (f frame) word(m message.Message) (text string) {
	if f.onEngine1() {
		return engine1Text(m)
	}
	must(workflow.SideEffect(f.ctx, func(workflow.Context) any { return m.Text }).Get(&text))
	return text
}

// withError lets expressions see a failure as the variable error.
func (f frame) withError(failure *wire.Failure) frame {
	return f.with("error", value.Merge(failure.Value(), value.Object{"message": f.word(failure.Said())}))
}
