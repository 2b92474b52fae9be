// Package kind lists the kinds of contract. Each has a package below this one.
package kind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/kind/evaluation"
	"github.com/rankspec/rankspec/conformance/internal/kind/generic"
	"github.com/rankspec/rankspec/conformance/internal/kind/hybrid"
	"github.com/rankspec/rankspec/conformance/internal/kind/rrf"
	"github.com/rankspec/rankspec/conformance/internal/kind/text"
	"github.com/rankspec/rankspec/conformance/internal/kind/vector"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/impl/settings"
)

// All lists the kinds.
func All() []law.Kind {
	return slices.Concat(text.Kinds(), []law.Kind{vector.Kind(), rrf.Kind(), hybrid.Kind()}, evaluation.Kinds(), generic.Kinds())
}

// Names lists the contracts: the kinds, and then their presets.
func Names() []string {
	var plain, presets []string
	for _, k := range All() {
		plain, presets = append(plain, k.Name), append(presets, k.Presets...)
	}
	return append(plain, presets...)
}

// Declare reads a contract's name and its settings, each as key=value.
func Declare(name string, pairs []string, demand law.Demand) (*law.Claim, error) {
	kinds := All()
	at := slices.IndexFunc(kinds, func(k law.Kind) bool { return k.Name == name || slices.Contains(k.Presets, name) })
	switch {
	case at < 0:
		return nil, fmt.Errorf("unknown contract %q: use one of %s", name, strings.Join(Names(), ", "))
	case demand.Level != "" && !demand.Level.Valid():
		return nil, fmt.Errorf("unknown level %q: use one of %s", demand.Level, agree.Levels())
	case !(demand.MinRecall >= 0 && demand.MinRecall <= 1):
		return nil, errors.New("the least recall must be above 0 and at most 1")
	}
	set, err := settings.Parse(pairs)
	if err != nil {
		return nil, err
	}
	claim, err := kinds[at].Declare(name, set, demand)
	if err != nil {
		return nil, err
	}
	if !demand.Exact() && !claim.MayApproximate {
		return nil, errors.New("recall is measured for the dense contract only")
	}
	claim.Level = cmp.Or(claim.Level, agree.Scaled)
	return claim, nil
}
