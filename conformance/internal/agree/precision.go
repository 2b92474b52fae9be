package agree

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"strconv"
)

// Precision is how finely scores were printed. The zero value means that nothing was lost.
type Precision struct {
	// Step is the value of the last decimal place, such as 0.0001.
	Step float64 `json:"step"`
	// Digits is the number of significant digits, or 0 for all of them.
	Digits int `json:"digits"`
}

// trustedDigits leaves out the noise that float64 sums put behind rounded numbers, as in 0.30000000000000004.
const trustedDigits = 14

// InferPrecision finds the finest decimal place and the most significant digits among scores.
// Taking the extremes makes dropped trailing zeros and exponent notation harmless.
func InferPrecision(scores iter.Seq[float64]) Precision {
	decimals, digits := 0, 1
	for score := range scores {
		size := math.Abs(score)
		// Most scores show nothing new, and that is quicker to see than their digits.
		if steps := size * math.Pow10(decimals); steps < math.Pow10(digits) && math.Abs(steps-math.Round(steps)) <= 1e-15*steps {
			continue
		}
		if significant, exponent, ok := digitsOf(size); ok {
			decimals, digits = max(decimals, significant-1-exponent), max(digits, significant)
		}
		if digits == trustedDigits && decimals >= trustedDigits-2 {
			return Precision{}
		}
	}
	return Precision{Step: math.Pow10(-decimals), Digits: digits}
}

// digitsOf returns the significant digits of a positive number and its power of ten, unless it is not finite.
func digitsOf(size float64) (significant, exponent int, ok bool) {
	var room [32]byte
	var text []byte
	if float64(float32(size)) == size && size != math.Trunc(size) {
		// A score that was rounded and then kept as a float32 has gained digits that mean nothing.
		text = strconv.AppendFloat(room[:0], size, 'e', -1, 32)
	} else {
		text = strconv.AppendFloat(room[:0], size, 'e', trustedDigits-1, 64)
	}
	mantissa, power, _ := bytes.Cut(text, []byte("e"))
	exponent, err := strconv.Atoi(string(power))
	return max(len(bytes.TrimRight(mantissa, "0"))-len("."), 1), exponent, err == nil
}

// Within returns the precision of scores that can be off by a whole unit in that decimal place, as
// when they were cut off there and not rounded.
func (p Precision) Within(decimals int) Precision {
	p.Step = max(p.Step, 2*math.Pow10(-decimals))
	return p
}

// String says how scores were printed, to follow the word "scores".
func (p Precision) String() string {
	if p.Step == 0 {
		return "printed in full"
	}
	decimals := int(math.Round(-math.Log10(p.Step)))
	switch {
	case p.Step != math.Pow10(-decimals):
		return fmt.Sprintf("trusted to %d decimals", decimals)
	case decimals == 0:
		return "printed as whole numbers"
	case decimals == 1:
		return "printed to 1 decimal"
	case p.Digits <= decimals-2:
		return fmt.Sprintf("printed to %d significant digits", p.Digits)
	}
	return fmt.Sprintf("printed to %d decimals", decimals)
}

// Radius is the most that printing can have moved a score.
func (p Precision) Radius(score float64) float64 {
	step := p.Step
	if size := math.Abs(score); p.Digits > 0 && size >= step*math.Pow10(p.Digits) {
		step = math.Pow10(int(math.Floor(math.Log10(size)+1e-12)) + 1 - p.Digits)
	}
	return step / 2
}

// Allows reports whether a correct ranker could have printed this score.
func (p Precision) Allows(printed float64, want Score) bool {
	radius := p.Radius(printed)
	return !want.Stray && want.Low-radius <= printed && printed <= want.High+radius
}

// widestTie caps the relative gap that rounding may hide, or all scores printed as 0 would be one tie.
const widestTie = 1e-3

// tie is the gap between expected scores that printing could hide at a hit.
func (p Precision) tie(printed float64, want Score) float64 {
	if printed == 0 {
		return 0
	}
	return min(2*p.Radius(printed)/math.Abs(printed), widestTie) * math.Abs(want.Value)
}
