package expr

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"strings"
	"time"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"github.com/bridle/bridle/internal/language/value"
)

// A function is one overload. Its receiver counts as the first parameter.
type function struct {
	params []*Type
	result *Type
	own    implementation // nil if CEL has it; then Number stands for CEL's int
}

type implementation func(e *evaluation, args []ref.Val) ref.Val

// Results that depend on the arguments.
var (
	eitherType     = &Type{Kind: KindAny}
	itemOrFallback = &Type{Kind: KindAny}
	sameType       = &Type{Kind: KindAny}
	itemType       = &Type{Kind: KindAny}
)

var (
	anyList     = ListOf(Any)
	anyObject   = MapOf(Any)
	anyOptional = optionalOf(Any)
)

func of(params ...*Type) []*Type { return params }

// functions has every function that an expression can call.
var functions = map[string][]function{
	"size":   {{of(String), Number, nil}, {of(anyList), Number, nil}, {of(anyObject), Number, nil}},
	"string": {{of(Any), String, text}},
	"dyn":    {{of(Any), Any, first}},

	"number": {{of(Number), Number, first}, {of(String), Number, numberFromText}},
	"double": {{of(Number), Number, first}, {of(String), Number, numberFromText}},
	"int":    {{of(Number), Number, truncate}, {of(String), Number, truncate}},
	"round":  {{of(Number), Number, round}, {of(Number, Number), Number, round}},
	"fixed":  {{of(Number, Number), String, fixed}},
	"abs":    {{of(Number), Number, absolute}},
	"floor":  {{of(Number), Number, floor}},
	"ceil":   {{of(Number), Number, ceil}},

	"contains":   {{of(String, String), Bool, nil}},
	"startsWith": {{of(String, String), Bool, nil}},
	"endsWith":   {{of(String, String), Bool, nil}},
	"matches":    {{of(String, String), Bool, nil}},
	"indexOf":    {{of(String, String), Number, nil}},
	"isIBAN":     {{of(String), Bool, isIBAN}},
	"lowerAscii": {{of(String), String, nil}},
	"upperAscii": {{of(String), String, nil}},
	"trim":       {{of(String), String, nil}},
	"replace":    {{of(String, String, String), String, nil}},
	"substring":  {{of(String, Number), String, nil}, {of(String, Number, Number), String, nil}},
	"split":      {{of(String, String), ListOf(String), nil}},
	"join":       {{of(ListOf(String)), String, nil}, {of(ListOf(String), String), String, nil}},

	extractFirst: {{of(String, String), optionalOf(String), scanning(extract)}},
	extractEvery: {{of(String, String), ListOf(String), scanning(extractAll)}},
	captureNamed: {{of(String, String), optionalOf(MapOf(String)), scanning(captures)}},

	"parseJson":  {{of(String), Any, scanning(parseJSON)}},
	"toJson":     {{of(Any), String, writeJSON}},
	"toBase64":   {{of(String), String, scanning(toBase64)}},
	"fromBase64": {{of(String), String, scanning(fromBase64)}},
	"md5":        {{of(String), String, digest(md5.New)}},
	"sha1":       {{of(String), String, digest(sha1.New)}},
	"sha256":     {{of(String), String, digest(sha256.New)}},
	"sha512":     {{of(String), String, digest(sha512.New)}},
	makeID:       {{nil, String, newID}},

	"sum":                   {{of(ListOf(Number)), Number, sum}},
	"min":                   {{of(anyList), itemType, extreme(types.IntNegOne)}},
	"max":                   {{of(anyList), itemType, extreme(types.IntOne)}},
	"range":                 {{of(Number), ListOf(Number), count}},
	"distinct":              {{of(anyList), sameType, distinct}},
	"flatten":               {{of(ListOf(anyList)), itemType, nil}},
	"slice":                 {{of(anyList, Number, Number), sameType, nil}},
	"reverse":               {{of(anyList), sameType, nil}},
	"sort":                  {{of(anyList), sameType, sorted}},
	"@sortByAssociatedKeys": {{of(anyList, anyList), sameType, sorted}},
	IndexByCall:             {{of(anyList), anyObject, indexBy}},
	GroupByCall:             {{of(anyList), anyObject, groupBy}},

	"hasValue": {{of(anyOptional), Bool, nil}},
	"value":    {{of(anyOptional), itemType, nil}},
	"orValue":  {{of(anyOptional, Any), itemOrFallback, nil}},
	"or":       {{of(anyOptional, anyOptional), eitherType, nil}},

	"duration":    {{of(String), Duration, duration}},
	"timestamp":   {{of(String), Timestamp, timestamp}},
	"date":        {{of(Timestamp), String, dateOf}, {of(String), String, dateOf}},
	"addDays":     {{of(String, Number), String, addDays}},
	"addWorkdays": {{of(String, Number), String, addWorkdays}},
	"daysUntil":   {{of(String, String), Number, daysUntil}},
	"isWorkday":   {{of(String), Bool, isWorkday}},
	"getHours":    {{of(Timestamp), Number, clockPart(time.Time.Hour)}},
	"getMinutes":  {{of(Timestamp), Number, clockPart(time.Time.Minute)}},

	toInt:   {{of(Any), Any, numberToInt}},
	fromInt: {{of(Any), Number, intToNumber}},
	present: {{of(Any), Any, withoutNull}},
	iterate: {{of(Any), Any, inOrder}},
	search:  {{of(Any), Any, searchable}},
}

func functionNames() []string {
	names := []string{"all", "exists", "exists_one", "filter", "groupBy", "has", "indexBy", "map", "sortBy"} // macros
	for _, name := range value.Keys(functions) {
		if !strings.HasPrefix(name, "@") {
			names = append(names, name)
		}
	}
	return names
}

var celTypes = map[Kind]*cel.Type{
	KindAny:       cel.DynType,
	KindNumber:    numberType,
	KindString:    cel.StringType,
	KindTimestamp: cel.TimestampType,
	KindList:      cel.ListType(cel.DynType),
}

func ownFunctions() []cel.EnvOption {
	var options []cel.EnvOption
	for name, overloads := range functions {
		for i, f := range overloads {
			if f.own == nil {
				continue
			}
			params := []*cel.Type{cel.DynType}
			for _, param := range f.params {
				params = append(params, celTypes[param.Kind])
			}
			binding := cel.FunctionBinding(func(args ...ref.Val) ref.Val {
				return f.own(args[0].(*evaluation), args[1:])
			})
			id := fmt.Sprintf("%s%s_%d", ownPrefix, name, i)
			options = append(options, cel.Function(ownPrefix+name, cel.Overload(id, params, cel.DynType, binding)))
		}
	}
	return options
}
