package rehearsal

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAShareHasWilsonsInterval(t *testing.T) {
	some, all := share(8, 10), share(10, 10)
	assert.InDeltaSlice(t, []float64{0.490, 0.943, 0.722, 1}, []float64{some.Low, some.High, all.Low, all.High}, 0.001)
}

func TestADifferenceNeedsEnoughTrials(t *testing.T) {
	assert.True(t, share(9, 10).minus(share(6, 10)).isNoise())
	assert.False(t, share(90, 100).minus(share(60, 100)).isNoise())
}

func TestTheSpreadBetweenCasesIsNoNoise(t *testing.T) {
	assert.Equal(t, Estimate{6, 6, 6}, mean([][]float64{{2, 2}, {10, 10}}))
}
