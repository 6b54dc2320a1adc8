package expr

import (
	"crypto/sha256"
	"strconv"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/uuid"
)

const makeID = "uuid"

// A Seed names a place in a run. The ids that uuid() makes there follow from it alone, so they
// are the same whenever the place is evaluated. Ledgers hold them, so their derivation must not change.
type Seed string

// At returns the seed of a part of the place. No seed stays none.
func (s Seed) At(part string) Seed {
	if s == "" {
		return ""
	}
	return s + Seed(strconv.Quote(part))
}

func (e Env) at(part string) Env {
	e.Seed = e.Seed.At(part)
	return e
}

// MakingIDs returns a copy of s in which uuid() may be called.
func (s Scope) MakingIDs() Scope {
	s.makesIDs = true
	return s
}

func newID(e *evaluation, _ []ref.Val) ref.Val {
	if e.seed == "" {
		return types.NewErr("uuid() works only in a step's set or with")
	}
	e.ids++
	const random = 4 // the version that APIs expect
	return types.String(uuid.NewHash(sha256.New(), uuid.Nil, []byte(e.seed.At(strconv.Itoa(e.ids))), random).String())
}
