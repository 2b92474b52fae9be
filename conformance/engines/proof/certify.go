package main

import (
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/conformance/engines"
	"github.com/rankspec/rankspec/conformance/engines/opensearch"
)

// certificate is what the table needs of verify certify's JSON.
type certificate struct {
	Pass     bool `json:"pass"`
	Findings []struct {
		ID      string   `json:"id"`
		Differs []string `json:"differs"`
	} `json:"findings"`
	Differs []string `json:"differs"`
}

// verdict names the parts that differ, and then each broken law that no part accounts for.
func (c certificate) verdict() string {
	if c.Pass {
		return "certified"
	}
	words := c.Differs
	for _, f := range c.Findings {
		if len(f.Differs) == 0 {
			words = append(words, "`"+f.ID+"`")
		}
	}
	return strings.Join(words, ", ")
}

func (p proof) examine(ctx context.Context, engine engines.Engine) (r row, err error) {
	if r.version, err = p.version(ctx, engine); err != nil {
		return r, err
	}
	var cells []string
	for _, flags := range []string{engine.Claim, engine.Own} {
		if flags == "" {
			cells = append(cells, "", "")
			continue
		}
		c, err := p.certify(ctx, engine, flags)
		if err != nil {
			return r, err
		}
		cells = append(cells, "`"+brief(flags)+"`", c.verdict())
	}
	r.verdicts = strings.Join(cells, " | ")
	return r, nil
}

// brief writes flags as a contract's name and its settings.
func brief(flags string) string {
	if !strings.HasPrefix(flags, "--contract") {
		flags = "bm25 " + flags
	}
	return strings.NewReplacer("--contract ", "", "--set ", "").Replace(flags)
}

func (p proof) version(ctx context.Context, engine engines.Engine) (string, error) {
	if engine.Version == nil {
		cluster, err := opensearch.New(opensearch.Config{URL: p.url})
		if err != nil {
			return "", err
		}
		server, _, err := cluster.Version(ctx)
		return strings.TrimSuffix(server, "-SNAPSHOT"), err
	}
	printed, err := output(ctx, engine.Version...)
	return strings.TrimPrefix(strings.TrimSpace(string(printed)), "v"), err
}

func (p proof) certify(ctx context.Context, engine engines.Engine, flags string) (c certificate, err error) {
	log.Println(engine.Title, flags)
	subject := append([]string{"--"}, engine.Command...)
	if engine.Command == nil {
		subject = []string{"--opensearch", p.url}
	}
	printed, err := output(ctx, slices.Concat([]string{p.verify, "certify", "--format=json", "--save=", "--timeout=5m", "--cases=10"}, strings.Fields(flags), subject)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return c, err
	}
	err = json.Unmarshal(printed, &c)
	return c, err
}

func output(ctx context.Context, command ...string) ([]byte, error) {
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Stderr = os.Stderr
	// An interrupt lets verify delete its index, where a kill would not.
	process.Cancel = func() error { return process.Process.Signal(os.Interrupt) }
	return process.Output()
}
