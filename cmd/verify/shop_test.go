package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// startShop starts a mock search service with two branches, and returns the variables that name them.
// The baseline puts adverts, which are irrelevant, above the products. The candidate puts them below.
func startShop(t *testing.T) (environment []string) {
	t.Helper()
	type hit struct {
		ID string `json:"id"`
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/{branch}/search", func(w http.ResponseWriter, r *http.Request) {
		request := struct{ Q string }{r.URL.Query().Get("q")}
		if r.Method == http.MethodPost && json.NewDecoder(r.Body).Decode(&request) != nil {
			http.Error(w, "the body is not JSON", http.StatusBadRequest)
			return
		}
		product := strings.ReplaceAll(request.Q, " ", "-")
		hits := []hit{{product + "-1"}, {product + "-2"}, {"ad-1"}, {"ad-2"}}
		if r.PathValue("branch") == "baseline" {
			hits = append(hits[2:], hits[:2]...)
		}
		if err := json.NewEncoder(w).Encode(map[string][]hit{"results": hits}); err != nil {
			t.Log(err)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return []string{"CANDIDATE_URL=" + server.URL + "/candidate", "BASELINE_URL=" + server.URL + "/baseline"}
}
