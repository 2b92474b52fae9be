package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// maxInstructions bounds a file of instructions, or a prompt.
const maxInstructions = 1 << 20

// rubricFlags say how to grade, for every command that asks someone to.
type rubricFlags struct {
	meanings     map[float64]string
	instructions string
}

func (f *rubricFlags) add(cmd *cobra.Command) {
	cmd.Flags().Func("meaning", "what a grade means, as `GRADE=TEXT`; repeatable", f.addMeaning)
	cmd.Flags().StringVar(&f.instructions, "instructions", "", "`FILE` of instructions for whoever grades")
}

func (f *rubricFlags) addMeaning(pair string) error {
	number, text, _ := strings.Cut(pair, "=")
	grade, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || text == "" {
		return errors.New(`write a grade and its meaning, as in "2=answers the question"`)
	}
	if f.meanings == nil {
		f.meanings = map[float64]string{}
	}
	f.meanings[grade] = text
	return nil
}

// over returns the judgments' own rubric, with whatever the flags give in its place.
func (f *rubricFlags) over(own rank.Rubric, scale rank.Scale) (rank.Rubric, error) {
	rubric := rank.Rubric{Instructions: own.Instructions, Meanings: map[float64]string{}}
	maps.Copy(rubric.Meanings, own.Meanings)
	for grade, text := range f.meanings {
		if !slices.Contains(scale, grade) {
			return rubric, fmt.Errorf("--meaning: grade %g is outside the scale %s", grade, scale)
		}
		rubric.Meanings[grade] = text
	}
	if f.instructions == "" {
		return rubric, nil
	}
	text, err := format.ReadText(f.instructions, maxInstructions)
	rubric.Instructions = strings.TrimSpace(string(text))
	return rubric, err
}
