package cli

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/report"
)

const (
	defaultServeAddress = "127.0.0.1:7265"
	tokenVariable       = "RANKSPEC_TOKEN"
	// requestPatience bounds the time to send a request.
	requestPatience = 30 * time.Second
)

type serveCommand struct {
	serveInputs
	address string
	hosts   []string
}

func newServeCommand() *cobra.Command {
	var s serveCommand
	cmd := &cobra.Command{
		Use:   "serve [RUN...]",
		Short: "Open the workbench: see why a verdict is open, and judge until it is settled",
		Long: `Open the workbench, a web page that compares two rankers and has a blinded desk for judging.

With no arguments it opens on rankspec.toml, or else on the campus fixture. Judgments go into a store,
a SQLite file that every command reads. On any address but loopback, and with --allow-host, it needs
a token: the printed one, or that of $` + tokenVariable + `.`,
		Example: `  verify serve --case one-unjudged
  verify serve new.run old.run --judgments qrels.txt --grades 0,1,2,3 -m nDCG@10
  verify serve new.run --corpus docs.jsonl --queries queries.tsv --grades 0,1,2 --store ours.db`,
		RunE: s.run,
	}
	s.add(cmd)
	cmd.Flags().StringVar(&s.address, "addr", defaultServeAddress, "`HOST:PORT` to listen on; port 0 takes a free one")
	cmd.Flags().StringArrayVar(&s.hosts, "allow-host", nil, "a host `NAME` by which others reach the workbench; repeatable")
	return cmd
}

func (s *serveCommand) run(cmd *cobra.Command, args []string) error {
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return fmt.Errorf("%w\nChoose another address with --addr, such as 127.0.0.1:0 for any free port", err)
	}
	defer listener.Close()
	bound := listener.Addr().(*net.TCPAddr).AddrPort()
	config, err := s.load(cmd, args)
	if err != nil {
		return err
	}
	noteAll(cmd, config.Warnings)
	guard, err := workbench.NewGuard(bound.Addr(), s.hosts, os.Getenv(tokenVariable), config.Store)
	if err != nil {
		return fmt.Errorf("$%s: %w", tokenVariable, err)
	}
	bench, err := workbench.Open(config)
	if err != nil {
		return err
	}
	defer bench.Close()

	stopped, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server := &http.Server{Handler: guard.Protect(bench), ReadTimeout: requestPatience, MaxHeaderBytes: workbench.MaxHeader}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintf(cmd.OutOrStdout(), "Judgments: %s\nWorkbench: %s\n", report.Printable(config.Store), workbenchAddress(bound, guard.Token))
	select {
	case err := <-failed:
		return err
	case <-stopped.Done():
		// There is nothing to wait for: what was confirmed is on the disk, and the rest shows as failed.
		return server.Close()
	}
}

func workbenchAddress(bound netip.AddrPort, token string) string {
	host := bound.Addr().Unmap().String()
	if bound.Addr().Unmap().IsUnspecified() {
		host = "localhost"
	}
	address := url.URL{Scheme: "http", Host: net.JoinHostPort(host, fmt.Sprint(bound.Port())), Path: "/"}
	if token != "" {
		address.RawQuery = "token=" + token
	}
	return address.String()
}
