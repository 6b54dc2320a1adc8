package mcptool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
	"github.com/bridle/bridle/internal/tools/secrets"
)

const (
	maxTools = 10_000
	// grace is how long a server gets to end by itself.
	grace = time.Second
)

// A session is one life of a server's process, or one session with it over HTTP.
type session struct {
	*mcp.ClientSession
	secrets *secrets.Keeper
	listing plan.Listing
	inDoubt atomic.Bool

	kill    context.CancelFunc
	stderr  tools.Capture
	refusal atomic.Pointer[wire.Failure] // of the credentials, over HTTP
	grant   atomic.Pointer[grant]
}

func (c *Connection) connect(ctx context.Context) (*session, *wire.Failure) {
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	s := &session{secrets: c.folders.Keeper(), kill: kill, stderr: tools.Capture{Limit: 8 << 10}}
	who := "connection " + c.name
	transport := c.transport(life, s, who)
	if failure := s.secrets.Failure(); failure != nil {
		kill()
		return nil, failure
	}

	// Without these the SDK offers the server roots, and sends a call again when the server asks for that.
	client := mcp.NewClient(&mcp.Implementation{Name: "bridle", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{}, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	client.AddSendingMiddleware(uncached)
	var err error
	s.ClientSession, err = within(ctx, func() (*mcp.ClientSession, error) { return client.Connect(ctx, transport, nil) })
	if err == nil {
		err = s.list(ctx)
	}
	if err == nil {
		return s, nil
	}

	s.close()
	failure := s.explain(err, who)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		failure = wire.Fail(wire.Forbidden, "mcp_server_not_started", "cannot start the server of {who}: {cause}; install it, or correct its command", who, err)
	}
	_, failure = s.hide(nil, failure)
	return nil, failure
}

// uncached keeps the SDK from answering tools/list itself. That request is how a session shows that it is alive and unchanged.
func uncached(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if listing, ok := result.(*mcp.ListToolsResult); ok && err == nil {
			listing.TTLMs = 0
		}
		return result, err
	}
}

func (c *Connection) transport(life context.Context, s *session, who string) mcp.Transport {
	if c.settings.URL != "" {
		client := tools.SendingOnce()
		client.Transport = c.signing(client.Transport, s, who)
		return &mcp.StreamableClientTransport{
			Endpoint: s.secrets.Text(c.settings.URL, who), HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true, MaxEventSize: tools.MaxReply,
		}
	}

	var argv []string
	for _, arg := range c.settings.Command {
		argv = append(argv, s.secrets.Text(arg, who))
	}
	cmd := exec.CommandContext(life, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = c.folders.Project, &s.stderr, grace
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	for name, text := range s.secrets.Named(c.settings.Env, who) {
		cmd.Env = append(cmd.Env, name+"="+text)
	}
	return &recordingPipe{Transport: &mcp.CommandTransport{Command: cmd, TerminateDuration: grace}}
}

func (s *session) list(ctx context.Context) error {
	listing, err := within(ctx, func() (plan.Listing, error) {
		listing, count := plan.Listing{}, 0
		for tool, err := range s.Tools(ctx, nil) {
			count++
			if err != nil {
				return nil, err
			} else if count > maxTools {
				return nil, fmt.Errorf("it lists over %d tools", maxTools)
			}
			listed := plan.ListedTool{Description: s.secrets.HideIn(tool.Description)}
			if err := errors.Join(value.Convert(tool.InputSchema, &listed.Input), value.Convert(tool.OutputSchema, &listed.Output)); err != nil {
				return nil, fmt.Errorf("a schema of its tool %s is not an object", tool.Name)
			}
			listing[tool.Name] = listed
		}
		return listing, nil
	})
	s.listing = listing
	return err
}

// hide takes the settings' secrets and the access tokens out of an outcome.
func (s *session) hide(result any, failure *wire.Failure) (any, *wire.Failure) {
	if g := s.grant.Load(); g != nil {
		result, failure = g.secrets.Hide(result, failure)
	}
	return s.secrets.Hide(result, failure)
}

func (s *session) explain(err error, who string) *wire.Failure {
	if refusal := s.refusal.Swap(nil); refusal != nil {
		return refusal
	}
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return tools.TooLong(who)
	}
	failure := tools.NoAnswer(err, who)
	// The MCP library passes on only the text of the JSON decoder's error.
	if strings.Contains(err.Error(), "invalid character") {
		failure = wire.Fail(failure.Kind, "mcp_stray_output", "{cause}; a server on stdio must print nothing but the protocol to standard output", failure)
	}
	if said := tools.Excerpt(s.stderr.String(), s.secrets); said != "" {
		failure = wire.Fail(failure.Kind, "mcp_server_said", "{cause}; its server has said: {text}", failure, said)
	}
	return failure
}

func (s *session) close() {
	defer s.kill()
	if s.ClientSession != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 2*grace)
		defer cancel()
		_, _ = within(ctx, func() (any, error) { return nil, s.Close() }) // how it ends changes nothing
	}
}
