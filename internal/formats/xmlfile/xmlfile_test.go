package xmlfile_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/formats/xmlfile"
	"github.com/bridle/bridle/internal/language/value"
)

var limits = xmlfile.Limits{Elements: 1000, Children: 100}

func read(source io.Reader) error {
	asItIs := func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return xmlfile.NewReader(source, limits, asItIs).Decode(new(struct{}))
}

func TestEachLimit(t *testing.T) {
	in := func(times int, inner string) string { return "<a>" + strings.Repeat(inner, times) + "</a>" }
	for name, sized := range map[string]func(over int) string{
		"levels":     func(over int) string { return strings.Repeat("<a>", 100+over) + strings.Repeat("</a>", 100+over) },
		"children":   func(over int) string { return in(100+over, "<b/>") },
		"elements":   func(over int) string { return in(27+over, in(36, "<b/>")) },
		"attributes": func(over int) string { return "<a" + strings.Repeat(` b=""`, 1000+over) + "/>" },
	} {
		require.NoError(t, read(strings.NewReader(sized(0))), name)
		require.ErrorIs(t, read(strings.NewReader(sized(1))), value.ErrTooLarge, name)
	}
}

func TestAnEndlessTagIsNotReadToItsEnd(t *testing.T) {
	for _, declaration := range []string{"", `<?xml version="1.0" encoding="latin1"?>`} {
		source := strings.NewReader(declaration + "<a" + strings.Repeat(` b=""`, 1_000_000) + "/>")
		require.ErrorIs(t, read(source), value.ErrTooLarge)
		assert.Greater(t, source.Len(), 4_000_000)
	}
}
