package compiler

import "fmt"

type source struct {
	name  string
	lines []string
}

func (s *source) line(number int) string {
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}

// A position is a place in a file. Line and column count characters from 1.
type position struct {
	file         *source
	line, column int
}

// startOf is the place for a fault of a whole file. It has no line to show.
func startOf(file string) position { return position{&source{name: file}, 1, 1} }

func (p position) String() string { return fmt.Sprintf("%s:%d", p.file.name, p.line) }
