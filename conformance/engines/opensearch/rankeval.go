package opensearch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rankspec/rankspec/conformance/protocol"
	cluster "github.com/rankspec/rankspec/impl/collect/opensearch"
	"github.com/rankspec/rankspec/impl/rank"
)

type ratedRequest struct {
	ID      string         `json:"id"`
	Request jsontext.Value `json:"request"`
	Ratings []rating       `json:"ratings"`
}

type rating struct {
	Index string  `json:"_index"`
	ID    string  `json:"_id"`
	Grade float64 `json:"rating"`
}

// Measure has the _rank_eval API compute nDCG. That API rates searches and not lists, so the run's
// documents are indexed, in place of any others, and each query is written to return its list.
func (s *Subject) Measure(ctx context.Context, e protocol.Evaluation) (float64, error) {
	if e.Measure != "ndcg" {
		return 0, errors.ErrUnsupported
	}
	if err := s.Index(ctx, listedDocuments(e.Run)); err != nil {
		return 0, err
	}
	requests, err := s.ratedRequests(e)
	if err != nil {
		return 0, err
	}
	reply, err := cluster.Call[struct {
		// Score is the string "NaN" when every query has failed.
		Score    jsontext.Value            `json:"metric_score"`
		Failures map[string]jsontext.Value `json:"failures"`
	}](ctx, s.client, cluster.Request{
		Method: http.MethodPost, Index: s.name, Endpoint: "_rank_eval",
		Body: fmt.Appendf(nil, `{"metric": {"dcg": {"normalize": true, "k": %d}}, "requests": %s}`, e.K, requests),
	})
	if err != nil {
		return 0, fmt.Errorf("OpenSearch: %w", err)
	}
	score, err := strconv.ParseFloat(string(reply.Score), 64)
	if err != nil || len(reply.Failures) > 0 {
		return 0, fmt.Errorf("OpenSearch: _rank_eval left queries out: %s", s.client.Excerpt(fmt.Sprint(reply.Failures)))
	}
	return score, nil
}

func listedDocuments(run map[string][]string) (docs []rank.Document) {
	ids := slices.Concat(slices.Collect(maps.Values(run))...)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		docs = append(docs, rank.Document{ID: id})
	}
	return docs
}

func (s *Subject) ratedRequests(e protocol.Evaluation) ([]byte, error) {
	var requests []ratedRequest
	for query, judgments := range e.Qrels {
		search, err := s.searchReturning(e.Run[query])
		if err != nil {
			return nil, err
		}
		rated := ratedRequest{ID: query, Request: search}
		for id, grade := range judgments {
			rated.Ratings = append(rated.Ratings, rating{Index: s.name, ID: s.storedID(id), Grade: grade})
		}
		requests = append(requests, rated)
	}
	return json.Marshal(requests)
}

// searchReturning writes a search whose hits are the ids in order, a repeated one at its first place.
// A query has at most 1,024 clauses, so there is one for each binary digit of the scores.
func (s *Subject) searchReturning(ids []string) ([]byte, error) {
	clauses := []byte(`{"match_none": {}}`)
	for digit := 1; digit <= len(ids); digit *= 2 {
		var having []string
		for place, id := range ids {
			if score := len(ids) - place; score&digit != 0 && slices.Index(ids, id) == place {
				having = append(having, s.storedID(id))
			}
		}
		values, err := json.Marshal(having)
		if err != nil {
			return nil, err
		}
		clauses = fmt.Appendf(clauses, `, {"constant_score": {"filter": {"ids": {"values": %s}}, "boost": %d}}`, values, digit)
	}
	return fmt.Appendf(nil, `{"query": {"bool": {"should": [%s]}}}`, clauses), nil
}
