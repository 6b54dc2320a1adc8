package agentstep

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/bridle/bridle/internal/protocol/wire"
)

// lookUp returns a part of a text that was set aside, small enough to be shown whole.
func (m *Models) lookUp(ctx context.Context, lookup wire.Lookup) (string, error) {
	text, err := m.store.Blob(ctx, lookup.Blob)
	if err != nil {
		return "", err
	}
	size, from := m.window(lookup.TargetModel).page()/2, min(max(lookup.Offset, 0), len(text))
	if lookup.Pattern != "" {
		return search(text, from, lookup.Pattern, size), nil
	}
	to := min(from+size, len(text))
	return fmt.Sprintf("%s\n[Bytes %d to %d of %d.]", strings.ToValidUTF8(string(text[from:to]), ""), from, to, len(text)), nil
}

func search(text []byte, from int, pattern string, size int) string {
	const around = 150
	wanted := regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")))
	var found strings.Builder
	for {
		match := wanted.FindIndex(text[from:])
		switch {
		case match == nil && found.Len() == 0:
			return "No match."
		case match == nil:
			return found.String() + "[No more matches.]"
		case found.Len()+3*around > size && found.Len() > 0:
			return fmt.Sprintf("%s[More matches follow; search again with offset %d.]", found.String(), from)
		}
		start, end := max(from+match[0]-around, 0), min(from+match[1]+around, len(text))
		fmt.Fprintf(&found, "at %d: %s\n", start, strings.ToValidUTF8(string(text[start:end]), ""))
		from += match[1]
	}
}
