package value

import (
	"encoding/json"
	"errors"
	"fmt"
)

// In memory a value takes up to forty times its bytes of JSON, so JSON from outside is bounded by its parts too.
const (
	// MaxDepth leaves the payloads around a value room under the 10,000 levels that Go decodes.
	MaxDepth = 500
	// MaxValues counts every item and field, and MaxObjects those that are objects or lists.
	MaxValues  = 3_000_000
	MaxObjects = 500_000
	// maxMade is MaxValues for what a run has put together from several sources.
	maxMade = 10_000_000
)

// ErrTooLarge is wrapped by the error for a value that is past a limit.
var ErrTooLarge = errors.New("too large")

var (
	errTooDeep  = fmt.Errorf("%w: it nests over %d levels", ErrTooLarge, MaxDepth)
	errTooMany  = fmt.Errorf("%w: it has over %d values, or over %d objects and lists", ErrTooLarge, MaxValues, MaxObjects)
	errTooGrown = fmt.Errorf("%w: it has over %d values", ErrTooLarge, maxMade)
)

// Parse is Unmarshal for JSON from outside. It meets the limits before it allocates.
//
//workflowcheck:ignore
func Parse(data []byte, into any) error {
	if err := CheckJSON(data); err != nil {
		return err
	}
	return Unmarshal(data, into)
}

// CheckJSON fails for JSON that is past a limit. Text that is no JSON passes.
//
//workflowcheck:ignore
func CheckJSON(data []byte) error {
	if within, err := new(Gauge).Write(data); err != nil {
		return ifJSON(data[:within+1], err)
	}
	return nil
}

// A Gauge measures JSON as it streams by.
type Gauge struct {
	depth, values, objects int
	inString, escaped      bool
}

// Write fails at the byte with which the JSON passes a limit.
func (g *Gauge) Write(data []byte) (int, error) {
	for i, b := range data {
		if g.inString {
			g.inString, g.escaped = g.escaped || b != '"', !g.escaped && b == '\\'
			continue
		}
		switch b {
		case '"':
			g.inString = true
		case '{', '[':
			g.depth, g.values, g.objects = g.depth+1, g.values+1, g.objects+1
		case '}', ']':
			g.depth--
		case ',':
			g.values++
		}
		if g.depth > MaxDepth {
			return i, errTooDeep
		} else if g.values > MaxValues || g.objects > MaxObjects {
			return i, errTooMany
		}
	}
	return len(data), nil
}

// ifJSON returns err if the only fault of a text's beginning is that it ends.
func ifJSON(beginning []byte, err error) error {
	const neverValid = "\x00"
	invalid, _ := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(string(beginning)+neverValid), new(struct{})))
	if invalid.Offset > int64(len(beginning)) {
		return err
	}
	return nil
}

// Check fails for a value in memory that could not be stored and read again.
// A value can hold another many times over, so its JSON can be far larger than itself.
func Check(v any) error {
	left := maxMade
	switch {
	case fits(v, MaxDepth, &left):
		return nil
	case left < 0:
		return errTooGrown
	default:
		return errTooDeep
	}
}

// fits goes on past a part that is too deep, so that the order of an object's fields does not decide the error.
//
//workflowcheck:ignore
func fits(v any, levels int, left *int) bool {
	*left--
	ok := *left >= 0
	switch v := v.(type) {
	case []any:
		ok = ok && levels > 0
		for i := 0; i < len(v) && levels > 0 && *left >= 0; i++ {
			ok = fits(v[i], levels-1, left) && ok
		}
	case Object:
		ok = ok && levels > 0
		for _, field := range v {
			if levels == 0 || *left < 0 {
				break
			}
			ok = fits(field, levels-1, left) && ok
		}
	}
	return ok
}
