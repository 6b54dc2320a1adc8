package study

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/protocol/wire"
)

func TestABlockFailsWithItsStepUnlessItRecovers(t *testing.T) {
	_, steps := tallies(wire.Run{Timeline: []wire.Entry{
		{Step: "a.inner", Kind: wire.EntryFailed}, {Step: "a", Kind: wire.EntryDone}, {Step: "b[0].inner", Kind: wire.EntryFailed},
	}})
	assert.Equal(t, []int{0, 1}, []int{steps["a"].Failed, steps["b"].Failed})
}

func TestTheMedianOfTwoLiesBetweenThem(t *testing.T) {
	f := Figures{millis: []int64{4000, 0}}
	f.conclude()
	assert.EqualValues(t, 2000, f.MedianMillis)
}
