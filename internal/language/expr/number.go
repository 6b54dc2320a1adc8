package expr

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/value"
)

const divisionPlaces = 16

var numberType = types.NewOpaqueType("number").WithTraits(
	traits.AdderType | traits.SubtractorType | traits.MultiplierType | traits.DividerType |
		traits.ModderType | traits.NegatorType | traits.ComparerType)

// number is the language's only number, an exact decimal. Its name in Go shows in an error
// of CEL's that a workflow can read, so it must not be renamed.
type number struct{ decimal decimal.Decimal }

func wholeNumber(n int) number { return number{decimal.NewFromInt(int64(n))} }

func parseNumber(text string) ref.Val {
	d, err := value.ParseNumber(text)
	if err != nil {
		return types.WrapErr(err)
	}
	return number{d}
}

func (n number) json() json.Number { return value.Number(n.decimal) }

func (n number) Type() ref.Type { return numberType }
func (n number) Value() any     { return n.json() }

func (n number) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("a number cannot be used as %s", to)
}

func (n number) ConvertToType(to ref.Type) ref.Val {
	return types.NewErr("a number cannot be used as %s", to.TypeName())
}

func (n number) Equal(other ref.Val) ref.Val {
	m, ok := other.(number)
	return types.Bool(ok && n.decimal.Equal(m.decimal))
}

func (n number) Compare(other ref.Val) ref.Val {
	m, ok := other.(number)
	if !ok {
		return types.NewErr("cannot compare a number with %s", other.Type().TypeName())
	}
	return types.Int(n.decimal.Cmp(m.decimal))
}

func (n number) Negate() ref.Val                { return number{n.decimal.Neg()} }
func (n number) Add(other ref.Val) ref.Val      { return n.with(other, decimal.Decimal.Add) }
func (n number) Subtract(other ref.Val) ref.Val { return n.with(other, decimal.Decimal.Sub) }
func (n number) Multiply(other ref.Val) ref.Val { return n.with(other, decimal.Decimal.Mul) }
func (n number) Modulo(other ref.Val) ref.Val   { return n.dividedBy(other, decimal.Decimal.Mod) }

func (n number) Divide(other ref.Val) ref.Val {
	return n.dividedBy(other, func(a, b decimal.Decimal) decimal.Decimal { return a.DivRound(b, divisionPlaces) })
}

type arithmetic func(a, b decimal.Decimal) decimal.Decimal

func (n number) dividedBy(other ref.Val, operate arithmetic) ref.Val {
	if m, ok := other.(number); ok && m.decimal.IsZero() {
		return types.NewErr("division by zero")
	}
	return n.with(other, operate)
}

// with drops the trailing zeros that neither operand had: 7 / 2 is 3.5, and
// 10.00 * 1.5 is 15.00.
func (n number) with(other ref.Val, operate arithmetic) ref.Val {
	m, ok := other.(number)
	if !ok {
		return types.NewErr("cannot calculate with a number and %s", other.Type().TypeName())
	}
	result := operate(n.decimal, m.decimal)
	if -result.Exponent() > maxPlaces {
		result = result.Round(maxPlaces)
	}
	for places := max(0, -n.decimal.Exponent(), -m.decimal.Exponent()); places < -result.Exponent(); places++ {
		if shorter := result.Truncate(places); shorter.Equal(result) {
			return number{shorter}
		}
	}
	return number{result}
}
