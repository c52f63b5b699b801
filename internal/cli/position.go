package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// A position is the flags that give a piece, a board and squares on it.
type position struct {
	kind          chess.Kind
	pieces, betza string
	board         string
	blocked       []string
	from, to      squareFlag
}

// A squareFlag is a flag's value that is a square.
type squareFlag struct {
	square    *client.Square // nil until set
	algebraic bool
}

func (s *squareFlag) Set(text string) error {
	square, err := notation.Square(text)
	s.square, s.algebraic = &square, notation.IsAlgebraic(text)
	return err
}

func (s *squareFlag) String() string {
	if s.square == nil {
		return ""
	}
	return s.square.String()
}

func (*squareFlag) Type() string { return "square" }

func (p *position) registerPiece(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.pieces, "pieces", "", "the piece may move as any of these `letters` of QRBNKP")
	cmd.Flags().StringVar(&p.betza, "betza", "", "any `piece`, in Betza notation (NC) or by name (camel)")
	once(cmd, "pieces", "betza")
	cmd.MarkFlagsMutuallyExclusive("pieces", "betza")
	var names []string
	for _, name := range betza.Names {
		names = append(names, cobra.CompletionWithDesc(name.Name, name.Notation))
	}
	complete(cmd, "betza", names...)
	complete(cmd, "pieces")
}

func (p *position) registerBoard(cmd *cobra.Command) {
	if p.kind == chess.Game {
		cmd.Flags().StringVar(&p.board, "board", "", "the board's size, as `ROWSxCOLUMNS`")
		once(cmd, "board")
		complete(cmd, "board")
		return
	}
	cmd.Flags().StringVar(&p.board, "board", "", "a bounded `board`: ROWSxCOLUMNS, or a file that pictures it with . and #")
	once(cmd, "board")
	cmd.Flags().StringArrayVar(&p.blocked, "blocked", nil, "blocked `squares`, as \"3,5 e4\"; may be repeated; without --board, on the infinite board")
	complete(cmd, "blocked")
}

func registerSquare(cmd *cobra.Command, value *squareFlag, name, usage string) {
	cmd.Flags().Var(value, name, usage+", as ROW,COLUMN or as e3")
	once(cmd, name)
	complete(cmd, name)
}

func (p *position) style() notation.Style {
	return notation.Style{Algebraic: p.from.algebraic || p.to.algebraic}
}

// read returns the piece and the board. If --board names a picture, its S and T
// stand in for any square that no flag gave.
func (p *position) read() (given records.Defaults, err error) {
	if p.pieces+p.betza != "" {
		word, _ := notation.Piece([]byte(p.pieces))
		given.Piece = cmp.Or(word, client.Betza(p.betza))
		// Checked here, so that a mistake is reported once and not for every item of a file.
		letters, betza := given.Piece.Fields()
		name := piecename.Name{Pieces: letters, Betza: betza}
		if _, bad := name.Piece(p.kind); bad != nil {
			return given, badInput(fmt.Errorf("--%w", bad))
		}
	}
	blocked, err := notation.Squares(strings.Join(p.blocked, " "))
	switch {
	case err != nil:
		return given, fmt.Errorf("--blocked: %w", err)
	case p.board == "" && len(blocked) > 0:
		given.Board = client.NewInfiniteBoard(blocked...)
		return given, nil
	case p.board == "":
		return given, nil
	}

	rows, columns, err := notation.Size(p.board)
	if err != nil && p.kind == chess.Query {
		picture, pictureErr := readPicture(p.board)
		if errors.Is(pictureErr, fs.ErrNotExist) {
			return given, fmt.Errorf("--board: %w, nor a file", err)
		} else if pictureErr != nil {
			return given, badInput(fmt.Errorf("%s: %w", records.Printable(p.board), pictureErr))
		}
		rows, columns = picture.Rows, picture.Columns
		blocked = append(blocked, picture.Blocked...)
		p.from.square, p.to.square = cmp.Or(p.from.square, picture.Start), cmp.Or(p.to.square, picture.Target)
	} else if err != nil {
		return given, fmt.Errorf("--board: %w", err)
	}
	if _, bad := chess.NewBoard(rows, columns); bad != nil {
		return given, badInput(fmt.Errorf("--board: %s", bad.Message))
	}
	given.Board = client.NewBoard(rows, columns, blocked...)
	return given, nil
}

func readPicture(path string) (notation.Picture, error) {
	file, err := os.Open(path)
	if err != nil {
		return notation.Picture{}, err
	}
	defer file.Close()
	text, err := records.ReadText(file)
	if err != nil {
		return notation.Picture{}, err
	}
	return notation.ReadPicture(text)
}

// flagFor returns the flag that gives one of the API's fields.
func flagFor(field string) string {
	switch object, part, _ := strings.Cut(field, "."); {
	case part == "blocked", object == "window" && part != "":
		name, _, _ := strings.Cut(part, ".")
		return "--" + name
	case object == "with_route":
		return "--route"
	default:
		return "--" + object
	}
}

// explainFlags says what is wrong with a question from the command line.
func explainFlags(err *client.Error) string {
	if err.Field == "" {
		return err.Message
	}
	return flagFor(err.Field) + ": " + err.Message
}
