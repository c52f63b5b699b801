// Package run answers files of questions. It sends their records through a batch and writes each with its result, in
// order and while the input is still being read. On the way it reports bad items, compares answers for --expect, and
// draws pictures.
package run

import (
	"context"
	"fmt"
	"os"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/output"
)

// Options say how to answer the inputs, and what to write besides the answers.
type Options struct {
	Schema    *records.Schema
	Numbering notation.Numbering
	Format    records.Format // Format is that of the output. If it is empty, the first input's is used.

	Route, Draw bool
	SVG         string // SVG is the path of the first picture, or empty.
	Expect      string // Expect is the path of the answers to compare with, or empty.
	Differing   bool   // Differing draws only the items on which Expect differs.
	Skip        uint64 // Skip is how many items to pass over.

	// CallOptions are added to each batch.
	CallOptions []client.CallOption
	// ExplainCall adds to the error of a call what the user should know of the connection.
	ExplainCall func(error) error
	// WarnOfOrigin is told, for each input, whether its first item gives a square as numbers.
	WarnOfOrigin func(usesNumbers bool)
	// BlocksNamesOnInfiniteBoard says that the flags block squares such as a1 on the infinite board.
	BlocksNamesOnInfiniteBoard bool
}

// Solve answers the items of the inputs in order. Its error carries the exit status, unless it is one of usage.
func Solve(ctx context.Context, service *client.Client, inputs []Input, options Options) error {
	p, err := newPipeline(&options, service)
	if err != nil {
		return err
	}
	return p.run(ctx, inputs)
}

// A reporter writes notes to standard error. It first flushes the answers and clears the progress bar,
// so that on a terminal each note stands after the answer that it is about.
type reporter struct {
	out         *output.Stream
	progress    *console.Progress
	sawBadInput bool
}

func (r *reporter) note(format string, args ...any) {
	r.out.Flush()
	r.progress.Clear()
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
