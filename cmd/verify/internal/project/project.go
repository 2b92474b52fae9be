// Package project reads rankspec.toml, which declares all that "verify gate" runs, and writes a first one.
//
// A key is named after the flag that it stands for, with _ for -, and its zero value is the flag's default.
package project

import (
	"path/filepath"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// FileName is the project file that commands look for in the working folder.
const FileName = "rankspec.toml"

// Project is a project file. [Load] makes its paths relative to the working folder.
type Project struct {
	// Path is the file's own.
	Path string `toml:"-"`

	// Fixture is a built-in collection's name, or a folder in BEIR layout.
	Fixture      string            `toml:"fixture"`
	Judgments    List              `toml:"judgments"`
	ModelLabels  List              `toml:"model_labels"`
	Grades       []float64         `toml:"grades"`
	Level        float64           `toml:"level"`
	Meaning      map[string]string `toml:"meaning"`
	Instructions string            `toml:"instructions"`

	Queries    string `toml:"queries"`
	Split      string `toml:"split"`
	ListedOnly bool   `toml:"listed_queries_only"`
	JudgedOnly bool   `toml:"judged_queries_only"`
	Corpus     string `toml:"corpus"`

	Column       map[string]List    `toml:"column"`
	Labels       map[string]float64 `toml:"labels"`
	Combine      format.Combine     `toml:"combine"`
	Collapse     string             `toml:"collapse"`
	DropSelfHits bool               `toml:"drop_self_hits"`
	Order        rank.Order         `toml:"order"`
	Missing      string             `toml:"missing"`

	// K is the number of hits to ask a ranker for.
	K         int     `toml:"k"`
	Candidate *Ranker `toml:"candidate"`
	Baseline  *Ranker `toml:"baseline"`

	Require []Requirement       `toml:"require"`
	Accept  experiment.Evidence `toml:"accept"`
	Pool    envelope.Pool       `toml:"pool"`
	Audit   Audit               `toml:"audit"`

	Certify []Certify `toml:"certify"`
	Check   []Check   `toml:"check"`
}

// Ranker is one of a run file, a service, a cluster, a command and a reference ranker.
type Ranker struct {
	// Name is what reports call it.
	Name string `toml:"name"`

	Run string `toml:"run"`

	URL string `toml:"url"`
	// Body is a file, and JSON the same text in place.
	Body         string `toml:"body"`
	JSON         string `toml:"json"`
	Header       List   `toml:"header"`
	Hits         string `toml:"hits"`
	ID           string `toml:"id"`
	Score        string `toml:"score"`
	HitsOptional bool   `toml:"hits_optional"`
	FailIf       List   `toml:"fail_if"`
	CACert       string `toml:"cacert"`
	AllowHTTP    bool   `toml:"allow_http"`

	OpenSearch string `toml:"opensearch"`
	Index      string `toml:"index"`
	Template   string `toml:"template"`
	DFS        bool   `toml:"dfs"`
	Batch      uint16 `toml:"batch"`

	Parallel       uint16   `toml:"parallel"`
	Rate           float64  `toml:"rate"`
	Retries        *uint16  `toml:"retries"`
	RequestTimeout Duration `toml:"request_timeout"`

	Command []string `toml:"command"`

	Ranker       string `toml:"ranker"`
	Set          List   `toml:"set"`
	DocVectors   string `toml:"doc_vectors"`
	QueryVectors string `toml:"query_vectors"`

	EmbedURL         string `toml:"embed_url"`
	EmbedModel       string `toml:"embed_model"`
	EmbedDocPrefix   string `toml:"embed_doc_prefix"`
	EmbedQueryPrefix string `toml:"embed_query_prefix"`
	EmbedTruncate    bool   `toml:"embed_truncate"`
}

// Requirement is a goal against the baseline, a floor, or a pinned result.
type Requirement struct {
	Goal    experiment.Goal `toml:"goal"`
	Measure List            `toml:"measure"`
	Margin  float64         `toml:"margin"`
	MinFlip int             `toml:"min_flip"`
	Alpha   *float64        `toml:"alpha"`

	AtLeast *float64 `toml:"at_least"`

	Query string `toml:"query"`
	Doc   string `toml:"doc"`
	Top   int    `toml:"top"`
}

// Audit names the plans that the gate replays. "verify audit" works on the last.
type Audit struct {
	Plan List     `toml:"plan"`
	Risk *float64 `toml:"risk"`
	Seed *uint64  `toml:"seed"`
}

// Certify is a use of "verify certify".
type Certify struct {
	Command       []string          `toml:"command"`
	Contract      string            `toml:"contract"`
	Set           List              `toml:"set"`
	Level         conformance.Level `toml:"level"`
	Seed          uint64            `toml:"seed"`
	Cases         int               `toml:"cases"`
	Timeout       Duration          `toml:"timeout"`
	MinRecall     float64           `toml:"min_recall"`
	RequireAll    bool              `toml:"require_all"`
	Require       List              `toml:"require"`
	KnownFailures string            `toml:"known_failures"`
}

// Check is a use of "verify check".
type Check struct {
	Run      string            `toml:"run"`
	Fixture  string            `toml:"fixture"`
	Contract string            `toml:"contract"`
	Set      List              `toml:"set"`
	Level    conformance.Level `toml:"level"`
	Depth    uint32            `toml:"depth"`
	Decimals uint32            `toml:"decimals"`
	Input    List              `toml:"input"`
	Split    string            `toml:"split"`
}

// List is a list of strings, of which a single one needs no brackets.
type List []string

// UnmarshalText reads the single string.
func (l *List) UnmarshalText(text []byte) error {
	*l = List{string(text)}
	return nil
}

// Duration is a time with its unit. It is a struct, so that a bare number is not taken for nanoseconds.
type Duration struct{ time.Duration }

// UnmarshalText reads a time such as "30s".
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration <= 0 {
		return unstable.NewParserError(text, `write a time above 0 with its unit, such as "30s"`)
	}
	return nil
}

// Dir is the folder in which the file's commands run.
func (p *Project) Dir() string { return filepath.Dir(p.Path) }
