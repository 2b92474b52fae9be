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
	"github.com/rankspec/rankspec/impl/rank"
)

// sit works at the desk in a fixed way, and returns all that the browser received there.
func sit(c *client, scope string) (transcript []string) {
	note := func(r reply) reply {
		// These cookies' names hash the store's path, which differs between the workbenches of a test.
		cookies := r.Header.Values("Set-Cookie")
		for i, cookie := range cookies {
			cookies[i] = hashInName.ReplaceAllString(cookie, "")
		}
		transcript = append(transcript, fmt.Sprint(r.Status, r.Address, r.Header, r.Body))
		return r
	}
	desk := note(c.get("/desk?assessor=one&" + scope))
	for step := 0; step < 12 && desk.all(questionAction) != nil; step++ {
		desk = note(desk.answer([]string{"2", "0", "cannot-tell", "1", "0"}[step%5]))
		if step%4 == 3 {
			desk = note(desk.undo())
		}
	}
	note(c.get("/desk?assessor=two&review=1"))
	note(c.post(desk.undoAction(), "9", "").is(http.StatusBadRequest))
	note(c.try("/desk?measure=nonsense").is(http.StatusBadRequest).says("nonsense"))
	return transcript
}

var hashInName = regexp.MustCompile(`-[0-9a-f]{16}`)

// randomDuel has two runs that overlap, with scores multiplied by a factor and the same few judgments.
func randomDuel(t *testing.T, seed uint64, names [2]string, factor float64) workbench.Config {
	random := rand.New(rand.NewPCG(seed, 0))
	config := swapped(t)
	config.Scale, config.Collection = rank.Scale{0, 1, 2}, rank.Collection{Qrels: rank.Qrels{}}
	config.Runs = []workbench.Run{run(names[0], nil), run(names[1], nil)}
	for _, query := range []string{"q1", "q2", "q3"} {
		config.Collection.Queries = append(config.Collection.Queries, rank.Query{ID: query})
		config.Collection.Qrels.Set(query, fmt.Sprint("d", random.IntN(6)), float64(random.IntN(3)))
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
		equal(t, sit(one, scope), sit(other, scope))

		// The two did differ, as the other views can tell.
		here, there := one.get("/envelope"), other.get("/envelope")
		equal(t, here.figure("min"), -there.figure("max"))
		if here.figure("min") == there.figure("min") {
			t.Errorf("%s: the envelope is symmetric, so swapping proves nothing", scope)
		}
	}
}

func TestTheDeskFollowsTheRailWithoutBeingToldOfIt(t *testing.T) {
	one, other := open(t, campus(t)), open(t, campus(t))
	unchanged := one.another().get("/desk?assessor=one").figure("width")
	page := one.get("/envelope?a=bm25f&aset=k1%3D0.625&b=tfidf")
	other.get("/envelope?a=tfidf&b=bm25f&bset=k1%3D0.625")

	link := page.first(`<a href="([^"]*)">Desk`)
	width := one.get(link + "&assessor=one").figure("width")
	if width != page.figure("max")-page.figure("min") || width == unchanged {
		t.Errorf("the desk's width is %v, and was %v for the first rankers", width, unchanged)
	}
	transcript := sit(one, "")
	equal(t, transcript, sit(other, ""))
	transcript = append(transcript, link, one.try("/desk?a=bm25f&aset=k1%3D0.625").Body)
	for _, secret := range []string{"bm25", "tfidf", "hybrid", "0.625", "wins"} {
		if strings.Contains(strings.Join(transcript, ""), secret) {
			t.Errorf("the desk was told of %q", secret)
		}
	}
	one.get("/duel").says("bm25f against tfidf")
}
