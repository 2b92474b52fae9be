package conformance

import (
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/mutants"
	"github.com/rankspec/rankspec/impl/dense"
)

// diagnosis looks for the known fault behind one finding.
type diagnosis struct {
	*session
	finding *Finding
	// seen is the subject's answers to the law's cases.
	seen []observation
	// claims are the declared one and any that the subject may follow undeclared: its own k1 and b, or another gain.
	claims []claim.Claim
}

// diagnose names the faults behind the findings. It names none that the subject's answers do not bear out.
func (s *session) diagnose(laws []Law, identified *identify.Formula) error {
	claims := []claim.Claim{s.claim}
	if identified != nil && identified.Dialect != nil {
		fitted := s.claim
		if fitted.Dialect.K1, fitted.Dialect.B = identified.Dialect.K1, identified.Dialect.B; fitted.Dialect != s.claim.Dialect {
			claims = append(claims, fitted)
		}
	}
	if s.claim.Is(claim.NDCG) && !s.claim.Measure.Exponential {
		exponential := s.claim
		exponential.Measure.Exponential = true
		claims = append(claims, exponential)
	}
	for _, law := range laws {
		d := diagnosis{session: s, finding: s.finding(law.ID), claims: claims}
		if d.finding == nil {
			continue
		}
		if err := d.name(law); err != nil {
			return err
		}
	}
	return nil
}

func (d *diagnosis) name(law Law) (err error) {
	suspects := slices.DeleteFunc(mutants.All(), func(m mutants.Mutant) bool {
		return m.Remedy == "" || !slices.Contains(m.Laws, law.ID)
	})
	if len(suspects) == 0 {
		return nil
	}
	if d.seen, err = d.observe(law); err != nil {
		return err
	}
	// A hybrid and its mutant may break the ties in their lists differently.
	d.seen = slices.DeleteFunc(d.seen, func(o observation) bool { _, err := d.slack(o.Case, o.hits); return err != nil })
	for _, m := range suspects {
		cause, found, err := d.shows(m)
		if fatal(err) != nil {
			return err
		}
		if found {
			d.finding.Fault, d.finding.Cause, d.finding.Remedy = m.Name, cause, m.Remedy
			return nil
		}
	}
	return nil
}

func (d *diagnosis) shows(m mutants.Mutant) (cause string, found bool, err error) {
	if test := signature(m.Name); test != nil {
		found, err = test(d)
		return m.Cause, found, err
	}
	cause, found = d.imitates(m)
	return cause, found, nil
}

// imitates reports whether the subject answers as a mutant does, and not as a correct ranker would.
func (d *diagnosis) imitates(m mutants.Mutant) (cause string, found bool) {
	cause, claims, knob := m.Cause, d.claims, 0.0
	if m.Knob.Name != "" {
		claims, knob = claims[:1], d.fit(m)
		cause += fmt.Sprintf(" The scores fit %s = %.4g.", m.Knob.Name, knob)
	}
	return cause, slices.ContainsFunc(claims, func(c claim.Claim) bool {
		return slices.ContainsFunc(m.Forms(c, knob), d.answersLike) && !d.answersLike(mutants.Correct(c))
	})
}

// answersLike reports whether one factor turns a model's scores into the subject's. A document that
// is not listed counts as scoring 0, since rankers differ on whether to list those.
func (d *diagnosis) answersLike(model Subject) bool {
	factors := agree.AnyFactor()
	for _, o := range d.seen {
		hits, err := o.Play(d.ctx, model)
		if err != nil {
			return false
		}
		got, want, size := scoresOf(o.hits), scoresOf(hits), 1.0
		for _, hit := range hits {
			size = max(size, math.Abs(hit.Score))
		}
		for _, hit := range slices.Concat(hits, o.hits) {
			factors.Narrow(got[hit.ID], d.printed.Radius(got[hit.ID]), agree.Within(hit.ID, want[hit.ID], drift*size))
		}
		if !factors.Possible() {
			return false
		}
	}
	if d.claim.Is(claim.NDCG) {
		return factors.Has(1)
	}
	// Scores that are all 0 are like any model at a small enough factor.
	return factors.High < 2*factors.Low
}

// fit searches for the value of a mutant's knob at which its scores are most nearly in proportion to the subject's.
func (d *diagnosis) fit(m mutants.Mutant) float64 {
	const sample, steps = 8, 32
	misfit := func(x float64) float64 {
		model := m.Forms(d.claim, math.Expm1(x))[0]
		var got, want []float64
		for _, o := range d.seen[:min(sample, len(d.seen))] {
			hits, _ := o.Play(d.ctx, model) // answersLike refuses a model that fails.
			scores := scoresOf(o.hits)
			for _, hit := range hits {
				got, want = append(got, scores[hit.ID]), append(want, hit.Score)
			}
		}
		return -dense.Cosine(got, want)
	}
	// Golden-section search, on a logarithmic scale.
	low, high := math.Log1p(m.Knob.Low), math.Log1p(m.Knob.High)
	inner := high - (high-low)/math.Phi
	best := misfit(inner)
	for range steps {
		other := low + (high-low)/math.Phi
		if value := misfit(other); value < best {
			low, inner, best = inner, other, value
		} else {
			low, high = other, low
		}
	}
	return math.Expm1(inner)
}
