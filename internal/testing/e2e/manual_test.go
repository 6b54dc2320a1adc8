package e2e_test

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/testing/testkit"
)

// A follower does what a page of the manual says, in an empty folder.
type follower struct {
	*site
	lastTask string
}

var (
	fileName = regexp.MustCompile(`^(?:#|--) (\S+\.\w+)\n`)
	prompt   = regexp.MustCompile(`(?m)^\$ `)
	word     = regexp.MustCompile(`'([^']*)'|(\S+)`)
	taskID   = regexp.MustCompile(`t-[0-9a-f]{16}`)
	// changing are times, durations, and the ids that Bridle makes up with those of their tasks.
	changing = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d\.\d+|\d+(\.\d+)? ?m?s\b|invoice-check-\w{10}|t-[0-9a-f]{16}`)
)

// follow returns the page with what its commands have printed.
func (f *follower) follow(page string) string {
	return testkit.CodeBlock.ReplaceAllStringFunc(page, func(block string) string {
		parts := testkit.CodeBlock.FindStringSubmatch(block)
		switch language, text := parts[1], parts[2]; {
		case language == "console":
			return "```console\n" + f.session(text) + "```"
		case language == "diff":
			f.change(text)
		case fileName.MatchString(text):
			testkit.Write(f.tb, f.dir, "-- "+fileName.FindStringSubmatch(text)[1]+" --\n"+text)
		default:
			require.Fail(f.tb, "a block is no file, change or session", text)
		}
		return block
	})
}

func (f *follower) change(diff string) {
	name, lines, _ := strings.Cut(strings.TrimPrefix(diff, "--- "), "\n")
	var before, after string
	for line := range strings.Lines(lines) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	f.edit(name, before, after)
}

func (f *follower) session(text string) (done string) {
	for _, exchange := range prompt.Split(text, -1)[1:] {
		command, shown, _ := strings.Cut(exchange, "\n")
		if strings.HasPrefix(command, "go test") { // which is running now
			require.Contains(f.tb, testkit.ReadPage(f.tb, ".ci/run"), command)
			done += "$ " + exchange
			continue
		}
		if *testkit.UpdateManual {
			command = strings.ReplaceAll(taskID.ReplaceAllString(command, "TASK"), "TASK", f.lastTask)
		}
		printed := f.run(command)
		f.lastTask = cmp.Or(taskID.FindString(printed), f.lastTask)
		if start, isCut := strings.CutSuffix(shown, "…\n"); isCut {
			lines := slices.Collect(strings.Lines(printed))
			printed = strings.Join(lines[:min(len(lines), strings.Count(start, "\n"))], "") + "…\n"
		}
		if !*testkit.UpdateManual && changing.ReplaceAllString(printed, "") == changing.ReplaceAllString(shown, "") {
			printed = shown
		}
		done += "$ " + command + "\n" + printed
	}
	return done
}

// run returns all that a command prints, as a user named sam would see it.
func (f *follower) run(command string) string {
	program, rest, found := strings.Cut(command, "starter ")
	require.True(f.tb, found, command)
	var args []string
	for _, parts := range word.FindAllStringSubmatch(rest, -1) {
		args = append(args, parts[1]+parts[2])
	}
	printed, _ := f.command("starter", args...).CombinedOutput()
	me, err := user.Current()
	require.NoError(f.tb, err)
	return strings.NewReplacer(" by "+me.Username, " by sam", "  starter ", "  "+program+"starter ").Replace(string(printed))
}

func TestTheReadmeShowsWhatItsCommandsPrint(t *testing.T) {
	s := emptySite(t)
	require.NoError(t, os.Symlink(filepath.Join(testkit.Root(t), "definitions"), s.path("definitions")))
	testkit.HoldPage(t, "README.md", (&follower{site: s}).follow(testkit.ReadPage(t, "README.md")))
}

func TestTheTutorialCanBeFollowed(t *testing.T) {
	s := emptySite(t)
	testkit.HoldPage(t, "docs/tutorial.md", (&follower{site: s}).follow(testkit.ReadPage(t, "docs/tutorial.md")))
	assert.Equal(t, []string{"C-1 40 4900", "C-2 250 4900", "C-3 12 4930", "C-4 7.50 4930"}, s.column("company.db", "select concat_ws(' ', claim, amount, account) from payments"))
}

var (
	subcommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*)  +[A-Z]`)
	usage      = regexp.MustCompile(`(?s)Usage:\n(.*?)\n\n`)
	ownFlags   = regexp.MustCompile(`(?s)\nFlags:\n(.*?)(\n\n|\n$)`)
	helpFlag   = regexp.MustCompile(`(?m)^ +-h, --help .*\n?`)
)

// describe writes the help of a command, and of those below it.
func (s *site) describe(page *strings.Builder, command ...string) {
	help := s.execute(command[0], append(command[1:], "--help")...).out
	about, _, _ := strings.Cut(help, "\n\nUsage:")
	call := usage.FindStringSubmatch(help)[1] + "\n\n" + helpFlag.ReplaceAllString(ownFlags.FindStringSubmatch(help)[1], "")
	fmt.Fprintf(page, "\n## %s\n\n%s.\n\n```text\n%s\n```\n", strings.Join(command, " "), strings.TrimSuffix(about, "."), strings.TrimRight(call, "\n"))
	for _, found := range subcommand.FindAllStringSubmatch(help, -1) {
		if found[1] != "help" && found[1] != "completion" {
			s.describe(page, append(slices.Clone(command), found[1])...)
		}
	}
}

func TestTheManualHasEachCommandsHelp(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Commands\n\nThis page is made from the commands' own help. [The terminal](terminal.md) explains what they have in common.\n")
	s := emptySite(t)
	s.describe(&page, "starter")
	s.describe(&page, "worker")
	testkit.HoldPage(t, "docs/reference/commands.md", page.String())
}
