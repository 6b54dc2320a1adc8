package activities

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/testing/testkit"
)

const workspaceProject = `
connections: {repo: {workspace: {dir: work, protect: [tests]}}}
tools:
  repo.echo: {effect: read, connection: repo, input: {text: string}, command: {argv: [printf, "%s", "${args.text}"]}}
  repo.env: {effect: read, connection: repo, command: {argv: [env]}}
  repo.missing: {effect: read, connection: repo, command: {argv: [no-such-program]}}
  repo.sh: &sh {effect: read, connection: repo, input: {script: string}, command: {argv: [bash, -c, "${args.script}"]}}
  repo.brief: {<<: *sh, timeout: 300ms}
-- outside.txt --
private
-- work/a.txt --
one
Two two
-- work/tests/t.txt --
two
-- work/.git/config --
two
`

func file(path string, more ...string) string {
	args := value.Object{"path": path}
	for pair := range slices.Chunk(more, 2) {
		args[pair[0]] = pair[1]
	}
	return value.JSON(args)
}

func TestFileTools(t *testing.T) {
	d := newDesk(t, workspaceProject)
	assert.Equal(t, `[{"path":"a.txt","size":12},{"path":"tests/t.txt","size":4}]`, d.gives("repo.list", "{}"))
	assert.Equal(t, `[{"line":2,"path":"a.txt","text":"Two two"},{"line":1,"path":"tests/t.txt","text":"two"}]`, d.gives("repo.search", with("text", "TWO")))

	d.gives("repo.write", file("new/b.txt", "text", hostile))
	assert.Equal(t, value.JSON(hostile), d.gives("repo.read", file("new/b.txt")))
	d.gives("repo.edit", file("a.txt", "old", "one", "new", "1"))
	d.refuses("repo.edit", file("a.txt", "old", "wo", "new", "x"), wire.Rejected, "2 times")
	assert.Equal(t, `"1\nTwo two\n"`, d.gives("repo.read", file("./a.txt")))
	d.refuses("repo.read", file("none"), wire.NotFound, "none")
	d.refuses("repo.write", file("new", "text", ""), wire.Rejected, "it is a folder")
}

func TestFileToolsStayInsideAndLeaveWhatIsProtected(t *testing.T) {
	d := newDesk(t, workspaceProject)
	outside := filepath.Join(d.dir, "outside.txt")
	for link, target := range map[string]string{"out": outside, "up": "..", "alias": "tests"} {
		require.NoError(t, os.Symlink(target, filepath.Join(d.dir, "work", link)))
	}

	for _, path := range []string{"../outside.txt", "tests/../../outside.txt", outside, "out", "up/outside.txt"} {
		for tool, args := range map[string]string{
			"repo.read": file(path), "repo.write": file(path, "text", "x"), "repo.edit": file(path, "old", "private", "new", "x"), "repo.list": file(path),
		} {
			_, failure := d.try(tool, args)
			assert.NotNil(t, failure, "%s %s", tool, path)
		}
	}
	for _, path := range []string{"tests/t.txt", "new/../tests/u.txt", "alias/t.txt", ".git/hooks/pre-commit", "sub/.GIT/config"} {
		d.refuses("repo.write", file(path, "text", "x"), wire.Denied, "")
	}
	assert.Equal(t, "[]", d.gives("repo.search", with("text", "private")))
	content, err := os.ReadFile(outside)
	require.NoError(t, err)
	assert.Equal(t, "private\n", string(content))

	newDesk(t, strings.Replace(workspaceProject, "dir: work", "dir: .", 1)).refuses("repo.list", "{}", wire.Forbidden, "could change the policy")
}

func TestTheSandbox(t *testing.T) {
	testkit.NeedSandbox(t)
	t.Setenv("ERP_TOKEN", "s3cret")
	d := newDesk(t, workspaceProject)
	succeeds := func(script string) bool {
		return strings.Contains(d.gives("repo.sh", with("script", script)), `"exit_code":0`)
	}

	assert.Equal(t, value.JSON(value.Object{"exit_code": 0, "stdout": hostile, "stderr": ""}), d.gives("repo.echo", with("text", hostile)))
	assert.NoFileExists(t, filepath.Join(d.dir, "work", "hacked"))
	assert.Contains(t, d.gives("repo.env", "{}"), `"stdout":"PWD=/workspace\n"`)
	assert.True(t, succeeds("echo made > made.txt && echo scratch > /tmp/scratch"))
	assert.FileExists(t, filepath.Join(d.dir, "work", "made.txt"))

	listener := strings.TrimPrefix(serve(t, func(http.ResponseWriter, *http.Request) {}), "http://")
	connect := "exec 3<> /dev/tcp/" + strings.Replace(listener, ":", "/", 1)
	home, _ := os.UserHomeDir()
	for _, script := range []string{
		connect, "cat " + d.dir + "/outside.txt", "cat ../outside.txt", "cat " + d.dir + "/.bridle/token", "ls " + home,
		"touch /new", "touch tests/t.txt", "mv tests other", "touch .git/config", "grep -qa s3cret /proc/*/environ",
	} {
		assert.False(t, succeeds(script), script)
	}

	d.leavesOpen("repo.brief", with("script", "sleep 60 & sleep 60"), wire.Timeout, "stopped after 300ms")
	d.refuses("repo.missing", "{}", wire.Forbidden, "no-such-program")
	flood := d.gives("repo.sh", with("script", "head -c 5000000 /dev/zero | tr '\\0' x; echo end"))
	assert.Less(t, len(flood), 1<<20+200)
	assert.Regexp(t, `bytes are left out.*xend`, flood[500_000:])

	open := newDesk(t, strings.Replace(workspaceProject, "dir: work", "dir: work, sandbox: none", 1))
	assert.Contains(t, open.gives("repo.sh", with("script", connect+" && cat ../outside.txt")), "private", "the same scripts work without it")
}

func TestACommandHasAMemoryLimit(t *testing.T) {
	testkit.NeedSandbox(t)
	d := newDesk(t, strings.Replace(workspaceProject, "dir: work,", "dir: work, memory: 64,", 1))
	holding := func(size string) string {
		return d.gives("repo.sh", with("script", "dd if=/dev/zero of=/dev/null count=1 bs="+size))
	}
	assert.Contains(t, holding("50M"), `"exit_code":0`)
	assert.Contains(t, holding("100M"), "memory exhausted")
}

func TestWithoutASandboxACommandIsRefused(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	newDesk(t, workspaceProject).refuses("repo.env", "{}", wire.Forbidden, "install bubblewrap")
}
