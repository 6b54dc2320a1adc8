package compiler

import (
	"path"
	"regexp"
	"slices"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/protocol/message"
)

var (
	shell      = regexp.MustCompile(`^(ba|da|z|k)?sh$`)
	scriptFlag = regexp.MustCompile(`^-\w*c$`)
)

// checkCommands keeps a tool's arguments from choosing the program, and from being run as a script.
func checkCommands(c *compilation) {
	for tool := range c.toolsBy(byCommand) {
		argv := tool.Command.Argv
		if !c.usable(&tool.Command.Argv) {
			continue
		}
		if len(argv) == 0 || !c.node(&argv[0]).isLiteral() {
			c.fault(c.place(&tool.Command.Argv), message.New("unsafe_command", `"argv" must begin with the name of a program, which no argument can change`))
			continue
		}
		if !shell.MatchString(path.Base(string(argv[0]))) {
			continue
		}
		for i := 2; i < len(argv); i++ {
			if scriptFlag.MatchString(string(argv[i-1])) && mixesTextAndValues(argv[i]) {
				c.fault(c.node(&argv[i]).at, message.New("unsafe_command", `the shell would run what is filled in here; write "$1" in the script, and add sh and the value to argv`))
			}
		}
	}
}

func mixesTextAndValues(text expr.Text) bool {
	pieces, _ := text.Pieces()
	return !expr.Alone(pieces) && slices.ContainsFunc(pieces, func(piece expr.Piece) bool { return piece.Expr != "" })
}
