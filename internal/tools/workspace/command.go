package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

const (
	maxOutput        = 1 << 20 // of each stream
	maxTemp          = 1 << 30
	defaultMegabytes = 2048
	// inside is where a command sees the workspace.
	inside = "/workspace"
)

// system lists the host's paths that programs need in order to start.
var system = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"}

// An invocation is a command with its arguments filled in.
type invocation struct {
	argv, env []string
	stdin     string
}

func fill(request wire.Request) (i invocation, err error) {
	text := func(t expr.Text) string {
		filled, failed := t.Eval(request.Env())
		err = errors.Join(err, failed)
		return filled
	}
	spec := request.Tool.Command
	i.stdin, i.env = text(spec.Stdin), []string{}
	for _, arg := range spec.Argv {
		i.argv = append(i.argv, text(arg))
	}
	for _, name := range value.Keys(spec.Env) {
		i.env = append(i.env, name+"="+text(spec.Env[name]))
	}
	return i, err
}

func (c *Connection) command(ctx context.Context, dir string, request wire.Request) tools.Response {
	name := request.Tool.Name
	notRun := func(err error) tools.Response {
		return tools.Response{Failure: wire.Fail(wire.Invalid, "command_not_run", "cannot run {tool}: {cause}", name, err)}
	}
	i, err := fill(request)
	if err != nil {
		return notRun(err)
	}
	sandboxed := c.settings.Sandbox != "none"
	bwrap, err := exec.LookPath("bwrap")
	if sandboxed && err != nil {
		return tools.Response{Failure: wire.Fail(wire.Forbidden, "no_sandbox",
			"cannot run {tool}: there is no sandbox; install bubblewrap, or give connection {connection} \"sandbox: none\"", name, c.name)}
	}
	if sandboxed {
		i.argv, i.env = slices.Concat(c.sandbox(bwrap, dir, request.Tool, i.env), i.argv), []string{}
	}

	stdout, stderr := &tools.Capture{Limit: maxOutput}, &tools.Capture{Limit: maxOutput}
	cmd := exec.CommandContext(ctx, i.argv[0], i.argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, i.env, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(i.stdin), stdout, stderr
	began, err := run(cmd, sandboxed)
	switch {
	case ctx.Err() != nil:
		return tools.Response{Failure: wire.Fail(wire.Timeout, "command_timed_out", "{tool} was stopped after {duration}", name, request.Tool.Timeout).Maybe()}
	case cmd.ProcessState == nil:
		return notRun(err)
	case !began:
		return tools.Response{Failure: wire.Fail(wire.Forbidden, "sandbox_failed",
			"cannot run {tool}: {cause}; the sandbox needs bubblewrap 0.7.0 or newer and user namespaces, and sees programs only in the system's folders and in mounts", name, strings.TrimSpace(stderr.String()))}
	}
	code := cmd.ProcessState.ExitCode()
	return tools.Response{Status: code, Body: value.Object{"exit_code": value.Whole(code), "stdout": stdout.String(), "stderr": stderr.String()}}
}

// run reports whether the program itself began, as opposed to the sandbox giving up first.
func run(cmd *exec.Cmd, sandboxed bool) (began bool, _ error) {
	if !sandboxed {
		return true, cmd.Run()
	}
	status, report, err := os.Pipe()
	if err != nil {
		return false, err
	}
	defer status.Close()
	cmd.ExtraFiles = []*os.File{report}
	err = errors.Join(cmd.Run(), report.Close())
	statusText, _ := io.ReadAll(status)
	return strings.Contains(string(statusText), `"exit-code"`) || cmd.ProcessState != nil && !cmd.ProcessState.Exited(), err
}

// sandbox returns the command line that goes before a program's.
func (c *Connection) sandbox(bwrap, dir string, tool *plan.Tool, env []string) []string {
	// A limit on the address space would stop Go, Java and Node, which reserve far more than they use.
	limit := fmt.Sprintf(`ulimit -d %d && exec "$@"`, cmp.Or(c.settings.Memory, defaultMegabytes)<<10)
	argv := []string{
		"/bin/sh", "-c", limit, "sh", bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--json-status-fd", "3",
		"--proc", "/proc", "--dev", "/dev", "--size", fmt.Sprint(maxTemp), "--tmpfs", "/tmp", "--size", fmt.Sprint(maxTemp), "--tmpfs", "/dev/shm", "--remount-ro", "/dev",
	}
	visible := slices.Concat(system, c.settings.Mounts)
	for _, path := range visible {
		argv = append(argv, "--ro-bind-try", path, path)
	}
	home, _ := os.UserHomeDir()
	for _, private := range []string{home, c.folders.Project, c.folders.Data} {
		if slices.ContainsFunc(visible, func(path string) bool { return contains(path, private) }) {
			resolved, _ := filepath.EvalSymlinks(private)
			argv = append(argv, "--tmpfs", resolved)
		}
	}

	argv = append(argv, "--bind", dir, inside, "--chdir", inside)
	protected := c.settings.Protect
	if tool.Effect == plan.Read {
		protected = append([]string{gitDir}, protected...)
	}
	for _, name := range protected {
		// A link that an earlier command has left would bring in whatever it points to.
		if info, err := os.Lstat(filepath.Join(dir, name)); err == nil && info.Mode()&os.ModeSymlink == 0 {
			argv = append(argv, "--ro-bind", filepath.Join(dir, name), filepath.Join(inside, name))
		}
	}
	for _, pair := range env {
		name, text, _ := strings.Cut(pair, "=")
		argv = append(argv, "--setenv", name, text)
	}
	return append(argv, "--remount-ro", "/", "--")
}
