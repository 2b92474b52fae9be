package cli

import (
	"errors"
	"math"
	"strconv"

	"github.com/spf13/cobra"
)

// parsedFlag checks each value as it is given, so that a zero can stand for a flag that was left out.
type parsedFlag struct {
	set   func(string) error
	given []string
}

func (f *parsedFlag) String() string     { return "" }
func (f *parsedFlag) Type() string       { return "value" }
func (f *parsedFlag) GetSlice() []string { return f.given }

func (f *parsedFlag) Set(text string) error {
	f.given = append(f.given, text)
	return f.set(text)
}

func addParsedFlag[T any](cmd *cobra.Command, value *T, name, shorthand, usage string, parse func(string) (T, error)) {
	cmd.Flags().VarP(&parsedFlag{set: func(text string) (err error) {
		*value, err = parse(text)
		return err
	}}, name, shorthand, usage)
}

// addListFlag adds a repeatable flag.
func addListFlag[T any](cmd *cobra.Command, values *[]T, name, usage string, parse func(string) (T, error)) {
	addParsedFlag(cmd, values, name, "", usage+"; repeatable", func(text string) ([]T, error) {
		value, err := parse(text)
		return append(*values, value), err
	})
}

// notEmpty catches a shell variable that was never set.
func notEmpty(text string) (string, error) {
	if text == "" {
		return "", errors.New("it is empty")
	}
	return text, nil
}

func positiveInt(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("give a whole number, 1 or more")
	}
	return n, nil
}

func positiveNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(x > 0) || math.IsInf(x, 1) {
		return 0, errors.New("give a number above 0")
	}
	return x, nil
}

// optional makes a parser's result nil until the flag is given.
func optional[T any](parse func(string) (T, error)) func(string) (*T, error) {
	return func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	}
}
