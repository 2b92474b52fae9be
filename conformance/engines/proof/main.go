// Command proof certifies real engines, and writes the results into docs/engines.md and fixtures/runs.
// conformance/engines/regenerate prepares the engines and runs it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"

	"github.com/rankspec/rankspec/conformance/engines"
)

type proof struct {
	verify, url, peers string
	check              bool
}

func (p proof) run(ctx context.Context, names []string) error {
	all := engines.All(p.peers)
	for _, name := range names {
		if !slices.ContainsFunc(all, func(e engines.Engine) bool { return e.Name == name }) {
			return fmt.Errorf("no engine is named %q: see conformance/engines/engines.go", name)
		}
	}
	page, err := readPage()
	if err != nil {
		return err
	}
	outdated := 0
	for _, engine := range all {
		if len(names) > 0 && !slices.Contains(names, engine.Name) || len(names) == 0 && p.check && engine.Slow {
			continue
		}
		r, err := p.examine(ctx, engine)
		if err == nil && engine.HasRuns && !p.check {
			err = p.writeRuns(ctx, engine)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", engine.Title, err)
		}
		if was := page.rows[engine.Title]; was.verdicts != r.verdicts {
			log.Printf("%s was %q and is %q", engine.Title, was.verdicts, r.verdicts)
			outdated++
		}
		page.rows[engine.Title] = r
	}
	if !p.check {
		return page.write(all)
	}
	if outdated > 0 {
		return fmt.Errorf("outdated rows in %s: %d", pagePath, outdated)
	}
	return nil
}

func main() {
	var p proof
	flag.StringVar(&p.verify, "verify", "verify", "the verify program")
	flag.StringVar(&p.url, "opensearch", "", "URL of a throwaway OpenSearch")
	flag.StringVar(&p.peers, "peers", "", "the folder that .ci/install fills")
	flag.BoolVar(&p.check, "check", false, "write nothing, and fail if a verdict is not the page's")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := p.run(ctx, flag.Args())
	stop()
	if err != nil {
		log.Fatal(err)
	}
}
