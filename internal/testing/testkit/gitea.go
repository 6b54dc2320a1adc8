package testkit

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Gitea is a real server, with one administrator.
type Gitea struct {
	URL, Token string

	tb testing.TB
}

// Gitea runs as root, as the tests may, only if its settings say so.
const giteaSettings = `-- app.ini --
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = PORT_NUMBER
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`

// NewGitea needs the program gitea.
func NewGitea(tb testing.TB) *Gitea {
	tb.Helper()
	_, err := exec.LookPath("gitea")
	Need(tb, "Gitea", err)
	dir := tb.TempDir()
	address, port := FreeAddress(tb)
	Write(tb, dir, strings.Replace(giteaSettings, "PORT_NUMBER", port, 1))
	gitea := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(tb.Context(), "gitea", append([]string{"--work-path", dir, "--config", filepath.Join(dir, "app.ini")}, args...)...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "HOME="+dir), tb.Output()
		return cmd
	}
	require.NoError(tb, gitea("migrate").Run())
	said, err := gitea("admin", "user", "create", "--admin", "--username", "boss", "--email", "boss@example.test",
		"--random-password", "--must-change-password=false", "--access-token").Output()
	require.NoError(tb, err)
	words := strings.Fields(string(said))
	g := &Gitea{URL: "http://" + address, Token: words[len(words)-1], tb: tb}

	server := gitea("web")
	require.NoError(tb, server.Start())
	tb.Cleanup(func() { _ = server.Wait() })
	require.Eventually(tb, func() bool {
		_, _, err := g.try(http.MethodGet, "/api/v1/version", "")
		return err == nil
	}, 3*time.Minute, 50*time.Millisecond)
	return g
}

// Do sends JSON as the administrator, and expects a success.
func (g *Gitea) Do(method, path, body string) string {
	g.tb.Helper()
	status, reply, err := g.try(method, path, body)
	require.NoError(g.tb, err)
	require.Less(g.tb, status, http.StatusMultipleChoices, reply)
	return reply
}

func (g *Gitea) try(method, path, body string) (status int, reply string, _ error) {
	request, err := http.NewRequestWithContext(g.tb.Context(), method, g.URL+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header = http.Header{"Authorization": {"token " + g.Token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return response.StatusCode, string(content), err
}
