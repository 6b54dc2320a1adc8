// Package drawing lets an application show a file that people cannot read as it is, such as an invoice in XML.
package drawing

// Drawer draws a file. It reports false for one that is not of its kind.
type Drawer func(content []byte) (Drawing, bool)

// Drawing is a document as people know it from paper. Its titles and labels are English, and a project can translate them.
type Drawing struct {
	Title       string
	Sections    []Section
	Attachments []Attachment
}

// Section has fields, or a table.
type Section struct {
	Title   string
	Fields  []Field
	Columns []string
	Rows    [][]Cell
}

// Field is a cell with a label. An empty one is left out.
type Field struct {
	Label string
	Cell
}

// Cell is a value, with a number or a date written as in JSON.
type Cell struct {
	Kind     Kind
	Value    string
	Currency string // of Money
}

// Kind says how a cell is written for a person.
type Kind int

// The kinds of cell.
const (
	Text Kind = iota
	Date
	Number
	Money
)

// Attachment is a file inside a file.
type Attachment struct {
	Name    string
	Content []byte
}
