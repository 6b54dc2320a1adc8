package expr

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/bridle/bridle/internal/language/value"
)

// adapter shows users' JSON to CEL, one level at a time.
type adapter struct{}

func (a adapter) NativeToValue(v any) ref.Val {
	switch v := v.(type) {
	case json.Number:
		return parseNumber(string(v))
	case int:
		return wholeNumber(v)
	case []any:
		return types.NewDynamicList(a, v)
	case value.Object:
		return types.NewStringInterfaceMap(a, v)
	default:
		return types.DefaultTypeAdapter.NativeToValue(v)
	}
}

func toJSON(v ref.Val) (any, error) {
	switch v := v.(type) {
	case *types.Err:
		return nil, v
	case types.Null:
		return nil, nil
	case types.Bool, types.String, number:
		return v.Value(), nil
	case types.Timestamp:
		return v.Format(time.RFC3339Nano), nil
	case types.Duration:
		return value.Duration(v.Duration).String(), nil
	case *types.Optional:
		if !v.HasValue() {
			return nil, nil
		}
		return toJSON(v.GetValue())
	case traits.Lister:
		return listToJSON(v)
	case traits.Mapper:
		return mapToJSON(v)
	default:
		return nil, fmt.Errorf("%s is not a JSON value", v.Type().TypeName())
	}
}

func listToJSON(list traits.Lister) (any, error) {
	converted := []any{}
	for _, item := range items(list) {
		v, err := toJSON(item)
		if err != nil {
			return nil, err
		}
		converted = append(converted, v)
	}
	return converted, nil
}

func mapToJSON(m traits.Mapper) (any, error) {
	object := value.Object{}
	for _, key := range sortedKeys(m) {
		v, err := toJSON(m.Get(key))
		if err != nil {
			return nil, err
		}
		object[keyText(key)] = v
	}
	return object, nil
}

func items(v traits.Iterable) []ref.Val {
	var all []ref.Val
	for it := v.Iterator(); it.HasNext() == types.True; {
		all = append(all, it.Next())
	}
	return all
}

func sortedKeys(m traits.Mapper) []ref.Val {
	keys := items(m)
	slices.SortFunc(keys, func(a, b ref.Val) int { return strings.Compare(keyText(a), keyText(b)) })
	return keys
}

func keyText(key ref.Val) string {
	if text, ok := key.(types.String); ok {
		return string(text)
	}
	return fmt.Sprint(key.Value())
}
