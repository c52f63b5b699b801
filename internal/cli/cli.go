// Package cli is the knightly command. It holds the commands and their flags, and leaves the work to the packages
// beneath it: position turns flags into a question, run answers files of questions, and draw pictures the answers.
// Every command calls the service through gRPC, in memory if there is no --server, so there is one code path.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/grpclog"

	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/command"
)

var errInterrupted = errors.New("interrupted")

// Go lets as much garbage gather as there is live memory, unless that passes a soft limit.
// Work that needs more than the limit still gets it.
const (
	batchMemoryLimit   = 40 << 20 // a little more than a batch holds
	serviceMemoryLimit = 96 << 20 // a little more than a batch and the embedded service's cache hold
)

func limitMemory(bytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
}

// Main runs knightly, and returns its exit status.
func Main() int {
	// Whatever gRPC would log also comes back as an error, in our own words.
	if os.Getenv("GRPC_GO_LOG_SEVERITY_LEVEL") == "" {
		grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, io.Discard))
	}
	limitMemory(serviceMemoryLimit)
	cmd, err := newRoot().ExecuteContextC(interruptible())
	if err == nil {
		return 0
	}
	e, ok := errors.AsType[*exit.Error](err)
	if !ok {
		err = command.WithFlagAdvice(err, cmd, os.Args[1:])
		fmt.Fprintf(os.Stderr, "knightly: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exit.StatusBadUsage
	}
	if e.Err != nil {
		fmt.Fprintln(os.Stderr, "knightly:", e.Err)
	}
	return e.Status
}

// interruptible returns a context that the first SIGINT or SIGTERM ends. A second one kills.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		signal.Stop(signals)
		cancel(errInterrupted)
	}()
	return ctx
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "knightly",
		Short: "Answer chess-movement questions exactly",
		Long: `Knightly answers chess-movement questions exactly: how few moves take a piece to
a square, to the nearest of several or round them all, and whether a knight can
catch a running pawn.

It needs no server, and uses one with --server.

Exit status: 0 all answered, 1 bad input, 2 bad usage, 3 the server or the output
failed, 4 stress or --expect found a difference.`,
		Example: `  knightly distance --piece knight --from a1 --to h8 --board 8x8 --draw
  knightly pursuit --board 99x99 --pawn 33,33 --pursuer 33,35
  knightly stress superpiece -- ./solution
  knightly map --piece camel --board 8x8 --from d4
  knightly tour --piece N --board 8x8 --from a1 --stops "a8 h8 h1" --draw`,
		Version:       command.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(newDistance(), newSuperpiece(), newPursuit(), newMap())
	root.AddCommand(newMatrix(), newNearest(), newTour(), newCount())
	root.AddCommand(newStress(), newGenerate(), newServerSignpost())
	addHelpAndCompletion(root)
	command.GroupFlags(root, flagGroups)
	return root
}
