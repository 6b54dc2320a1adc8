package mcptool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// A recording has the reply to one call as it came. The SDK reads structured content
// as floats, which would turn a long id into another.
type recording struct {
	mu    sync.Mutex
	reply bytes.Buffer
	gauge value.Gauge
	// tooLarge is why the reply was kept from the SDK.
	tooLarge error
}

type recordingKey struct{}

func (r *recording) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, err := r.gauge.Write(p); err != nil {
		r.tooLarge = err
		return 0, err
	}
	return r.reply.Write(p)
}

// pastLimit also looks into the texts of a result, unless they are wanted as text.
func (r *recording) pastLimit(result *mcp.CallToolResult, tool *plan.Tool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tooLarge != nil || result == nil || tool.Returns.Is("string") && result.StructuredContent == nil {
		return r.tooLarge
	}
	texts := textsOf(result)
	return cmp.Or(value.CheckJSON([]byte(strings.Join(texts, "\n"))), value.CheckJSON([]byte("["+strings.Join(texts, ",")+"]")))
}

// structured returns the JSON of the structured content, from one message or from a stream of events.
func (r *recording) structured() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	messages := r.reply.String()
	if !strings.HasPrefix(strings.TrimSpace(messages), "{") {
		var data strings.Builder
		for line := range strings.Lines(messages) {
			if rest, ok := strings.CutPrefix(line, "data:"); ok {
				data.WriteString(rest)
			}
		}
		messages = data.String()
	}
	var message struct {
		Result struct{ StructuredContent json.RawMessage }
	}
	for decoder := json.NewDecoder(strings.NewReader(messages)); decoder.Decode(&message) == nil; {
		if message.Result.StructuredContent != nil {
			break
		}
	}
	return string(message.Result.StructuredContent)
}

// restoreDigits gives a result's structured content the numbers of the first spelling that is the same but for rounding.
func restoreDigits(result *mcp.CallToolResult, spellings ...string) {
	if result.StructuredContent == nil {
		return
	}
	asRead := value.JSON(result.StructuredContent)
	for _, spelling := range append(spellings, asRead) {
		var rounded, exact any
		if json.Unmarshal([]byte(spelling), &rounded) == nil && value.JSON(rounded) == asRead && value.Unmarshal([]byte(spelling), &exact) == nil {
			result.StructuredContent = exact
			return
		}
	}
}

// recorded returns the body of a reply over HTTP, which is copied to its call's recording as it is read.
func recorded(ctx context.Context, body io.ReadCloser) io.ReadCloser {
	r, ok := ctx.Value(recordingKey{}).(*recording)
	if !ok {
		return body
	}
	return struct {
		io.Reader
		io.Closer
	}{io.TeeReader(body, r), body}
}

// A recordingPipe copies each reply on stdio to its call's recording.
type recordingPipe struct {
	mcp.Transport
	mcp.Connection
	waiting sync.Map // recordings by the request's id
}

func (p *recordingPipe) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	p.Connection, err = p.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *recordingPipe) Write(ctx context.Context, message jsonrpc.Message) error {
	r, wanted := ctx.Value(recordingKey{}).(*recording)
	if request, ok := message.(*jsonrpc.Request); ok && wanted && request.IsCall() {
		p.waiting.Store(request.ID, r)
		context.AfterFunc(ctx, func() { p.waiting.Delete(request.ID) })
	}
	return p.Connection.Write(ctx, message)
}

func (p *recordingPipe) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := p.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		if r, wanted := p.waiting.LoadAndDelete(response.ID); wanted {
			if _, err := fmt.Fprintf(r.(*recording), `{"result": %s}`, response.Result); err != nil {
				response.Result, response.Error = nil, err
			}
		}
	}
	return message, err
}
