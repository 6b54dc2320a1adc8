package expr

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// The functions that take parts out of a text.
const (
	extractFirst = "extract"
	extractEvery = "extractAll"
	captureNamed = "captures"
)

var patterns, _ = lru.New[string, *regexp.Regexp](256)

// patternFor compiles a pattern, and refuses one with a group that the function would not give.
func patternFor(function, source string) (*regexp.Regexp, error) {
	pattern, known := patterns.Get(source)
	if !known {
		var err error
		pattern, err = regexp.Compile(source)
		if err != nil {
			return nil, fmt.Errorf("%q is not a pattern in RE2's syntax", value.Shorten(source, 60))
		}
		patterns.Add(source, pattern)
	}
	names := groupNames(pattern)
	switch {
	case function != captureNamed && pattern.NumSubexp() > 1:
		return nil, fmt.Errorf("%s takes a pattern with at most one group; write the others as (?:…), or use captures", function)
	case function == captureNamed && len(names) == 0:
		return nil, errors.New("captures takes a pattern with named groups, such as (?<year>…)")
	default:
		return pattern, nil
	}
}

func groupNames(pattern *regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Clone(pattern.SubexpNames()), func(name string) bool { return name == "" })
}

// extraction checks a pattern that is written out, and gives captures the fields that it names.
func (c *checker) extraction(function string, argument ast.Expr, result *Type) *Type {
	source, isLiteral := stringLiteral(argument)
	if !isLiteral {
		return result
	}
	pattern, err := patternFor(function, source)
	if err != nil {
		return c.fault(argument, 0, message.New("invalid_pattern", "{cause}", err))
	}
	if function != captureNamed {
		return result
	}
	fields := Fields{}
	for _, name := range groupNames(pattern) {
		fields[name] = String
	}
	return optionalOf(ObjectOf(fields))
}

func extract(_ *evaluation, args []ref.Val) ref.Val {
	pattern, err := patternFor(extractFirst, stringOf(args[1]))
	if err != nil {
		return types.WrapErr(err)
	}
	match := pattern.FindStringSubmatch(stringOf(args[0]))
	if match == nil {
		return types.OptionalNone
	}
	return types.OptionalOf(types.String(match[pattern.NumSubexp()]))
}

func extractAll(e *evaluation, args []ref.Val) ref.Val {
	pattern, err := patternFor(extractEvery, stringOf(args[1]))
	if err != nil {
		return types.WrapErr(err)
	}
	matches := pattern.FindAllStringSubmatch(stringOf(args[0]), maxVisits+1)
	if !e.visit(len(matches)) {
		return types.WrapErr(errTooManyVisits)
	}
	found := make([]any, len(matches))
	for i, match := range matches {
		found[i] = match[pattern.NumSubexp()]
	}
	return adapter{}.NativeToValue(found)
}

// captures gives null for a group that took no part in the match. Alternatives may share a name.
func captures(_ *evaluation, args []ref.Val) ref.Val {
	pattern, err := patternFor(captureNamed, stringOf(args[1]))
	if err != nil {
		return types.WrapErr(err)
	}
	text := stringOf(args[0])
	bounds := pattern.FindStringSubmatchIndex(text)
	if bounds == nil {
		return types.OptionalNone
	}
	groups := value.Object{}
	for i, name := range pattern.SubexpNames() {
		if name == "" || groups[name] != nil {
			continue
		}
		groups[name] = nil
		if start, end := bounds[2*i], bounds[2*i+1]; start >= 0 {
			groups[name] = text[start:end]
		}
	}
	return types.OptionalOf(adapter{}.NativeToValue(groups))
}
