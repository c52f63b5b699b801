// Package daemon is knightlyd: the service with what production needs around it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/grpclog"

	"github.com/knightly/knightly/internal/command"
	"github.com/knightly/knightly/server"
)

type config struct {
	listen, adminListen string
	httpListen          string
	httpOrigins         []string
	playground, pprof   bool
	drainTimeout        time.Duration

	tlsCert, tlsKey, tlsClientCA string
	tokenFile                    string

	logFormat string
	logLevel  slog.Level

	connections, calls        int
	limits                    server.Limits
	messageBytes, memoryBytes command.Bytes
}

// Main runs knightlyd, and returns its exit status: 0 after a clean stop, 1 if
// it cannot serve, and 2 for bad usage.
func Main() int {
	var c config
	flags := c.flags()
	status := 2
	root := &cobra.Command{
		Use:   "knightlyd",
		Short: "Serve SolverService and RouteService over gRPC",
		Long: `Serve SolverService and RouteService over gRPC, with health checks and reflection.

Each flag can also be set as KNIGHTLY_<FLAG>, as in KNIGHTLY_MAX_STREAMS=64.
Tracing is set up by the standard OTEL_* variables. SIGINT and SIGTERM drain the server.`,
		Example: `  knightlyd --playground
  grpcurl -plaintext 127.0.0.1:50051 describe knightly.v1.SolverService

  knightlyd --listen :50051 --tls-cert cert.pem --tls-key key.pem --token-file tokens`,
		Version:       command.Version(),
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(command.FromEnvironment(flags), c.check()); err != nil {
				return err
			}
			log := c.logger(cmd.ErrOrStderr())
			warnOfUnknownVariables(flags, log)
			redirectGRPCLog(log)
			c.allowForStreams(flags)
			c.limitMemory(flags, log)
			d, err := newDaemon(&c, log)
			if err != nil {
				return err
			}
			status = 1

			signal.Ignore(syscall.SIGHUP) // it often asks for a reload, which needs no signal
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal kills
			return d.run(ctx, cmd.OutOrStdout())
		},
	}
	root.Flags().AddFlagSet(flags)
	root.Flags().SortFlags = false
	command.GroupFlags(root, flagGroups)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "knightlyd:", command.WithFlagAdvice(err, root, os.Args[1:]))
		return status
	}
	return 0
}

func (c *config) flags() *pflag.FlagSet {
	defaults := server.DefaultLimits()
	c.messageBytes, c.memoryBytes = command.Bytes(defaults.MessageBytes), command.Bytes(defaults.MemoryBytes)

	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags = false
	f.StringVar(&c.listen, "listen", "127.0.0.1:50051", "`address` to serve gRPC on: HOST:PORT or unix://PATH")
	f.BoolVar(&c.playground, "playground", false,
		"serve a page to try it on, at / on the HTTP address, which is then "+playgroundAddress+" by default")
	f.StringVar(&c.httpListen, "http-listen", "", "`address` to serve the API on as JSON over HTTP, with the same TLS, tokens and limits")
	f.StringSliceVar(&c.httpOrigins, "http-origins", nil, "`origins` from which browsers may call it, such as https://example.com")
	f.StringVar(&c.adminListen, "admin-listen", "", "`address` to serve /metrics, /healthz and /readyz on, in plain HTTP")
	f.BoolVar(&c.pprof, "pprof", false, "also serve /debug/pprof/ on the admin address")
	f.StringVar(&c.tlsCert, "tls-cert", "", "PEM `file` of the server's certificate, reloaded when it changes")
	f.StringVar(&c.tlsKey, "tls-key", "", "PEM `file` of its private key")
	f.StringVar(&c.tlsClientCA, "tls-client-ca", "", "require client certificates signed by the authorities in this PEM `file`")
	f.StringVar(&c.tokenFile, "token-file", "", "require one of the bearer tokens in this `file`, one a line with an optional name, reloaded when it changes")
	f.Var(&c.messageBytes, "max-message-bytes", "largest request, at most a sixteenth of --memory-budget")
	f.IntVar(&c.limits.ChunkItems, "max-chunk-items", defaults.ChunkItems, "most items in a chunk")
	f.IntVar(&c.limits.Streams, "max-streams", defaults.Streams, "most streams open at once")
	f.IntVar(&c.connections, "max-connections", 1024, "most connections open at once; by default at least twice --max-streams")
	f.IntVar(&c.calls, "max-calls", 2048, "most calls of any kind at once; by default at least twice --max-streams")
	f.DurationVar(&c.limits.Idle, "max-idle", defaults.Idle, "longest that a stream may send or read nothing")
	f.Var(&c.memoryBytes, "memory-budget", "memory for messages, searches and caches; by default less in a small container")
	f.DurationVar(&c.drainTimeout, "drain-timeout", 10*time.Second, "longest time from a signal to the exit")
	f.StringVar(&c.logFormat, "log-format", "text", "text or json")
	f.TextVar(&c.logLevel, "log-level", slog.LevelInfo, "`level`: debug, info, warn or error; debug logs every call")
	return f
}

func (c *config) check() error {
	c.limits.MessageBytes, c.limits.MemoryBytes = int(c.messageBytes), int64(c.memoryBytes)
	switch {
	case (c.tlsCert == "") != (c.tlsKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.tlsClientCA != "" && c.tlsCert == "":
		return errors.New("--tls-client-ca needs --tls-cert and --tls-key")
	case c.pprof && c.adminListen == "":
		return errors.New("--pprof needs --admin-listen")
	case len(c.httpOrigins) > 0 && !c.servesHTTP():
		return errors.New("--http-origins needs --http-listen or --playground")
	case c.logFormat != "text" && c.logFormat != "json":
		return fmt.Errorf("--log-format is %q, not text or json", c.logFormat)
	case c.limits.ChunkItems < 1 || c.limits.Streams < 1 || c.limits.Idle < time.Millisecond || c.drainTimeout < 0:
		return errors.New("--max-chunk-items, --max-streams and --max-idle must be positive, and --drain-timeout not negative")
	case c.connections < 1 || c.calls < 1:
		return errors.New("--max-connections and --max-calls must be positive")
	}
	for _, origin := range c.httpOrigins {
		if parsed, err := url.Parse(origin); err != nil || parsed.Host == "" || strings.ToLower(parsed.Scheme+"://"+parsed.Host) != origin {
			return fmt.Errorf("--http-origins has %q, which is not a scheme and a host in lower case with no path, such as https://example.com", origin)
		}
	}
	return nil
}

// allowForStreams raises the default limits on connections and calls, so that they do not undercut --max-streams.
func (c *config) allowForStreams(flags *pflag.FlagSet) {
	enough := 2 * min(c.limits.Streams, 1<<29)
	if !flags.Changed("max-connections") {
		c.connections = max(c.connections, enough)
	}
	if !flags.Changed("max-calls") {
		c.calls = max(c.calls, enough)
	}
}

func (c *config) logger(output io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.logLevel}
	if c.logFormat == "json" {
		return slog.New(slog.NewJSONHandler(output, options))
	}
	return slog.New(slog.NewTextHandler(output, options))
}

// redirectGRPCLog makes gRPC's own errors debug lines, unless its variable asks for its log. The
// gateway's generated code writes one for each bad request, which is logged as a refusal anyway.
func redirectGRPCLog(log *slog.Logger) {
	if os.Getenv("GRPC_GO_LOG_SEVERITY_LEVEL") == "" {
		debug := slog.NewLogLogger(log.Handler(), slog.LevelDebug).Writer()
		grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, debug))
	}
}
