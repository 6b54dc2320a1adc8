package scaffold

import (
	_ "embed"

	"github.com/aymanbagabas/go-udiff"
)

// releaseOneSettings is bridle.yaml as release 1 shipped it. Nearly every user edits that file, and new workflows need its new keys and rules.
//
//go:embed release-1.yaml
var releaseOneSettings string

// combine makes the user's changes to the new version of a file, if its old one is known and they touch different lines.
func (f *file) combine() bool {
	if f.recorded != hashOf([]byte(releaseOneSettings)) || !f.mode.IsRegular() {
		return false
	}
	old := string(withLF([]byte(releaseOneSettings)))
	edits, apart := udiff.Merge(udiff.Lines(old, string(withLF(f.shipped))), udiff.Lines(old, string(withLF(f.own))))
	combined, err := udiff.Apply(old, edits)
	if apart && err == nil {
		f.combined = []byte(combined)
	}
	return f.combined != nil
}

// next is what an upgrade writes.
func (f *file) next() []byte {
	if f.action == Combine {
		return f.combined
	}
	return f.shipped
}
