package identify

import (
	"testing"

	"github.com/rankspec/rankspec/conformance/internal/agree"
)

func TestScaleWeighsEachScoreByItsSize(t *testing.T) {
	// The sizes are 2 + 4 and 4 + 4, so the factor is (2/36 + 4/64) / (1/36 + 1/64).
	expectNear(t, newLine(0, -2, 0, 4).scale(), 2.72)
	expectNear(t, newLine(0, 1, 0, 1).scale(), 1)
}

func TestAFitIsPromisingWithinTenRadiiAndAThousandth(t *testing.T) {
	// The one score has size 2 + 2 and radius 0.0001: (10·0.0001/4 + 0.001)².
	s := search{evidence: newEvidence([]float64{2}, agree.Precision{Step: 0.0002})}
	if limit := 0.00125 * 0.00125; !s.promising(0.999*limit) || s.promising(1.001*limit) {
		t.Error("the limit is elsewhere")
	}
}

func TestSettleGivesUpBeyondThreeTolerances(t *testing.T) {
	// Least squares leaves the middle score two thirds of its height off.
	near, far := newLine(2, 0, 4.4, 0), newLine(2, 0, 4.6, 0)
	if near.settle() || far.settle() || far.evaluations > 8 || near.evaluations < 24 {
		t.Errorf("%d evaluations when near and %d when far", near.evaluations, far.evaluations)
	}
}

func TestAToleranceIsNeverNothing(t *testing.T) {
	expectNear(t, 1e7*newEvidence([]float64{4}, agree.Precision{}).tolerance(0, agree.Within("", 4, 0)), 4)
}
