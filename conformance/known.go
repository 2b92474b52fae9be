package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
)

// KnownFailure is a law that a ranker is expected to break, so that a gate can ask for no new faults.
type KnownFailure struct {
	Law string `json:"law"`
	// Fault, unless empty, is the only named fault that is excused.
	Fault string `json:"fault,omitempty"`
}

// ParseKnownFailures reads lines of a law's id and, optionally, a fault's name. A # starts a comment.
func ParseKnownFailures(text string) ([]KnownFailure, error) {
	var known []KnownFailure
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		k := KnownFailure{Law: words[0], Fault: strings.Join(words[1:], " ")}
		if err := k.check(); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		known = append(known, k)
	}
	return known, nil
}

func (k KnownFailure) check() error {
	laws := Laws()
	at := slices.IndexFunc(laws, func(l Law) bool { return l.ID == k.Law && l.law.Check != nil })
	if at < 0 {
		return fmt.Errorf("no law has the id %q\nSee 'verify contracts'", k.Law)
	}
	named := slices.ContainsFunc(laws[at].Catches, func(m law.Mutant) bool { return m.Name == k.Fault && m.Remedy != "" })
	measured := laws[at].law.Parts != nil && slices.Contains(locate.Faults(), k.Fault)
	if k.Fault != "" && k.Fault != law.StateKept && !named && !measured {
		return fmt.Errorf("%s names no fault %q\nSee 'verify contracts %[1]s'", k.Law, k.Fault)
	}
	return nil
}

// knownFailures is a list of them.
type knownFailures []KnownFailure

func (known knownFailures) lists(id string) bool {
	return slices.ContainsFunc(known, func(k KnownFailure) bool { return k.Law == id })
}

// excuses reports whether a finding's law is listed bare, or with names that cover every fault behind it.
func (known knownFailures) excuses(f Finding) bool {
	if slices.Contains(known, KnownFailure{Law: f.ID}) {
		return true
	}
	names := f.Names()
	unlisted := func(name string) bool {
		return name == "" || !slices.ContainsFunc(known, func(k KnownFailure) bool { return k.Fault == name })
	}
	return !slices.ContainsFunc(names, unlisted) &&
		slices.ContainsFunc(known, func(k KnownFailure) bool { return k.Law == f.ID && slices.Contains(names, k.Fault) })
}
