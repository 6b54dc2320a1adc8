package e2e_test

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/bridle/bridle/internal/frontend/web"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/sqlitefile"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// patience is far more than anything here takes.
const patience = 3 * time.Minute

// A site is a project's folder, with an ERP and a model to use.
type site struct {
	tb    testing.TB
	dir   string
	env   []string
	erp   *testkit.ERP
	model *testkit.Model
	// binaries is the folder of a release's commands. Without one, the commands are today's.
	binaries string
	// onceUp, if set, is called when the next worker has started.
	onceUp func()
	// log, if set, gets the workers' logs too.
	log io.Writer

	worker   *exec.Cmd
	temporal string
	api      web.Client
}

func emptySite(tb testing.TB) *site {
	tb.Helper()
	if t, ok := tb.(*testing.T); ok {
		t.Parallel()
	}
	return &site{tb: tb, dir: tb.TempDir(), erp: testkit.NewERP(tb), model: testkit.NewModel(tb)}
}

// erpSite has the ERP's project, and a workflow named main.
func erpSite(tb testing.TB, body string) *site {
	tb.Helper()
	s := emptySite(tb)
	testkit.Write(tb, s.dir, testkit.ERPProject(s.erp.URL, s.model.URL)+"-- workflows/main.yaml --\nname: main"+body)
	return s
}

func builtInSite(tb testing.TB) *site {
	tb.Helper()
	s := emptySite(tb)
	s.succeeds("init")
	return s
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) edit(file, old, replacement string) {
	s.tb.Helper()
	testkit.Edit(s.tb, s.path(file), old, replacement)
}

func (s *site) command(name string, args ...string) *exec.Cmd {
	program, err := os.Executable()
	require.NoError(s.tb, err)
	if s.binaries != "" {
		program = filepath.Join(s.binaries, name)
	}
	cmd := exec.CommandContext(s.tb.Context(), program, args...)
	cmd.Args[0], cmd.Dir = name, s.dir
	cmd.Env = slices.Concat([]string{asCommand + "=" + name, "PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}, s.env)
	return cmd
}

type ended struct {
	out, progress string
	code          int
}

func (s *site) execute(name string, args ...string) ended {
	var out, progress bytes.Buffer
	cmd := s.command(name, args...)
	cmd.Stdout, cmd.Stderr = &out, &progress
	_ = cmd.Run()
	return ended{out.String(), progress.String(), cmd.ProcessState.ExitCode()}
}

func (s *site) succeeds(args ...string) string {
	s.tb.Helper()
	e := s.execute("starter", args...)
	require.Zero(s.tb, e.code, "%s\n%s", e.out, e.progress)
	return e.out
}

func lines[T any](tb testing.TB, out string) (all []T) {
	tb.Helper()
	for line := range strings.Lines(out) {
		var v T
		require.NoError(tb, value.Unmarshal([]byte(line), &v), line)
		all = append(all, v)
	}
	return all
}

// starter returns the one run that a command prints.
func (s *site) starter(args ...string) wire.Run {
	s.tb.Helper()
	e := s.execute("starter", append(args, "--json")...)
	runs := lines[wire.Run](s.tb, e.out)
	require.Len(s.tb, runs, 1, e.progress)
	return runs[0]
}

func (s *site) until(what string, holds func() bool) {
	s.tb.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		require.True(s.tb, time.Now().Before(deadline), "waited in vain for %s", what)
	}
}

func (s *site) startWorker() { s.startAs("worker", "--listen", "127.0.0.1:0") }

func (s *site) startAs(name string, args ...string) {
	s.tb.Helper()
	worker := s.command(name, args...)
	worker.Stderr = io.MultiWriter(s.tb.Output(), cmp.Or(s.log, io.Discard))
	require.NoError(s.tb, worker.Start())
	s.tb.Cleanup(func() { _ = worker.Wait() })

	dir := datadir.Dir(s.path(datadir.Name))
	var notice datadir.Worker
	s.until("the worker", func() bool {
		notice, _ = dir.Worker()
		return notice.PID == worker.Process.Pid
	})
	token, err := dir.Token(s.tb.Context())
	require.NoError(s.tb, err)
	s.worker, s.temporal, s.api = worker, notice.Temporal, web.Client{URL: notice.URL, Token: token}
	if do := s.onceUp; do != nil {
		s.onceUp = nil
		do()
	}
}

func (s *site) kill() {
	require.NoError(s.tb, s.worker.Process.Kill())
	_ = s.worker.Wait()
}

func (s *site) stop() {
	require.NoError(s.tb, s.worker.Process.Signal(syscall.SIGTERM))
	require.NoError(s.tb, s.worker.Wait())
}

// changeDatabase runs a statement on a database of the data folder, behind Bridle's back.
func (s *site) changeDatabase(name, statement string) {
	db := sqlitefile.Open(s.path(".bridle/"+name), "busy_timeout(30000)")
	defer db.Close()
	_, err := db.ExecContext(s.tb.Context(), statement)
	require.NoError(s.tb, err)
}

// column returns what a query gives in a database of the data folder.
func (s *site) column(name, query string) (values []string) {
	db := sqlitefile.Open(s.path(".bridle/"+name), "busy_timeout(30000)")
	defer db.Close()
	rows, err := db.QueryContext(s.tb.Context(), query)
	require.NoError(s.tb, err)
	defer rows.Close()
	for rows.Next() {
		values = append(values, "")
		require.NoError(s.tb, rows.Scan(&values[len(values)-1]))
	}
	require.NoError(s.tb, rows.Err())
	return values
}

func dial(ctx context.Context, address string) (client.Client, error) {
	return client.DialContext(ctx, client.Options{HostPort: address, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
}

// operator is the worker's Temporal, as one would reach it with Temporal's own tools.
func (s *site) operator() client.Client {
	c, err := dial(s.tb.Context(), s.temporal)
	require.NoError(s.tb, err)
	s.tb.Cleanup(c.Close)
	return c
}

func (s *site) start(workflow, input string) string {
	s.tb.Helper()
	order := api.StartRequest{Workflow: workflow}
	require.NoError(s.tb, value.Unmarshal([]byte(input), &order.Input))
	run, _, err := s.api.Start(s.tb.Context(), order)
	require.NoError(s.tb, err)
	return run.ID
}

func (s *site) await(id string, holds func(wire.Run) bool) (run wire.Run) {
	s.tb.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		run, err := s.api.Follow(s.tb.Context(), id, 100*time.Millisecond)
		require.NoError(s.tb, err)
		if holds(run) {
			return run
		}
		require.True(s.tb, time.Now().Before(deadline), "the run is stuck: %s", value.JSON(run))
	}
}

func (s *site) end(id string) wire.Run {
	s.tb.Helper()
	return s.await(id, func(run wire.Run) bool { return run.Status.Ended() })
}

func (s *site) task(id string) wire.Task {
	s.tb.Helper()
	return s.await(id, func(run wire.Run) bool { return len(run.Tasks) > 0 }).Tasks[0]
}

func completed(tb testing.TB, run wire.Run, result string) {
	tb.Helper()
	require.Nil(tb, run.Error)
	require.Equal(tb, wire.Completed, run.Status)
	assert.Equal(tb, result, value.JSON(run.Result))
}

func field(run wire.Run, name string) any {
	result, _ := run.Result.(value.Object)
	return result[name]
}

func (s *site) paidReferences() (references []string) {
	for _, payment := range s.erp.Payments() {
		references = append(references, payment.Reference)
	}
	return references
}

func (s *site) cluster() []string {
	return []string{"BRIDLE_DATABASE=" + testkit.Postgres(s.tb), "TEMPORAL_ADDRESS=" + s.separateTemporal()}
}
