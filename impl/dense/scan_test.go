package dense

import "testing"

// A guess that is too high costs a second search, and one that is too low saves nothing.
func TestAGuessedFloorIsReachedBySomewhatMoreThanK(t *testing.T) {
	const queries, k = 10, 500
	ids, vectors := gaussians(20_000, 16, 0)
	index, err := New(ids[queries:], vectors[queries:])
	if err != nil {
		t.Fatal(err)
	}
	lists := make([]shortlist, queries)
	for i := range lists {
		lists[i] = index.newShortlist(vectors[i], k)
	}
	index.guessFloors(lists, 40, len(index.blocks))
	for i, list := range lists {
		reaching := 0
		for _, doc := range vectors[queries+40*blockSize:] {
			reaching += oneIf(Cosine(vectors[i], doc) >= list.floor)
		}
		if reaching < k || reaching > 2*k {
			t.Errorf("query %d: %d documents reach the guess, want %d to %d", i, reaching, k, 2*k)
		}
	}
}
