package judge

import (
	"context"
	"errors"
	"strings"

	"github.com/rankspec/rankspec/impl/internal/openai"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// chatRequest has only what OpenAI, Ollama, vLLM and llama.cpp all take. Some models' templates refuse a
// system message, and a cap on tokens would cut off a model that reasons first.
type chatRequest struct {
	Model       string    `json:"model"`
	Messages    []message `json:"messages"`
	Temperature *float64  `json:"temperature,omitzero"`
}

type chatReply struct {
	Choices []struct {
		Message      message `json:"message"`
		FinishReason string  `json:"finish_reason"`
	} `json:"choices"`
}

// ask returns an answer with its Grade, or else its Reply.
func (j *Job) ask(ctx context.Context, pair Pair) (answer, error) {
	request := chatRequest{Model: j.config.Model, Messages: []message{{Role: "user", Content: j.Prompt(pair)}}}
	if !j.fixedTemperature.Load() {
		request.Temperature = new(0.0)
	}
	reply, err := openai.Post[chatReply](ctx, j.client, request)
	switch {
	case openai.RejectedField(err, "temperature") && request.Temperature != nil:
		if note := j.config.Limits.Note; !j.fixedTemperature.Swap(true) && note != nil {
			note("the model takes no temperature of 0, so its grades may vary from one job to the next")
		}
		return j.ask(ctx, pair)
	case err != nil:
		return answer{}, err
	case len(reply.Choices) == 0:
		return answer{}, errors.New("the reply has no choices\nName the OpenAI-compatible API, whose URL usually ends in /v1")
	}
	choice := reply.Choices[0]
	text, whole := choice.Message.Content, choice.FinishReason != "length" && choice.FinishReason != "content_filter"
	if grade, found := readGrade(text, j.config.Scale); found && whole {
		return answer{Grade: &grade}, nil
	}
	return answer{Reply: strings.ToValidUTF8(j.client.Excerpt(text), "\ufffd")}, nil
}
