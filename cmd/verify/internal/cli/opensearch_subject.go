package cli

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/conformance/engines/opensearch"
	"github.com/rankspec/rankspec/conformance/protocol"
	cluster "github.com/rankspec/rankspec/impl/collect/opensearch"
)

// openSearchSubjectFlags make a cluster the subject of certify.
type openSearchSubjectFlags struct {
	url    string
	dfs    bool
	shards int
}

func (f *openSearchSubjectFlags) add(cmd *cobra.Command) {
	addOpenSearchFlags(cmd, &f.url, &f.dfs, "certify, in a temporary index of its own, the OpenSearch cluster")
	cmd.Flags().IntVar(&f.shards, "shards", 1, "with --opensearch: the temporary index's number of shards")
}

func (f *openSearchSubjectFlags) validate() error {
	switch {
	case f.chosen():
	case f.dfs:
		return errors.New("--dfs needs --opensearch")
	case f.shards != 1:
		return errors.New("--shards needs --opensearch")
	}
	return nil
}

func (f *openSearchSubjectFlags) chosen() bool { return f.url != "" }

// open returns the subject and the function that deletes its index.
func (f *openSearchSubjectFlags) open(context.Context) (protocol.Subject, func() error, error) {
	config, err := cluster.FromEnvironment(f.url)
	if err != nil {
		return nil, nil, err
	}
	config.GlobalStatistics = f.dfs
	client, err := opensearch.New(config)
	if err != nil {
		return nil, nil, err
	}
	subject, err := client.NewSubject(f.shards)
	if err != nil {
		return nil, nil, err
	}
	return subject, subject.Close, nil
}

// args are the flags for the command that reproduces a certificate. A URL that open accepts holds no credentials.
func (f *openSearchSubjectFlags) args() []string {
	args := []string{"--opensearch", f.url, "--shards", strconv.Itoa(f.shards)}
	if f.dfs {
		args = append(args, "--dfs")
	}
	return args
}
