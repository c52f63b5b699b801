package cli

import (
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/position"
)

// matrixFlags are the flags of matrix.
type matrixFlags struct{ surveyFlags }

func newMatrix() *cobra.Command {
	m := new(matrixFlags)
	cmd := &cobra.Command{
		Use:   "matrix",
		Short: "Give the fewest moves from every start to every target",
		Long: `Give the fewest moves from every start to every target: a line for each start,
with -1 where there is no way, or as CSV a record for each pair.

` + listsHelp,
		Example: `  knightly matrix --piece N --board 8x8 --starts "b1 g1" --targets "d4 e5 h8"
  knightly matrix --piece walker --board level.txt --starts u --targets u --occupied u --output csv`,
		RunE: m.run,
	}
	m.registerSurvey(cmd)
	m.connection.register(cmd)
	return cmd
}

func (m *matrixFlags) run(cmd *cobra.Command, _ []string) error {
	plan, err := m.ReadSurvey()
	if err != nil {
		return err
	}
	service, err := m.connection.open()
	if err != nil {
		return err
	}
	defer m.connection.close()

	query := client.MatrixQuery{
		Piece: plan.Piece, Board: plan.Board,
		Starts: plan.Starts, Targets: plan.Targets, MaxMoves: m.givenMaxMoves(cmd),
	}
	var text []byte
	for row, err := range service.SolveMatrix(cmd.Context(), query, m.connection.callOptions()...) {
		if err != nil {
			return m.explain(err, plan)
		}
		if m.writesCSV() {
			text = appendMatrixRecords(text[:0], plan, row)
		} else {
			text = appendMatrixLine(text[:0], row)
		}
		if _, err := os.Stdout.Write(text); err != nil {
			return exit.Failure(err)
		}
	}
	return nil
}

func appendMatrixLine(b []byte, row client.MatrixRow) []byte {
	for _, moves := range row.Moves {
		b = strconv.AppendInt(b, moves, 10)
		b = append(b, ' ')
	}
	return endRecord(b)
}

// appendMatrixRecords writes the header with the first row, so that a matrix that is refused has no output.
func appendMatrixRecords(b []byte, plan *position.Plan, row client.MatrixRow) []byte {
	if row.Start == 0 {
		b = append(b, pairColumns+"\n"...)
	}
	for target, moves := range row.Moves {
		b = appendSquareCells(b, plan.Style, plan.Starts[row.Start])
		b = appendSquareCells(b, plan.Style, plan.Targets[target])
		b = appendDistanceCells(b, moves)
		b = endRecord(b)
	}
	return b
}
