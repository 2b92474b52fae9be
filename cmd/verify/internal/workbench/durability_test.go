package workbench_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// judge is a client that outlives servers. It repeats an answer until it is confirmed.
type judge struct {
	name string
	// action and answer are those of the answer in flight. Each has a rationale of its own.
	action    string
	answer    url.Values
	confirmed []url.Values
}

// work judges until the server is gone, and reports each confirmation.
func (j *judge) work(t *testing.T, base string, confirmations chan<- struct{}) {
	browser := &http.Client{Transport: &http.Transport{}, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	for len(j.confirmed) < mostAnswersEach {
		if j.action == "" && !j.readDesk(browser, base) {
			return
		}
		response, err := browser.PostForm(base+j.action, j.answer)
		if err != nil {
			return
		}
		if response.Body.Close(); response.StatusCode != http.StatusSeeOther {
			t.Errorf("%s: %s", j.action, response.Status)
			return
		}
		j.action, j.confirmed = "", append(j.confirmed, j.answer)
		confirmations <- struct{}{}
	}
}

func (j *judge) readDesk(browser *http.Client, base string) bool {
	response, err := (&http.Client{Transport: browser.Transport}).Get(base + "/desk?assessor=" + j.name)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	actions := reply{Body: string(body)}.all(questionAction)
	if err != nil || actions == nil {
		return false
	}
	n := len(j.confirmed)
	j.action, j.answer = response.Request.URL.Path+actions[0], url.Values{"answer": {fmt.Sprint(n % 2)}, "rationale": {fmt.Sprint(j.name, "/", n)}}
	return true
}

const (
	kills           = 100
	judges          = 8
	mostAnswersEach = 1000
)

func TestNoConfirmedJudgmentIsLostWhenTheServerIsKilled(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"a", "b"} {
		var lines strings.Builder
		for i := range 1000 {
			fmt.Fprintf(&lines, "q%d Q0 %s%d 0 %d %[2]s\n", i/10, name, i, i)
		}
		write(t, dir, name+".run", lines.String())
	}
	team := make([]judge, judges)
	for i := range team {
		team[i].name = fmt.Sprint("judge", i)
	}
	var path string
	midWrite := 0
	for round := range kills {
		s := serve(t, dir, "a.run", "b.run", "--grades", "0,1", "-m", "P@10")
		confirmations := make(chan struct{}, judges*mostAnswersEach)
		var working sync.WaitGroup
		for i := range team {
			working.Go(func() { team[i].work(t, s.base, confirmations) })
		}
		for range 1 + random.IntN(6) {
			select {
			case <-confirmations:
			case <-time.After(time.Minute):
				t.Fatalf("round %d: nothing was confirmed", round)
			}
		}
		time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
		s.kill()
		if working.Wait(); t.Failed() {
			t.FailNow()
		}
		if _, err := os.Stat(s.store + "-journal"); err == nil {
			midWrite++
		}
		// In the other rounds it is the next server that finds a write cut short.
		if path = s.store; round%10 == 9 {
			checkNoneLost(t, path, team)
		}
	}
	t.Logf("%d revisions; %d of %d kills came in the middle of a write", len(stored(t, path).History()), midWrite, kills)
}

func checkNoneLost(t *testing.T, path string, team []judge) {
	grades := map[string][]string{}
	for _, revision := range stored(t, path).History() {
		grades[revision.Rationale] = append(grades[revision.Rationale], fmt.Sprint(revision.Grade))
	}
	for _, j := range team {
		for _, answer := range j.confirmed {
			if got := grades[answer.Get("rationale")]; !slices.Equal(got, answer["answer"]) {
				t.Fatalf("%v was confirmed, and the store has %v", answer, got)
			}
		}
	}
}
