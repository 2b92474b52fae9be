package workbench_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
)

// These tests call the handler, and open no socket. The names and addresses are reserved for examples.

const token = "0123456789abcdef"

func guarded(t *testing.T, c *client, bound, token string, hosts ...string) (*workbench.Guard, http.Handler) {
	guard, err := workbench.NewGuard(netip.MustParseAddr(bound), hosts, token, "test.db")
	must(t, err)
	return guard, guard.Protect(c.http.Transport.(direct))
}

func status(handler http.Handler, method, address, body string, headers ...string) int {
	r, recorder := httptest.NewRequest(method, address, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	handler.ServeHTTP(recorder, r)
	return recorder.Code
}

func TestLoopbackAnswersOnlyToItsOwnNames(t *testing.T) {
	guard, handler := guarded(t, open(t, swapped(t)), "127.0.0.1", "")
	equal(t, "", guard.Token)
	for _, host := range []string{"127.0.0.1:7265", "localhost:7265", "LOCALHOST", "[::1]:7265"} {
		equal(t, http.StatusOK, status(handler, "GET", "http://"+host+"/duel", ""))
	}
	for _, host := range []string{"site.example", "localhost.site.example:7265", "127.0.0.1.site.example", "192.0.2.1:7265"} {
		equal(t, http.StatusMisdirectedRequest, status(handler, "GET", "http://"+host+"/export/qrels.txt", ""))
	}
}

func TestCrossOriginAndOversizedWritesAreRefused(t *testing.T) {
	config := swapped(t)
	c := open(t, config)
	_, handler := guarded(t, c, "127.0.0.1", "")
	action := "http://localhost:7265" + c.get("/desk?assessor=one").question()
	for _, header := range [][]string{
		{"Origin", "http://site.example"}, {"Origin", "http://localhost:8000"}, {"Origin", "null"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		equal(t, http.StatusForbidden, status(handler, "POST", action, "answer=1", header...))
	}
	equal(t, http.StatusRequestEntityTooLarge, status(handler, "POST", action, "answer=1&padding="+strings.Repeat("x", 64<<10)))
	equal(t, http.StatusOK, status(handler, "GET", action+"&answer=1", ""))
	equal(t, 0, len(stored(t, config.Store).History()))
	equal(t, http.StatusSeeOther, status(handler, "POST", action, "answer=1", "Origin", "http://localhost:7265"))
}

func TestAnyOtherAddressNeedsTheToken(t *testing.T) {
	c := open(t, swapped(t))
	_, handler := guarded(t, c, "0.0.0.0", token, "bench.example")
	for _, path := range []string{"/", "/desk", "/export/qrels.txt", "/static/desk.js", "/duel?token=", "/duel?token=" + token[1:]} {
		equal(t, http.StatusUnauthorized, status(handler, "GET", "http://localhost"+path, "", "Authorization", "Bearer "))
	}
	equal(t, http.StatusUnauthorized, status(handler, "POST", "http://192.0.2.1"+c.get("/desk?assessor=one").question(), "answer=1"))
	equal(t, http.StatusOK, status(handler, "GET", "http://192.0.2.1/duel", "", "Authorization", "Bearer "+token))
	equal(t, http.StatusMisdirectedRequest, status(handler, "GET", "http://site.example/duel", "", "Authorization", "Bearer "+token))

	browser := newClient(t, "http://bench.example", direct{handler})
	equal(t, "http://bench.example/envelope?a=second&b=first", browser.get("/envelope?a=second&token="+token+"&b=first").Address)
	page := browser.get("/notebook")
	equal(t, false, strings.Contains(page.Body, token))
	equal(t, "strict-origin", page.Header.Get("Referrer-Policy"))
	equal(t, true, strings.HasPrefix(page.Header.Get("Content-Security-Policy"), "default-src 'none'"))
}

func TestAnAssessorsTokenOpensTheDeskAlone(t *testing.T) {
	_, handler := guarded(t, open(t, swapped(t)), "0.0.0.0", token)
	link := newClient(t, "http://localhost", direct{handler}).get("/judging?token=" + token).link(`id="link"[^>]*>([^<]*)`)
	assessor := newClient(t, "http://localhost", direct{handler})
	assessor.get(link + "&assessor=one").answer("1").says("Saved").get("/static/desk.js")
	for _, path := range []string{"/", "/duel", "/envelope", "/judging", "/regressions", "/notebook", "/export/a.run", "/desk/../duel", "/templates/desk.html"} {
		assessor.try(path).is(http.StatusForbidden)
	}
	equal(t, false, strings.Contains(link, token))
}

func TestATokenIsDrawnWheneverOthersCanConnect(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	c := open(t, swapped(t))
	public, _ := guarded(t, c, "192.0.2.1", "")
	proxied, _ := guarded(t, c, "127.0.0.1", "", "bench.example")
	if len(public.Token) < 16 || len(proxied.Token) < 16 || public.Token == proxied.Token {
		t.Errorf("the tokens are %q and %q", public.Token, proxied.Token)
	}
	if len(public.AssessorToken) < 16 || public.AssessorToken != proxied.AssessorToken {
		t.Errorf("the assessors' token was %q, and is %q after a restart", public.AssessorToken, proxied.AssessorToken)
	}
	for _, weak := range []string{token[1:], token + ";"} {
		if _, err := workbench.NewGuard(netip.IPv4Unspecified(), nil, weak, "test.db"); err == nil {
			t.Errorf("%q was taken", weak)
		}
	}
}
