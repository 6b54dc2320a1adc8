package expr

import (
	"encoding/base64"
	"encoding/hex"
	"hash"
	"strings"
	"unicode/utf8"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/bridle/bridle/internal/language/value"
)

// bytesPerVisit is how much text counts as one item of a list.
const bytesPerVisit = 256

// scanning counts the work of a function that goes through all of its first argument, which is text.
func scanning(do implementation) implementation {
	return func(e *evaluation, args []ref.Val) ref.Val {
		if !e.visit(len(stringOf(args[0])) / bytesPerVisit) {
			return types.WrapErr(errTooManyVisits)
		}
		return do(e, args)
	}
}

func parseJSON(e *evaluation, args []ref.Val) ref.Val {
	const byteOrderMark = "\ufeff"
	text := strings.TrimPrefix(stringOf(args[0]), byteOrderMark)
	if err := value.CheckJSON([]byte(text)); err != nil && !e.calendar.Release1 {
		return types.NewErr("the JSON is %v", err)
	}
	var parsed any
	if err := value.Unmarshal([]byte(text), &parsed); err != nil {
		return types.NewErr("%q is not JSON", value.Shorten(text, 60)) // Go's wording of the cause may change, and a workflow can read this.
	}
	return adapter{}.NativeToValue(parsed)
}

func writeJSON(_ *evaluation, args []ref.Val) ref.Val {
	v, err := toJSON(args[0])
	if err != nil {
		return types.WrapErr(err)
	}
	return types.String(value.JSON(v))
}

func toBase64(_ *evaluation, args []ref.Val) ref.Val {
	return types.String(base64.StdEncoding.EncodeToString([]byte(stringOf(args[0]))))
}

var toStandardAlphabet = strings.NewReplacer("-", "+", "_", "/")

// fromBase64 takes both alphabets, with or without padding and line breaks.
func fromBase64(_ *evaluation, args []ref.Val) ref.Val {
	given := stringOf(args[0])
	decoded, err := base64.RawStdEncoding.DecodeString(toStandardAlphabet.Replace(strings.TrimRight(given, "=\r\n")))
	switch {
	case err != nil:
		return types.NewErr("%q is not base64", value.Shorten(given, 60))
	case !utf8.Valid(decoded):
		return types.NewErr("%q holds bytes that are not UTF-8 text", value.Shorten(given, 60))
	default:
		return types.String(decoded)
	}
}

func digest(algorithm func() hash.Hash) implementation {
	return scanning(func(_ *evaluation, args []ref.Val) ref.Val {
		h := algorithm()
		h.Write([]byte(stringOf(args[0])))
		return types.String(hex.EncodeToString(h.Sum(nil)))
	})
}
