package conformance_test

import (
	"slices"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/kind"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/protocol"
)

func declare(t *testing.T, contract string, settings ...string) *law.Claim {
	t.Helper()
	claim, err := kind.Declare(contract, settings, law.Demand{})
	if err != nil {
		t.Fatal(err)
	}
	return claim
}

func correct(t *testing.T, contract string, settings ...string) protocol.Func {
	t.Helper()
	return declare(t, contract, settings...).Reference().Subject()
}

func mutant(t *testing.T, name, contract string, settings ...string) conformance.Subject {
	t.Helper()
	claim := declare(t, contract, settings...)
	return claim.Forms(claim.Mutants[slices.IndexFunc(claim.Mutants, func(m law.Mutant) bool { return m.Name == name })])[0]
}

func certify(t *testing.T, subject conformance.Subject, options conformance.Options) *conformance.Certificate {
	t.Helper()
	certificate, err := conformance.CertifyWithoutLargeCases(t.Context(), subject, options)
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}

func certifyInFull(t *testing.T, subject conformance.Subject, options conformance.Options) *conformance.Certificate {
	t.Helper()
	certificate, err := conformance.Certify(t.Context(), subject, options)
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}

func findingOf(c *conformance.Certificate, id string) *conformance.Finding {
	if at := slices.IndexFunc(c.Findings, func(f conformance.Finding) bool { return f.ID == id }); at >= 0 {
		return &c.Findings[at]
	}
	return nil
}

// eachMutant yields every fault once for each law that it is first caught by, with the first contract that has it.
func eachMutant(t *testing.T, yield func(contract string, m law.Mutant)) {
	t.Helper()
	seen := map[string]bool{}
	for _, k := range kind.All() {
		for _, m := range declare(t, k.Name).Mutants {
			if key := m.Name + " " + m.Laws[0]; !seen[key] {
				seen[key] = true
				yield(k.Name, m)
			}
		}
	}
}

func TestEachMutantIsCaughtShrunkAndNamed(t *testing.T) {
	seed := baseSeed()
	eachMutant(t, func(contract string, m law.Mutant) {
		seed++
		if m.Name == law.SizeLimit && m.Laws[0] != "bm25/scores" && m.Laws[0] != "recall/value" {
			return // These take long, and TestARankerThatIsRightOnlyOnSmallInputsFails has their like.
		}
		options := conformance.Options{Contract: contract, Settings: m.Under, Seed: seed, Cases: 6}
		if contract == "dense" {
			options.Settings = append(options.Settings, "recall.documents=200", "embedder=supplied")
		}
		t.Run(contract+"/"+m.Name, func(t *testing.T) {
			t.Parallel()
			run := certify
			if m.Name == law.SizeLimit {
				run = certifyInFull
			}
			certificate := run(t, mutant(t, m.Name, contract, options.Settings...), options)
			wantCaught(t, m, certificate)
			if certificate.Pass || t.Failed() {
				t.Errorf("the verdict: %v", certificate.Err())
			}
		})
	})
}

func wantCaught(t *testing.T, m law.Mutant, certificate *conformance.Certificate) {
	t.Helper()
	for _, id := range m.Laws {
		if !slices.ContainsFunc(certificate.Laws, func(o conformance.Outcome) bool { return o.ID == id && o.Status == conformance.Failed }) {
			t.Errorf("%s does not catch it", id)
		}
	}
	if m.Remedy == "" {
		return
	}
	if !slices.ContainsFunc(certificate.Findings, func(f conformance.Finding) bool { return f.Fault == m.Name }) {
		t.Error("it is not named")
	}
	for _, f := range certificate.Findings {
		if f.Fault != "" && f.Fault != m.Name || len(f.Counterexample.IDs()) > cases.Small && m.Name != law.SizeLimit {
			t.Errorf("%s names %q on %d documents", f.ID, f.Fault, len(f.Counterexample.IDs()))
		}
	}
}

func TestEachLawHasAMutant(t *testing.T) {
	var laws, catching []string
	for _, l := range conformance.Laws() {
		if slices.Contains(l.Commands, "certify") {
			laws = append(laws, l.ID)
		}
	}
	eachMutant(t, func(_ string, m law.Mutant) { catching = append(catching, m.Laws...) })
	slices.Sort(laws)
	slices.Sort(catching)
	if catching = slices.Compact(catching); !slices.Equal(laws, catching) {
		t.Errorf("the laws are\n%v\nbut the mutants are caught by\n%v", laws, catching)
	}
}
