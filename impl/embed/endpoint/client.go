package endpoint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/internal/openai"
)

type request struct {
	Model string   `json:"model"`
	Input []string `json:"input"`
}

type reply struct {
	Data []struct {
		Index     int          `json:"index"`
		Embedding dense.Vector `json:"embedding"`
	} `json:"data"`
}

// request returns a vector for each text, in the order of their index fields, which need not be that of
// the reply. Whoever calls it checks the vectors themselves.
func (m *Model) request(ctx context.Context, texts ...string) ([][]float64, error) {
	reply, err := openai.Post[reply](ctx, m.client, request{Model: m.options.Model, Input: texts})
	if err != nil {
		return nil, err
	}
	if len(reply.Data) != len(texts) {
		return nil, fmt.Errorf("the reply has %d vectors for %d texts", len(reply.Data), len(texts))
	}
	vectors := make([][]float64, len(texts))
	for _, item := range reply.Data {
		if item.Index < 0 || item.Index >= len(texts) || vectors[item.Index] != nil {
			return nil, fmt.Errorf("the reply's index %d is repeated or out of range for %d texts", item.Index, len(texts))
		}
		vectors[item.Index] = item.Embedding
	}
	return vectors, nil
}

// requestShortened embeds the start of a text that was too long, cutting a fifth more after each refusal.
func (m *Model) requestShortened(ctx context.Context, text string) ([][]float64, error) {
	for runes := []rune(text); ; {
		runes = runes[:len(runes)*4/5]
		vectors, err := m.request(ctx, string(runes))
		if !openai.TooLong(err) || len(runes) < 2 {
			return vectors, err
		}
	}
}

// checkVector also refuses the zero vector for words, which a server gives when its arithmetic overflows.
func checkVector(text string, vector []float64, dimensions int) error {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	if err := dense.Check(vector, dimensions); err != nil {
		return err
	}
	if !slices.ContainsFunc(vector, func(x float64) bool { return x != 0 }) && strings.ContainsFunc(text, isWord) {
		return errors.New("the server gave the zero vector, which is as near to one query as to any other\nSee its log")
	}
	return nil
}
