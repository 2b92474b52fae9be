package opensearch

import (
	"errors"
	"fmt"
	"math"

	"github.com/rankspec/rankspec/impl/rank"
)

// answer is the reply to one search. Its status is 200 even when it is partial.
type answer struct {
	Status          int    `json:"status"`
	Error           *cause `json:"error"`
	TimedOut        bool   `json:"timed_out"`
	TerminatedEarly bool   `json:"terminated_early"`
	Shards          shards `json:"_shards"`
	Clusters        struct {
		Total      int `json:"total"`
		Successful int `json:"successful"`
	} `json:"_clusters"`
	Hits *struct {
		Hits []struct {
			ID    string   `json:"_id"`
			Score *float64 `json:"_score"`
		} `json:"hits"`
	} `json:"hits"`
}

func (c *Client) checkComplete(a answer) error {
	switch {
	case a.Error != nil:
		return c.failed(a.Status, *a.Error)
	case a.TimedOut:
		return errors.New("the search timed out, so its hits are partial")
	case a.TerminatedEarly:
		return errors.New("the search stopped early, so its hits are partial\nTake terminate_after out of the template")
	case a.Clusters.Successful < a.Clusters.Total:
		return fmt.Errorf("%d of %d clusters answered", a.Clusters.Successful, a.Clusters.Total)
	case a.Hits == nil:
		return errors.New("the answer has no list of hits")
	}
	return c.checkShards(a.Shards)
}

// hybridMark is above the scores of the false hits that part a hybrid query's lists until a pipeline fuses them.
const hybridMark = -4.4e9

// hits returns an answer's hits, if it is complete. Those of a sorted search have no scores.
func (c *Client) hits(a answer) ([]rank.Hit, error) {
	if err := c.checkComplete(a); err != nil {
		return nil, err
	}
	hits := make([]rank.Hit, len(a.Hits.Hits))
	for i, hit := range a.Hits.Hits {
		if hits[i] = (rank.Hit{ID: hit.ID, Score: math.NaN()}); hit.Score != nil {
			hits[i].Score = *hit.Score
		}
		switch {
		case hit.ID == "":
			return nil, errors.New("a hit has no id\nTake stored_fields out of the template")
		case hits[i].Score < hybridMark:
			return nil, errors.New("the hybrid query's lists were not fused\n" +
				`Name a pipeline with a normalization-processor or a score-ranker-processor: as "search_pipeline" in the template, or as the index's default`)
		}
	}
	return hits, nil
}
