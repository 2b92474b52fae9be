package workbench_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

// workAtDesk works in a fixed way, and returns all that the browser received there.
func workAtDesk(c *client, choice string) (transcript []string) {
	note := func(r reply) reply {
		transcript = append(transcript, deskID.ReplaceAllString(fmt.Sprint(r.Status, r.Address, r.Header, r.Body), ""))
		return r
	}
	desk := note(c.deskOf(choice, "one"))
	address := deskID.FindString(desk.Address)
	for step := 0; step < 12 && desk.all(questionAction) != nil; step++ {
		desk = note(desk.answer([]string{"2", "0", "cannot-tell", "1", "0"}[step%5]))
		if step%4 == 3 {
			desk = note(desk.undo())
		}
	}
	note(c.get(address + "?assessor=two&review=1"))
	note(c.get(address + "?assessor=one&history=1"))
	note(c.post(desk.undoAction(), "9", "").is(http.StatusBadRequest))
	return transcript
}

// deskID is drawn at random, and so differs between any two stores.
var deskID = regexp.MustCompile(`/desk/\w{16}`)

// randomDuel has two runs that overlap, with scores multiplied by a factor and the same few judgments.
func randomDuel(t *testing.T, seed uint64, names [2]string, factor float64) workbench.Config {
	random := rand.New(rand.NewPCG(seed, 0))
	config := swapped(t)
	qrels := rank.Qrels{}
	config.Labels = labels.Set{Stated: rank.Scale{0, 1, 2}, Sources: imported(qrels)}
	config.Runs = []workbench.Run{run(names[0], nil), run(names[1], nil)}
	for _, query := range []string{"q1", "q2", "q3"} {
		config.Labels.Queries = append(config.Labels.Queries, rank.Query{ID: query})
		qrels.Set(query, fmt.Sprint("d", random.IntN(6)), float64(random.IntN(3)))
		for _, r := range config.Runs {
			var hits []rank.Hit
			for at, doc := range random.Perm(6)[:4] {
				hits = append(hits, rank.Hit{ID: fmt.Sprint("d", doc), Score: factor * float64(9-at)})
			}
			r.Set(query, hits)
		}
	}
	return config
}

// If the desk receives the same bytes whichever ranker is A, whatever they are called and however
// they score, it cannot tell which side an answer helps, nor who has won.
func TestTheDeskIsTheSameWhenTheRankersAreSwappedRenamedAndRescored(t *testing.T) {
	for seed, scope := range []string{"measure=nDCG@3", "measure=nDCG@4&pool=open", "measure=P@2", "measure=AP", "measure=RR@4", "measure=R@3"} {
		plain, disguised := randomDuel(t, uint64(seed), [2]string{"new", "old"}, 1), randomDuel(t, uint64(seed), [2]string{"z", "a"}, 0.37)
		slices.Reverse(disguised.Runs)
		one, other := open(t, plain), open(t, disguised)
		equal(t, workAtDesk(one, scope), workAtDesk(other, scope))

		// The two did differ, as the other views can tell.
		here, there := one.get("/envelope?"+scope), other.get("/envelope?"+scope)
		equal(t, here.figure("min"), -there.figure("max"))
		if here.figure("min") == there.figure("min") {
			t.Errorf("%s: the envelope is symmetric, so swapping proves nothing", scope)
		}
	}
}

func TestTheDeskNamesNoRankerAndLinksOnlyToItself(t *testing.T) {
	config := pets(t)
	config.Labels.Stated, config.Labels.Sources = rank.Scale{0, 1, 2}, nil
	config.Labels.Model, config.Labels.Models = rank.Qrels{"q1": {"d2": 2}}, []string{"oracle"}
	transcript := strings.Join(workAtDesk(open(t, config), "a=bm25f&aset=k1%3D0.625+suppress%3Dtrue&b=tfidf"), "")
	for _, secret := range []string{"bm25", "tfidf", "hybrid", "0.625", "wins", "oracle", "model", "Cookie"} {
		if strings.Contains(transcript, secret) {
			t.Errorf("the desk was told of %q", secret)
		}
	}
	for _, address := range (reply{Body: transcript}).all(` (?:href|action|src)="([^"]*)"`) {
		if !strings.HasPrefix(address, "?") && !strings.HasPrefix(address, "../static/") {
			t.Errorf("the desk leads to %s", address)
		}
	}
}
