package measure

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxCutoff is the deepest cutoff that a name may give.
const MaxCutoff = 10_000_000

// String returns the name in ir_measures' notation, such as "P(rel=2)@5". [Parse] reads it back.
func (m Measure) String() string {
	var params []string
	if m.Exponential {
		params = append(params, "dcg='exp-log2'")
	}
	if m.TopGrade != 0 {
		params = append(params, "max="+strconv.FormatFloat(m.TopGrade, 'f', -1, 64))
	}
	if m.Kind.persistent() {
		params = append(params, "p="+strconv.FormatFloat(m.Persistence, 'f', -1, 64))
	}
	if m.Level != 0 && m.Level != 1 {
		params = append(params, "rel="+strconv.FormatFloat(m.Level, 'f', -1, 64))
	}
	name := kinds[m.Kind].name
	if params != nil {
		name += "(" + strings.Join(params, ",") + ")"
	}
	if m.Cutoff > 0 {
		name += "@" + strconv.Itoa(m.Cutoff)
	}
	return name
}

// Parse reads the name of one measure, in the notation of ir_measures ("nDCG@10", "P(rel=2)@5")
// or of trec_eval ("ndcg_cut.10", "map"), in any case. Only rbp and RBP differ by their case.
func Parse(name string) (Measure, error) {
	measures, err := ParseAll(name, 1)
	if err != nil {
		return Measure{}, err
	}
	if len(measures) > 1 {
		return Measure{}, fmt.Errorf("measure %q stands for %d measures: name one, such as %s", name, len(measures), measures[0])
	}
	return measures[0], nil
}

// ParseAll is [Parse] for a name that may stand for several measures, as trec_eval's "P.5,10" and
// "ndcg_cut" do. level is the relevance level of those that take one and state none.
func ParseAll(name string, level float64) ([]Measure, error) {
	var measures []Measure
	for _, one := range fromTRECName(strings.TrimSpace(name)) {
		m, err := parseNotation(one, level)
		if err != nil {
			return nil, fmt.Errorf("measure %q: %w", name, err)
		}
		measures = append(measures, m)
	}
	return measures, nil
}

// parseNotation reads kind(key=value,…)@cutoff.
func parseNotation(name string, level float64) (Measure, error) {
	name, cutoff, hasCutoff := strings.Cut(name, "@")
	name, params, hasParams := strings.Cut(name, "(")
	m, err := withDefaults(name, level)
	if err == nil && hasParams {
		err = m.setParams(params)
	}
	if err == nil && hasCutoff {
		err = m.setCutoff(cutoff)
	}
	if err == nil && (m.Kind == Precision || m.Kind == Success || m.Kind == Unjudged) && !hasCutoff {
		err = fmt.Errorf("it needs a cutoff, as in %s@10", m)
	}
	return m, err
}

func withDefaults(name string, level float64) (Measure, error) {
	kind, err := parseKind(name)
	if err != nil {
		return Measure{}, err
	}
	m := Measure{Kind: kind}
	if kind == RBP || kind == RBPResidual {
		m.Persistence = DefaultPersistence
	} else if kind.persistent() {
		m.Persistence = trecPersistence
	}
	if kind.Binary() {
		err = m.setLevel(level)
	}
	return m, err
}

func parseKind(name string) (Kind, error) {
	aliases := map[string]Kind{
		"precision": Precision, "recall": Recall, "map": AP, "mrr": RR, "r-precision": RPrecision, "hit_rate": Success,
	}
	if kind, ok := aliases[name]; ok {
		return kind, nil
	}
	names := make([]string, len(kinds))
	for kind := range kinds {
		names[kind] = kinds[kind].name
		if strings.EqualFold(name, names[kind]) {
			return Kind(kind), nil
		}
	}
	return 0, fmt.Errorf("unknown; use one of %s, as in nDCG@10 or P(rel=2)@5, or trec_eval's name for it", strings.Join(names, ", "))
}

func (m *Measure) setParams(params string) error {
	params, closed := strings.CutSuffix(params, ")")
	if !closed {
		return errors.New("parameters end with a bracket, before any cutoff, as in P(rel=2)@5")
	}
	seen := map[string]bool{}
	for param := range strings.SplitSeq(params, ",") {
		key, value, _ := strings.Cut(param, "=")
		key = strings.TrimSpace(key)
		if seen[key] {
			return fmt.Errorf("%s is given twice", key)
		}
		seen[key] = true
		if err := m.setParam(key, strings.Trim(value, ` '"`)); err != nil {
			return err
		}
	}
	return nil
}

func (m *Measure) setParam(key, value string) error {
	// What is not a number reads as 0, which neither range admits.
	number, _ := strconv.ParseFloat(value, 64)
	switch {
	case key == "rel" && m.Kind.Binary():
		return m.setLevel(number)
	case key == "p" && m.Kind.persistent():
		m.Persistence = number
		if number > 0 && number < 1 {
			return nil
		}
		return errors.New("p must be above 0 and below 1")
	case key == "max" && m.Kind == ERR:
		if m.TopGrade = number; number == defaultTopGrade {
			m.TopGrade = 0
		}
		if number > 0 && !math.IsInf(number, 1) {
			return nil
		}
		return errors.New("max, the highest grade, must be a number above 0")
	case key == "dcg" && m.Kind.graded():
		m.Exponential = value == "exp-log2"
		if m.Exponential || value == "log2" {
			return nil
		}
		return errors.New("dcg must be log2 or exp-log2")
	}
	return fmt.Errorf("%s has no parameter %q", kinds[m.Kind].name, key)
}

// setLevel keeps the default level as 0, so that equal measures compare equal.
func (m *Measure) setLevel(level float64) error {
	if !(level > 0) || math.IsInf(level, 1) {
		return errors.New("the relevance level must be a number above 0")
	}
	if m.Level = level; level == 1 {
		m.Level = 0
	}
	return nil
}

func (m *Measure) setCutoff(text string) error {
	cutoff, err := strconv.Atoi(text)
	if err != nil || cutoff < 1 || cutoff > MaxCutoff {
		return fmt.Errorf("the cutoff must be a whole number from 1 to %d", MaxCutoff)
	}
	m.Cutoff = cutoff
	return nil
}

func (k Kind) persistent() bool {
	return k == RBP || k == RBPResidual || k == GradedRBP || k == GradedRBPResidual
}
