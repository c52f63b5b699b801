package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/position"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/run"
)

const filesHelp = `Files may be in the contest's format, CSV or TSV with a header, or JSON Lines or a
JSON array, gzipped or not. No FILE, or -, is standard input. With files, the
flags for a piece, a board or a square serve the items that have none of their own.

` + environmentHelp

const (
	startUsage  = "where the piece starts: ROW,COLUMN, e3, or a character that occurs once on the board (or --from)"
	targetUsage = "where it must end, likewise (or --to)"
)

// newDistance is a command and no alias, so that cobra lists it, completes it and suggests it.
func newDistance() *cobra.Command {
	cmd := newSuperpiece()
	cmd.Use = "distance [FILE...]"
	cmd.Short = "Give the fewest moves of a piece between two squares"
	cmd.SuggestFor = []string{"moves", "path", "route", "solve"}
	cmd.Example = strings.ReplaceAll(cmd.Example, "knightly superpiece", "knightly distance")
	return cmd
}

func newSuperpiece() *cobra.Command {
	s := &solveFlags{schema: records.Superpiece, Flags: position.Flags{Kind: chess.Query}}
	cmd := &cobra.Command{
		Use:   "superpiece [FILE...]",
		Short: "The same as distance, by the name of its contest problem",
		Long: `Give the fewest moves of a piece between two squares, or -1 if there is no way.
The board is infinite unless --board bounds it.

The contest's format is a count, and then for each query the pieces' letters and
"a b c d". CSV has the columns pieces,start_row,start_column,target_row,target_column.

` + filesHelp,
		Example: `  knightly superpiece --piece NKP --from 3,3 --to 5,1 --route
  knightly superpiece --piece camel --board 8x8 --blocked "d2 e4" --from a1 --to h8 --draw
  knightly superpiece --piece wazir --board labyrinth.txt --walls '#' --from A --to B
  knightly superpiece queries.csv > answers.csv
  knightly superpiece test.in --expect mine.out`,
	}
	s.RegisterPiece(cmd)
	s.From.Register(cmd, "start", startUsage)
	s.To.Register(cmd, "target", targetUsage)
	s.RegisterBoard(cmd, s.Kind)
	s.register(cmd)
	cliflag.Respell(cmd, map[string]string{"from": "start", "to": "target"})
	return cmd
}

func newPursuit() *cobra.Command {
	s := &solveFlags{schema: records.Pursuit, Flags: position.Flags{Kind: chess.Game}}
	cmd := &cobra.Command{
		Use:   "pursuit [FILE...]",
		Short: "Decide whether a knight catches a running pawn",
		Long: `Decide whether a knight, or any other piece, catches a running pawn.

The pawn moves first, one row up each turn. Landing on it is a win, landing just
above it is a stalemate, and the game is lost when it reaches the top row.

The contest's format is a count, and then for each game "r c pr pc kr kc". CSV has
the columns rows,columns,pawn_row,pawn_column,pursuer_row,pursuer_column.

` + filesHelp,
		Example: `  knightly pursuit --board 99x99 --pawn 33,33 --pursuer 33,35
  knightly pursuit --board 8x8 --pawn b2 --pursuer h5 --piece camel --draw
  knightly pursuit games.in --output csv
  knightly pursuit games.in --server 127.0.0.1:50051`,
	}
	s.To.Register(cmd, "pawn", "where the pawn starts, as ROW,COLUMN or as e3")
	s.From.Register(cmd, "pursuer", "where the pursuer starts, likewise (or --from, or --knight)")
	s.RegisterBoard(cmd, s.Kind)
	s.RegisterPiece(cmd)
	s.register(cmd)
	cliflag.Respell(cmd, map[string]string{"knight": "pursuer", "from": "pursuer", "start": "pursuer"})
	return cmd
}

// solveFlags are the flags of pursuit and superpiece.
type solveFlags struct {
	position.Flags
	routeFlags
	connection connection
	schema     *records.Schema

	input, output formatFlag
	differing     bool
	expect        string
	skip          uint64
}

type formatFlag records.Format

func (f *formatFlag) Set(text string) error {
	text = strings.ToLower(text)
	if text == "json" {
		text = string(records.JSONL)
	}
	if !slices.Contains(records.Formats, text) {
		return fmt.Errorf("want one of %s", strings.Join(records.Formats, ", "))
	}
	*f = formatFlag(text)
	return nil
}

func (f *formatFlag) String() string { return string(*f) }
func (*formatFlag) Type() string     { return "format" }

func (s *solveFlags) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.SortFlags = false
	s.routeFlags.register(cmd, "; further items go to FILE-2.svg and on")
	f.Var(&s.input, "input", "contest, csv, tsv or jsonl (default: told by the content)")
	f.VarP(&s.output, "output", "o", "contest, csv, tsv or jsonl (default: as the input)")
	f.StringVar(&s.expect, "expect", "", "compare the answers with this `file` of contest output")
	f.BoolVar(&s.differing, "differing", false, "make --svg draw only the items on which --expect differs")
	f.Uint64Var(&s.skip, "skip", 0, "pass over the first `N` items, to complete an output that was cut off")
	cliflag.Once(cmd, "expect")
	cliflag.Complete(cmd, "input", records.Formats...)
	cliflag.Complete(cmd, "output", records.Formats...)
	s.connection.register(cmd)
	cmd.RunE = s.run
}

func (s *solveFlags) run(cmd *cobra.Command, paths []string) error {
	if s.draw && s.output != "" && s.output != formatFlag(records.Contest) {
		return fmt.Errorf("--draw cannot go into %s output; use --svg or --route", s.output)
	} else if s.draw {
		s.output = formatFlag(records.Contest)
	}
	if s.differing && (s.expect == "" || s.svg == "") {
		return errors.New("--differing needs --expect and --svg")
	}
	console.WarnIfNotSVG(s.svg)
	inputs, err := s.inputs(paths)
	if err != nil {
		return err
	}
	service, err := s.connection.open()
	if err != nil {
		return err
	}
	if s.connection.server != "" {
		limitMemory(batchMemoryLimit)
	}
	defer s.connection.close()

	return run.Solve(cmd.Context(), service, inputs, run.Options{
		Schema: s.schema, Numbering: s.Numbering(), Format: records.Format(s.output),
		Route: s.route, Draw: s.draw, SVG: s.svg, Expect: s.expect, Differing: s.differing, Skip: s.skip,
		CallOptions: s.connection.callOptions(), ExplainCall: s.connection.explain,
		WarnOfOrigin: s.WarnOfOrigin, BlocksNamesOnInfiniteBoard: s.BlocksNamesOnInfiniteBoard,
	})
}

// inputs returns the files to read, or the one question that the flags ask.
func (s *solveFlags) inputs(paths []string) ([]run.Input, error) {
	if err := s.checkStandardInput(paths); err != nil {
		return nil, err
	}
	defaults, err := s.Read()
	if err != nil {
		return nil, err
	}
	options := records.Options{Format: records.Format(s.input), Defaults: defaults, Numbering: s.Numbering()}
	if whole := s.WithMarkedEnds(defaults); len(paths) == 0 && whole.From != nil && whole.To != nil {
		options.Defaults = whole
		input := run.Input{IsFlags: true, Schema: s.schema, Options: options, ExplainFlag: s.Explain}
		return []run.Input{input}, s.checkSingle(whole)
	}

	var ifEmpty error
	if len(paths) == 0 && (defaults.From != nil || defaults.To != nil) {
		ifEmpty = fmt.Errorf("%s and %s go together, unless a file or standard input gives the other",
			s.From.AsTyped(), s.To.AsTyped())
		if console.IsTerminal(os.Stdin) {
			return nil, ifEmpty
		}
	}
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	if err := s.checkStandardInput(paths); err != nil {
		return nil, err
	}
	inputs := make([]run.Input, len(paths))
	for i, path := range paths {
		inputs[i] = run.Input{Path: path, Schema: s.schema, Options: options, IfEmpty: ifEmpty}
	}
	return inputs, nil
}

// checkStandardInput refuses a command that would read two things from standard input.
func (s *solveFlags) checkStandardInput(paths []string) error {
	var readers []string
	if slices.Contains(paths, "-") {
		readers = append(readers, "the input")
	}
	if s.Board == "-" {
		readers = append(readers, "--board")
	}
	if s.expect == "-" {
		readers = append(readers, "--expect")
	}
	if len(readers) > 1 {
		return fmt.Errorf("%s and %s cannot both be standard input", readers[0], readers[1])
	}
	return nil
}

func (s *solveFlags) checkSingle(given records.Defaults) error {
	switch {
	case s.Kind == chess.Game && given.Board == nil:
		return errors.New("a game needs --board")
	case s.Kind == chess.Query && given.Piece == (client.Piece{}):
		return errors.New("a query needs --piece")
	}
	return s.CheckOrigin(given.Board)
}
