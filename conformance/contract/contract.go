// Package contract turns a contract's name and settings into the formula that a ranker is held to.
package contract

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
)

// Family is a kind of formula. It starts the ids of the checks that apply to it.
type Family string

// The families. Every preset is of the first.
const (
	BM25   Family = "bm25"
	TFIDF  Family = "tfidf"
	Dense  Family = "dense"
	RRF    Family = "rrf"
	Hybrid Family = "hybrid"
)

// Families lists the families.
func Families() []Family { return []Family{BM25, TFIDF, Dense, RRF, Hybrid} }

// Names lists the contracts: the families, and then the engines' dialects.
func Names() []string {
	var names []string
	for _, family := range Families() {
		names = append(names, string(family))
	}
	for _, preset := range dialect.Presets() {
		if preset.Engine != "" {
			names = append(names, preset.Name)
		}
	}
	return names
}

// Contract is a declared formula.
type Contract struct {
	Name   string `json:"name"`
	Family Family `json:"family"`
	// Params holds every setting of the formula and every field's weight, and any others that were given.
	Params dialect.Params `json:"params"`
	// Brief holds those that are worth reading: the main ones, and those that are not the usual.
	Brief dialect.Params `json:"-"`

	// Dialect is the formula of BM25 and TFIDF.
	Dialect dialect.Dialect `json:"-"`
	// Ranker describes the reference's lists: their fields, weights and analysis. For RRF they are
	// those of the default hybrid, which stand in where no other lists are given.
	Ranker retrieve.Config `json:"-"`
	// Fusion is the formula of RRF and Hybrid.
	Fusion agree.Fusion `json:"-"`
}

// String gives the contract with the settings worth reading.
func (c *Contract) String() string {
	if len(c.Brief) == 0 {
		return c.Name
	}
	return c.Name + " (" + strings.Join(c.Brief, ", ") + ")"
}

// Lexical reports whether the contract is a [dialect.Dialect].
func (c *Contract) Lexical() bool { return c.Family == BM25 || c.Family == TFIDF }

// Text returns the analyzer and field weights of a lexical contract.
func (c *Contract) Text() bm25.Params { return c.Ranker.Lists[0].Params }

// Declare reads a contract. For rrf, lists is the number of lists that are fused, or 0 for the default
// hybrid's two. It ends with set.Err, so a caller with keys of its own reads those first.
func Declare(name string, set *settings.Settings, lists int) (*Contract, error) {
	if !slices.Contains(Names(), name) {
		return nil, fmt.Errorf("unknown contract %q: use one of %s", name, strings.Join(Names(), ", "))
	}
	c := &Contract{Name: name, Family: Family(name)}
	var err error
	switch c.Family {
	case Dense, Hybrid:
		err = c.declareRanker(set)
	case RRF:
		err = c.declareFusion(set, lists)
	default:
		err = c.declareDialect(set)
	}
	if err != nil {
		return nil, err
	}
	c.Params = withFurther(c.Brief, c.everySetting())
	return c, nil
}

// withFurther returns params and then those further ones whose keys are new.
func withFurther(params dialect.Params, further []string) dialect.Params {
	params = slices.Clone(params)
	for _, pair := range further {
		key, _, _ := strings.Cut(pair, "=")
		if !slices.ContainsFunc(params, func(have string) bool { return strings.HasPrefix(have, key+"=") }) {
			params = append(params, pair)
		}
	}
	return params
}

func (c *Contract) everySetting() (params dialect.Params) {
	for _, list := range c.Ranker.Lists {
		if list.Dense || c.Family == RRF {
			continue
		}
		prefix, text := "", list.Params
		if c.Lexical() {
			params = c.Dialect.Settings()
		} else {
			prefix = list.Name + "."
			params = append(params, prefix+"query_terms="+map[bool]string{false: "count", true: "distinct"}[text.Distinct])
			if text.Formula != bm25.TFIDF {
				params = append(params, dialect.Param(prefix+"k1", text.K1), dialect.Param(prefix+"b", text.B))
			}
		}
		for _, field := range text.Fields() {
			params = append(params, dialect.Param(prefix+weightPrefix+field, text.Weight(field)))
		}
	}
	return params
}

// TextParams returns the settings among params that say how text becomes terms.
func TextParams(params []string) dialect.Params {
	return slices.DeleteFunc(slices.Clone(params), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return !slices.Contains(textKeys, key) && !strings.HasPrefix(key, weightPrefix)
	})
}

var textKeys = []string{"fields", "stem", "stop", "stop_words"}

const weightPrefix = "weight."

func (c *Contract) declareDialect(set *settings.Settings) (err error) {
	if c.Dialect, err = dialect.Declare(c.Name, set); err != nil {
		return err
	}
	c.Family = Family(c.Dialect.Contract())
	c.Brief = append(c.Dialect.Brief(), TextParams(set.Pairs())...)

	// The reference ranker reads the settings of the text, and would refuse those of a dialect.
	for _, key := range textKeys {
		set.String(key, "")
	}
	for _, field := range set.Names(weightPrefix) {
		set.String(weightPrefix+field, "")
	}
	text, err := settings.Parse(TextParams(set.Pairs()))
	if err == nil {
		c.Ranker, err = retrieve.Configure(string(c.Family), text)
	}
	return errors.Join(set.Err(), err)
}

func (c *Contract) declareRanker(set *settings.Settings) (err error) {
	if c.Ranker, err = retrieve.Configure(c.Name, set); err != nil {
		return err
	}
	if c.Ranker.Suppress || c.Ranker.Collapse {
		return errors.New("suppress and collapse rearrange a formula's results, so no contract covers them\nCheck a run made without them")
	}
	if c.Family == Hybrid {
		c.Fusion.K = c.Ranker.K
		c.Brief = dialect.Params{dialect.Param("k", c.Ranker.K)}
		for _, list := range c.Ranker.Lists {
			c.Fusion.Weights, c.Fusion.Depths = append(c.Fusion.Weights, list.Weight), append(c.Fusion.Depths, list.Depth)
			c.Brief = append(c.Brief, dialect.Param(list.Name+".weight", list.Weight), dialect.Param(list.Name+".depth", float64(list.Depth)))
		}
	}
	c.Brief = withFurther(c.Brief, set.Pairs())
	return nil
}

func (c *Contract) declareFusion(set *settings.Settings, lists int) (err error) {
	if c.Ranker, err = retrieve.Configure(retrieve.Hybrid, nil); err != nil {
		return err
	}
	standIn := lists == 0
	if standIn {
		lists = len(c.Ranker.Lists)
	}
	config, err := fusion.Configure(set, lists)
	if err != nil {
		return err
	}
	rrf, ok := config.Method.(fusion.RRF)
	if !ok {
		return errors.New("the rrf contract has no other method than rrf")
	}
	if standIn && !set.Has("depth") {
		config.Depth = retrieve.DefaultDepth
	}
	c.Fusion = agree.Fusion{RRF: rrf, Depths: slices.Repeat([]int{config.Depth}, lists)}
	c.Brief = dialect.Params{dialect.Param("k", rrf.K), dialect.Param("weights", rrf.Weights...), dialect.Param("depth", float64(config.Depth))}
	return nil
}
