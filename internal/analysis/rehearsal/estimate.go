package rehearsal

import (
	"math"
	"slices"
)

// z is how many standard deviations hold 95% of a normal distribution.
const z = 1.96

// Estimate is a figure with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// share estimates a proportion with Wilson's interval, which is also valid at 0% and 100%.
func share(hits, of int) Estimate {
	n, p := float64(of), float64(hits)/float64(of)
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Estimate{p, max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)}
}

// mean takes trials by case. The cases are the same for every variant, so only the spread within each is noise.
func mean(cases [][]float64) Estimate {
	var total, squares float64
	for _, trials := range cases {
		total += sum(trials)
		for _, v := range trials {
			squares += math.Pow(v-sum(trials)/float64(len(trials)), 2)
		}
	}
	n := len(cases) * len(cases[0])
	freedom := n - len(cases)
	if freedom == 0 { // one trial shows no spread within a case
		if n > 1 {
			return mean([][]float64{slices.Concat(cases...)})
		}
		return Estimate{total, 0, 2 * total}
	}
	centre, spread := total/float64(n), student(freedom)*math.Sqrt(squares/float64(freedom)/float64(n))
	return Estimate{centre, max(centre-spread, 0), centre + spread}
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// student approximates Student's t, which replaces z where there are few degrees of freedom.
func student(freedom int) float64 {
	if few := []float64{12.71, 4.30, 3.18, 2.78, 2.57}; freedom <= len(few) {
		return few[freedom-1]
	}
	return z + 2.8/float64(freedom)
}

// minus joins the two intervals by Newcombe's method.
func (e Estimate) minus(other Estimate) Estimate {
	d := e.Value - other.Value
	return Estimate{d, d - math.Hypot(e.Value-e.Low, other.High-other.Value), d + math.Hypot(e.High-e.Value, other.Value-other.Low)}
}

// isNoise reports whether a difference could well be none.
func (e Estimate) isNoise() bool {
	const rounding = 1e-12
	return e.Low <= rounding && e.High >= -rounding
}
