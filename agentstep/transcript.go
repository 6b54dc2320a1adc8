package agentstep

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools/secrets"
)

// A transcript is a chain of parts, each of which names the one before it.
type transcript struct {
	hash, headHash string
	head           wire.TranscriptPart
	tail           []wire.Message
	// later has the tools that were offered after the beginning.
	later []wire.Offer
}

func (t transcript) offers() []wire.Offer {
	isReplaced := func(first wire.Offer) bool {
		return slices.ContainsFunc(t.later, func(later wire.Offer) bool { return later.Name == first.Name })
	}
	return append(slices.DeleteFunc(slices.Clone(t.head.Offers), isReplaced), t.later...)
}

func (m *Models) keep(ctx context.Context, part wire.TranscriptPart) (string, error) {
	return m.store.PutBlob(context.WithoutCancel(ctx), []byte(value.JSON(part)))
}

func (m *Models) load(ctx context.Context, hash string) (transcript, error) {
	parts, err := m.store.TranscriptParts(ctx, hash)
	if err != nil {
		return transcript{}, fmt.Errorf("load the transcript: %w", err)
	}
	t := transcript{hash: hash, headHash: hash, head: parts[0]}
	for i, part := range parts[1:] {
		t.tail = append(t.tail, part.Messages...)
		if part.Offers != nil {
			t.later = part.Offers
		}
		if i == 0 {
			t.headHash = part.After
		}
	}
	return t, m.loadImages(ctx, t.head.Messages)
}

func (m *Models) loadImages(ctx context.Context, messages []wire.Message) error {
	for _, message := range messages {
		for i, image := range message.Images {
			content, err := m.store.Blob(ctx, image.Blob)
			if err != nil {
				return fmt.Errorf("load an image of the transcript: %w", err)
			}
			message.Images[i].URL = "data:" + http.DetectContentType(content) + ";base64," + base64.StdEncoding.EncodeToString(content)
		}
	}
	return nil
}

// A window is a model's context window, in bytes of text. Tokenizers differ,
// so it assumes few bytes to a token, and an overflow error corrects it.
type window int

const (
	bytesPerToken = 3
	// perMessage covers a message's role and brackets.
	perMessage = 20
	perImage   = 1500 * bytesPerToken
)

func (m *Models) window(target wire.TargetModel) window {
	tokens := plan.DefaultContextWindow
	if model := m.models()[target.Model]; model != nil {
		tokens, _ = windowOf(model) // A turn reports a wrong one.
	}
	if target.Window > 0 {
		tokens = min(tokens, target.Window)
	}
	return window(tokens * bytesPerToken)
}

func windowOf(model *plan.Model) (tokens int, _ *wire.Failure) {
	text := cmp.Or(new(secrets.Keeper).Text(expr.Text(model.ContextWindow), ""), strconv.Itoa(plan.DefaultContextWindow))
	tokens, err := strconv.Atoi(text)
	if err != nil || tokens < plan.SmallestContextWindow {
		return plan.DefaultContextWindow, wire.Fail(wire.Forbidden, "bad_context_window",
			"the context_window is {text:q}; give a number of tokens, of at least {limit}", text, plan.SmallestContextWindow)
	}
	return tokens, nil
}

func (w window) tokens() int           { return int(w) / bytesPerToken }
func (w window) share(percent int) int { return int(w) * percent / 100 }

// surelyFull is a size that not even plain English prose would fit in.
func (w window) surelyFull() int { return w.share(170) }

// below returns the window to assume after text of the size did not fit.
func (w window) below(size int) window {
	const smallest = 500 * bytesPerToken
	return window(max(min(int(w), size)*4/5, smallest))
}

func sizeOf(messages []wire.Message) int {
	size := 0
	for _, m := range messages {
		size += perMessage + len(m.Text) + perImage*len(m.Images)
		for _, call := range m.Calls {
			size += perMessage + len(call.ID) + len(call.Name) + len(call.Arguments)
		}
	}
	return size
}

func (t transcript) headSize() int { return sizeOf(t.head.Messages) + len(value.JSON(t.head.Offers)) }
func (t transcript) size() int     { return t.headSize() + sizeOf(t.tail) }

// room is what the turns may take before they are compacted. The rest of the window is for the reply.
func (t transcript) room(w window) int { return max(w.share(70)-t.headSize(), w.share(20)) }

func (t transcript) filling(w window) bool {
	return sizeOf(t.tail) > t.room(w) && len(turnStarts(t.tail)) > 1
}

// turnStarts lists where an assistant speaks. A cut there parts no call from its result.
func turnStarts(messages []wire.Message) []int {
	var starts []int
	for i, m := range messages {
		if m.Role == wire.AssistantRole {
			starts = append(starts, i)
		}
	}
	return starts
}
