package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels/judge"
	"github.com/rankspec/rankspec/impl/report"
)

// judgeKeyVariable is our own, so that a key meant for one service is never sent to another.
const judgeKeyVariable = "RANKSPEC_JUDGE_KEY"

type judgeFlags struct {
	experimentFlags
	rubric     rubricFlags
	judge      judge.Config
	promptFile string
	overlap    int
	dryRun     bool
}

func newJudgeCommand() *cobra.Command {
	var f judgeFlags
	cmd := &cobra.Command{
		Use:   "judge QRELS A B --url URL --model NAME -o FILE",
		Short: "Have a language model grade the unjudged documents",
		Long: `Have a language model grade the documents that either run has within the measure's cutoff, and that
nobody has judged. Each answer is added to FILE as it comes, and none that is there is asked for again.
Pass FILE on with --model-labels. With no judgments yet, give --queries and --grades, and leave QRELS out.
` + projectHelp,
		Example: `  verify judge qrels.txt new.run old.run --queries queries.tsv --corpus docs.jsonl --grades 0,1,2,3 \
    --url http://localhost:11434/v1 --model llama3.2 -o labels.jsonl`,
		Args: projectOr(cobra.RangeArgs(2, 3)),
		RunE: f.run,
	}
	f.addComparison(cmd)
	f.rubric.add(cmd)
	addParsedFlag(cmd, &f.judge.URL, "url", "", "the OpenAI-compatible API's `URL`; any key is read from $"+judgeKeyVariable, notEmpty)
	addParsedFlag(cmd, &f.judge.Model, "model", "", "the `NAME` of the model to ask", notEmpty)
	addParsedFlag(cmd, &f.judge.Output, "output", "o", "add the answers to this JSON Lines `FILE`", notEmpty)
	addParsedFlag(cmd, &f.promptFile, "prompt", "", "`FILE` of a prompt of your own, with {{query}} and {{document}}", notEmpty)
	addParsedFlag(cmd, &f.judge.MaxChars, "max-chars", "", fmt.Sprintf("show the first `N` characters of a document (default %d)", judge.DefaultMaxChars), positiveInt)
	addParsedFlag(cmd, &f.overlap, "overlap", "", "also ask about `N` documents that people have graded, to measure agreement", positiveInt)
	cmd.Flags().BoolVar(&f.judge.AskAgain, "ask-again", false, "repeat the questions whose replies were no grade")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "count the requests and print the first prompt, but send nothing")
	addLimitFlags(cmd, &f.judge.Limits, judge.DefaultTimeout)
	for _, name := range []string{"url", "model", "output"} {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	return cmd
}

func (f *judgeFlags) run(cmd *cobra.Command, args []string) error {
	c, _, err := f.configureOrLoad(cmd, args)
	if err != nil {
		return err
	}
	c.CountUnjudged = true
	// The job reads its own file, which may not exist yet.
	c.ModelLabels = slices.DeleteFunc(c.ModelLabels, func(path string) bool { return filepath.Clean(path) == filepath.Clean(f.judge.Output) })
	x, err := openExperiment(c)
	if err != nil {
		return err
	}
	noteAll(cmd, x.Warnings())
	job, err := f.plan(cmd, x)
	if err != nil {
		return err
	}
	if known := job.Labelled + job.Unlabelled; known > 0 {
		notef(cmd, "%s already has %s", f.judge.Output, report.Quantity(known, "answer"))
	}
	notef(cmd, "%s to %s, one for each document", report.Quantity(len(job.Pending), "request"), f.judge.Model)
	if f.dryRun {
		if len(job.Pending) > 0 {
			printMessage(cmd.OutOrStdout(), "", "The first prompt:\n"+job.Prompt(job.Pending[0]))
		}
		return nil
	}
	return f.ask(cmd, job)
}

func (f *judgeFlags) plan(cmd *cobra.Command, x *experiment.Experiment) (_ *judge.Job, err error) {
	c := f.judge
	c.Key, c.Limits.Note = strings.TrimSpace(os.Getenv(judgeKeyVariable)), feedbackOf(cmd).Note
	if c.Scale, err = x.Labels().Scale(); err != nil {
		return nil, err
	} else if x.Labels().Stated == nil {
		notef(cmd, "the model is offered the grades %s, as the judgments suggest; --grades states others", c.Scale)
	}
	if c.Rubric, err = f.rubric.over(x.Labels().Rubric, c.Scale); err != nil {
		return nil, err
	}
	if f.promptFile != "" {
		text, err := format.ReadText(f.promptFile, maxInstructions)
		if err != nil {
			return nil, err
		}
		c.Prompt = string(text) + "\n" // An empty file must not mean the default.
	}
	job, err := judge.New(c, judge.Pool(x, f.overlap))
	if err != nil {
		return nil, err
	}
	if len(job.Textless) > 0 {
		lacking := fmt.Sprintf("there is no text for the query or the document of %s: %s", report.Quantity(len(job.Textless), "pair"), pairNames(job.Textless))
		if len(job.Pending)+job.Labelled+job.Unlabelled == 0 {
			return nil, errors.New(lacking + "\nGive the texts with --queries and --corpus")
		}
		notef(cmd, "%s; they stay unlabelled", lacking)
	}
	if len(job.Shortened) > 0 {
		notef(cmd, "the model sees only the start of %s (--max-chars): %s", report.Quantity(len(job.Shortened), "document"), pairNames(job.Shortened))
	}
	return job, nil
}

func (f *judgeFlags) ask(cmd *cobra.Command, job *judge.Job) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C does not wait.
	result, err := job.Run(ctx, startProgress(cmd, "judging", len(job.Pending)))
	labelled, unlabelled := job.Labelled+result.Labelled, job.Unlabelled+len(result.Unlabelled)
	kept := fmt.Sprintf("%s has %s so far, and the same command goes on from there", f.judge.Output, report.Quantity(labelled, "label"))
	switch {
	case err != nil && ctx.Err() != nil:
		notef(cmd, "interrupted: %s", kept)
		return exitStatus(interruptedStatus)
	case err != nil && labelled > 0:
		return fmt.Errorf("%w\n%s", err, kept)
	case err != nil:
		return err
	}
	if len(result.Unlabelled) > 0 {
		notef(cmd, "no grade for %s: %s", result.Unlabelled[0].Pair, result.Unlabelled[0].Why)
	}
	if len(result.Refused) > 0 {
		notef(cmd, "the server refused %s, as for %s: %s", report.Quantity(len(result.Refused), "request"), result.Refused[0].Pair, result.Refused[0].Why)
	}
	summary := fmt.Sprintf("%s model-labelled by %s in %s, %d of them now", report.Quantity(labelled, "document"), f.judge.Model, f.judge.Output, result.Labelled)
	if unlabelled > 0 {
		summary += fmt.Sprintf("\n%d unlabelled, as the reply was no grade; --ask-again repeats those", unlabelled)
	}
	printMessage(cmd.OutOrStdout(), "", summary)
	return nil
}

func pairNames(pairs []judge.Pair) string {
	names := make([]string, len(pairs))
	for i, pair := range pairs {
		names[i] = pair.String()
	}
	return report.Names(names)
}
