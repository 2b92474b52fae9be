package workbench_test

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Program(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root without it.
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// follow takes steps that lead to another page, and waits for it.
func (b browser) follow(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	must(b.t, err)
}

func evaluate[T any](b browser, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

// press types at the desk, and waits until it has acted on the keys.
func (b browser) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		// As from a keyboard, and unlike chromedp.KeyEvent, the text comes with the key, which a page can hold back.
		event := kb.Encode(key)[0]
		event.Text = kb.Keys[key].Text
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *event)
		must(b.t, err)
	}
	b.do(chromedp.WaitNotPresent("main[aria-busy], .armed"))
}

// typeAtOnce is press for keys that must follow each other closely, however busy the machine is.
func (b browser) typeAtOnce(keys string) {
	b.t.Helper()
	evaluate[int](b, fmt.Sprintf(`[...%q].map((key) => {
		const event = new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true});
		return document.activeElement.dispatchEvent(event) && document.execCommand("insertText", false, key);
	}).length`, keys))
}

func (b browser) sees(phrases ...string) {
	b.t.Helper()
	reply{client: &client{t: b.t}, Body: evaluate[string](b, "document.body.innerText")}.says(phrases...)
}

func (b browser) value(selector string) string {
	b.t.Helper()
	return evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).value`, selector))
}

func TestInChromium(t *testing.T) {
	t.Parallel()
	shared := newBrowser(t)
	shared.do()
	for name, test := range map[string]func(browser){
		"from the canonical case to the command line": fromTheCanonicalCase,
		"keys never save what was not meant":          keysAtTheDesk,
		"the rail follows the address":                railAndBack,
		"an assessor behind a proxy":                  assessorBehindAProxy,
	} {
		t.Run(name, func(t *testing.T) {
			tab, closeTab := chromedp.NewContext(shared.ctx)
			defer closeTab()
			b := browser{t, tab}
			b.do(chromedp.EmulateViewport(1366, 650))
			test(b)
		})
	}
}

func fromTheCanonicalCase(b browser) {
	t, dir := b.t, b.t.TempDir()
	s := serve(t, dir, "--case", "both-unjudged")
	b.do(chromedp.Navigate(s.base))
	b.follow(chromedp.Click(`nav a[href^="envelope"]`))
	b.sees("Unresolved", "−0.3691", "+0.3691")
	b.follow(chromedp.Click("#min-witness"))
	b.sees("Hypothetical", "0.6309", "x suppose 0", "y suppose 1", "1.0000")
	b.follow(chromedp.Click("#max-witness"))
	b.sees("Hypothetical", "1.0000", "x suppose 1", "y suppose 0", "0.6309")

	b.follow(chromedp.Click(`nav a[href^="judging"]`))
	b.follow(chromedp.SendKeys("#assessor", "one"+kb.Enter))
	b.sees("About 2 more judgments", "Document x")
	b.press("c")
	b.sees("Document y", "Saved: cannot tell")
	b.press("rhalf a thought" + kb.Escape + "u")
	b.sees("Document x", "Undone")
	b.press("rfits 100" + kb.Escape + "1")
	b.sees("Document y", "Saved: grade 1")
	equal(t, "half a thought", b.value("#rationale"))

	// An answer that no server confirms is shown as failed, and can be given again after a restart.
	s.kill()
	b.press("0")
	b.sees("Document y", "Not saved")
	s = serve(t, dir, "--case", "both-unjudged", "--addr", strings.TrimPrefix(s.base, "http://"))
	b.press("u")
	equal(t, rank.Qrels{"q1": {"x": 1}}, stored(t, s.store).Qrels())
	b.press("0")
	b.sees("The verdict is settled", "Saved: grade 0")
	b.press("u")
	equal(t, "half a thought", b.value("#rationale"))

	page := s.get("/envelope")
	shown := figures{page.figure("provisional"), page.figure("min"), page.figure("max")}
	if lead := 1 - 1/math.Log2(3); shown.Min != 0 || math.Abs(shown.Max-lead) > 1e-12 {
		t.Errorf("the envelope is %+v, want 0 to %v", shown, lead)
	}
	b.do(chromedp.Navigate(s.base + "/notebook"))
	b.sees("History", "one q1 x grade 1 fits 100", "withdrawn", "cannot tell")
	pasted, _ := paste(t, evaluate[string](b, `document.getElementById("commands").innerText`))
	equal(t, shown, pasted)
	for _, name := range []string{"qrels.txt", "a.run", "b.run"} {
		write(t, dir, name, evaluate[string](b, fmt.Sprintf(`fetch(document.querySelector('a[href^="export/%s"]').href).then(r => r.text())`, name)))
	}
	var exported figures
	report := output(t, dir, "verify", "compare", "qrels.txt", "a.run", "b.run", "-m", "nDCG@2", "--grades", "0,1", "--format", "json")
	must(t, json.Unmarshal([]byte(report), &exported))
	equal(t, shown, exported)

	b.do(chromedp.EmulateViewport(360, 720))
	for _, view := range []string{"/duel", "/envelope?end=min", "/judging", "/desk?assessor=one", "/regressions", "/notebook"} {
		b.do(chromedp.Navigate(s.base + view))
		if evaluate[bool](b, "document.documentElement.scrollWidth > document.documentElement.clientWidth") {
			t.Errorf("%s is wider than a phone", view)
		}
	}
}

// listen serves a workbench on loopback.
func listen(t *testing.T, config workbench.Config) string {
	server := httptest.NewServer(open(t, config).http.Transport.(direct))
	t.Cleanup(server.Close)
	return server.URL
}

func keysAtTheDesk(b browser) {
	config := swapped(b.t)
	config.Labels.Stated = rank.Scale{0, 1, 2, 10}
	config.Labels.Documents = []rank.Document{{ID: "x", Text: "short"}, {ID: "y", Text: strings.Repeat("A long abstract. ", 500)}}
	b.do(chromedp.Navigate(listen(b.t, config) + "/desk?assessor=one"))
	b.typeAtOnce("10")
	b.press("")
	b.sees("Document y", "Saved: grade 10")
	for _, size := range [][2]int64{{360, 640}, {1366, 650}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		equal(b.t, []string{}, evaluate[[]string](b, `[...document.querySelectorAll("h1, .answers button, #saved")].filter((e) => {
			const box = e.getBoundingClientRect();
			return box.top < 0 || box.bottom > innerHeight;
		}).map((e) => e.textContent)`))
	}
	for _, remark := range []string{"not useful, just a duplicate", "useless", "2nd copy"} {
		b.press(kb.Escape)
		evaluate[string](b, `document.getElementById("rationale").value = ""`)
		b.typeAtOnce(remark[:2])
		b.press(remark[2:])
		equal(b.t, remark, b.value("#rationale"))
	}
	b.press(kb.Escape)
	b.typeAtOnce("20")
	b.sees("Not saved: 20 is not a grade")
	b.press(kb.Escape + "u" + kb.Enter)
	equal(b.t, 1, len(stored(b.t, config.Store).History()))
}

func railAndBack(b browser) {
	b.do(chromedp.Navigate(listen(b.t, pets(b.t)) + "/duel?a=bm25&b=tfidf"))
	b.do(chromedp.SendKeys("#text", "bird"), chromedp.SetValue(`[name="a.k1"]`, "-1"))
	b.follow(chromedp.Click("#apply"))
	b.sees("That did not work")
	b.do(chromedp.SetValue(`[name="a.k1"]`, "0.9"))
	b.follow(chromedp.Click("#apply"))
	b.sees("A bm25 k1=0.9 against B tfidf · Typed query", "bird")
	b.do(chromedp.SetValue("#a", "hybrid"))
	b.follow(chromedp.Click("#apply"))
	b.sees("A hybrid against B tfidf · Typed query")
	evaluate[bool](b, "history.back(), true")
	// A page that comes back from the browser's memory fires no event that chromedp waits for.
	for b.ctx.Err() == nil {
		if title, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.readyState + document.title`)); strings.HasPrefix(title, "completeDuel: bm25") {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	equal(b.t, "bm25", b.value("#a"))
	b.sees("A bm25 k1=0.9 against B tfidf")
	equal(b.t, "0.9", b.value(`[name="a.k1"]`))
}

// The proxy serves the workbench under a path, and sends the server's own address as the host.
func assessorBehindAProxy(b browser) {
	t, dir := b.t, b.t.TempDir()
	serveShared := func(address string) *server {
		process := exec.Command("verify", "serve", "--case", "both-unjudged", "--addr", address, "--allow-host", "localhost")
		process.Env = append(os.Environ(), "RANKSPEC_TOKEN="+token)
		return start(t, dir, process)
	}
	s := serveShared("127.0.0.1:0")
	target, err := url.Parse(s.base)
	must(t, err)
	proxy := httptest.NewServer(http.StripPrefix("/bench", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}))
	defer proxy.Close()
	base := strings.Replace(proxy.URL, "127.0.0.1", "localhost", 1) + "/bench"
	b.do(chromedp.Navigate(base + "/?token=" + token))
	b.follow(chromedp.Click(`nav a[href^="judging"]`))
	link := evaluate[string](b, `document.getElementById("link").textContent`)
	equal(t, true, strings.HasPrefix(link, base+"/desk/"))

	s.kill()
	s = serveShared(target.Host)
	_, err = chromedp.Call(b.ctx, network.ClearBrowserCookies, cdp.Empty{})
	must(t, err)
	b.do(chromedp.Navigate(link))
	b.follow(chromedp.SendKeys("#assessor", "one"+kb.Enter))
	b.press("1")
	b.sees("Saved: grade 1")
	equal(t, rank.Qrels{"q1": {"x": 1}}, stored(t, s.store).Qrels())
	b.do(chromedp.Navigate(base + "/envelope"))
	b.sees("An assessor's token opens only the desk")
}
