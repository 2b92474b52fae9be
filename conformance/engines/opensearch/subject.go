// Package opensearch makes an OpenSearch cluster a subject to certify, in an index of its own.
package opensearch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/conformance/protocol"
	cluster "github.com/rankspec/rankspec/impl/collect/opensearch"
	"github.com/rankspec/rankspec/impl/rank"
)

// MaxShards is OpenSearch's own limit on an index.
const MaxShards = 1024

// corporaPerIndex is how many corpora share the index before it is made anew. Making an index is slow, and
// involves the whole cluster. Lucene keeps its statistics by field, so a corpus in a field of its own
// scores as it would alone.
const corporaPerIndex = 100

// indexDefinition leaves the similarity out, so that the cluster's default is what gets certified. It allows
// many segments, so that whether a deleted document still counts does not depend on the timing of a merge.
func indexDefinition(shards int) []byte {
	fields := make([]string, corporaPerIndex)
	for corpus := range fields {
		fields[corpus] = fmt.Sprintf(`%q: {"type": "text", "analyzer": "standard"}`, fieldOf(corpus))
	}
	return fmt.Appendf(nil, `{"mappings": {"properties": {%s}}, "settings": {"number_of_shards": %d, "number_of_replicas": 0,
		"refresh_interval": -1, "translog.durability": "async", "merge.policy.segments_per_tier": 1000}}`, strings.Join(fields, ", "), shards)
}

func fieldOf(corpus int) string { return "text" + strconv.Itoa(corpus) }

// Config says how to reach a cluster.
type Config = cluster.Config

// Client is a cluster in which subjects can be made.
type Client struct{ cluster *cluster.Client }

// New checks the configuration, and sends nothing.
func New(config Config) (*Client, error) {
	client, err := cluster.New(config)
	if err != nil {
		return nil, err
	}
	return &Client{cluster: client}, nil
}

// Version returns the server's version, and that of its Lucene.
func (c *Client) Version(ctx context.Context) (server, lucene string, err error) {
	info, err := cluster.Call[struct {
		Version struct {
			Number string `json:"number"`
			Lucene string `json:"lucene_version"`
		} `json:"version"`
	}](ctx, c.cluster, cluster.Request{Method: http.MethodGet})
	return info.Version.Number, info.Version.Lucene, err
}

// Subject is a cluster under certification. It writes to one index, whose name is random, and
// deletes no other. The caller must call [Subject.Close].
type Subject struct {
	protocol.Unsupported
	client *cluster.Client
	name   string
	shards int
	// corpus numbers the current corpus, and spare counts the fields that are left for later ones.
	corpus, spare int
	// mayExist is also true after a request that failed, yet may have made the index.
	mayExist bool
}

// NewSubject returns a subject whose index has the given number of shards. It sends nothing.
func (c *Client) NewSubject(shards int) (*Subject, error) {
	if shards < 1 || shards > MaxShards {
		return nil, fmt.Errorf("the number of shards must be from 1 to %d", MaxShards)
	}
	return &Subject{client: c.cluster, name: "rankspec-" + strings.ToLower(rand.Text()), shards: shards}, nil
}

// Name returns the name of the subject's index.
func (s *Subject) Name() string { return s.name }

// Index starts a corpus in an unused field. Deleting the earlier documents would leave them in the statistics.
func (s *Subject) Index(ctx context.Context, docs []rank.Document) error {
	if s.spare == 0 {
		if err := s.drop(ctx); err != nil {
			return err
		}
		if err := s.create(ctx); err != nil {
			return fmt.Errorf("OpenSearch: making the index %s: %w", s.name, err)
		}
		s.spare = corporaPerIndex
	}
	s.corpus, s.spare = corporaPerIndex-s.spare, s.spare-1
	return s.Add(ctx, docs)
}

// storedID keeps the documents of different corpora apart. Those of the first keep their own ids.
func (s *Subject) storedID(id string) string {
	if s.corpus == 0 {
		return id
	}
	return fieldOf(s.corpus) + "/" + id
}

type acknowledgement struct {
	Acknowledged bool `json:"acknowledged"`
	Started      bool `json:"shards_acknowledged"`
}

func (s *Subject) create(ctx context.Context) error {
	// Were this cut short, Close could look for the index before it came to exist.
	reply, err := cluster.Call[acknowledgement](context.WithoutCancel(ctx), s.client,
		cluster.Request{Method: http.MethodPut, Index: s.name, Body: indexDefinition(s.shards)})
	s.mayExist = !cluster.NeverPerformed(err)
	if err == nil && (!reply.Acknowledged || !reply.Started) {
		return errors.New("its shards did not start in time")
	}
	return err
}

// Add indexes documents. Each is routed by its own id, so that it has the same shard in every corpus.
func (s *Subject) Add(ctx context.Context, docs []rank.Document) error {
	changes := make([]cluster.Change, len(docs))
	for i, doc := range docs {
		source := map[string]string{fieldOf(s.corpus): doc.Title + " " + doc.Text}
		changes[i] = cluster.Change{Action: "create", ID: s.storedID(doc.ID), Routing: doc.ID, Source: source}
	}
	return s.client.Apply(ctx, s.name, changes)
}

// Delete removes documents.
func (s *Subject) Delete(ctx context.Context, ids []string) error {
	changes := make([]cluster.Change, len(ids))
	for i, id := range ids {
		changes[i] = cluster.Change{Action: "delete", ID: s.storedID(id), Routing: id}
	}
	return s.client.Apply(ctx, s.name, changes)
}

// Search runs a match query on the corpus's field, which holds title and text.
func (s *Subject) Search(ctx context.Context, query string, k int) ([]rank.Hit, error) {
	template, err := cluster.ParseTemplate(fmt.Appendf(nil, `{"query": {"match": {%q: "{{query}}"}}}`, fieldOf(s.corpus)), k)
	if err != nil {
		return nil, err
	}
	search, err := s.client.Source(s.name, template)
	if err != nil {
		return nil, err
	}
	lists, err := search(ctx, []rank.Query{{ID: query, Text: query}})
	if err != nil {
		return nil, err
	}
	hits := lists[0]
	for i := range hits {
		hits[i].ID = strings.TrimPrefix(hits[i].ID, s.storedID(""))
	}
	return hits, nil
}

// Close deletes the subject's index.
func (s *Subject) Close() error { return s.drop(context.Background()) }

func (s *Subject) drop(ctx context.Context) error {
	if !s.mayExist {
		return nil
	}
	reply, err := cluster.Call[acknowledgement](ctx, s.client, cluster.Request{Method: http.MethodDelete, Index: s.name, Parameters: "ignore_unavailable=true"})
	if err == nil && !reply.Acknowledged {
		err = errors.New("the cluster did not confirm it in time")
	}
	if err != nil {
		return fmt.Errorf("OpenSearch: the index %s may be left behind: %w", s.name, err)
	}
	s.mayExist, s.spare = false, 0
	return nil
}
