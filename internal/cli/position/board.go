package position

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/picture"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/text"
)

// BoardFlags are the flags that give a board and say how its squares are numbered.
type BoardFlags struct {
	Board, walls string
	blocked      []string
	occupied     ListFlag
	origin       cliflag.Choice
	zeroBased    bool

	picture           *picture.Picture // picture is set by reading a --board that is a picture or a FEN.
	hasWarnedOfOrigin bool

	// BlocksNamesOnInfiniteBoard is set by reading a blocked or occupied square such as a1, if there is no --board.
	BlocksNamesOnInfiniteBoard bool
}

const bottomLeft, topLeft = "bottom-left", "top-left"

// RegisterBoard adds the flags for a board and its numbering to cmd. A game's board has only a size.
func (b *BoardFlags) RegisterBoard(cmd *cobra.Command, kind chess.Kind) {
	f := cmd.Flags()
	if kind == chess.Game {
		f.StringVar(&b.Board, "board", "", "the board's size, as `ROWSxCOLUMNS`")
		cliflag.Complete(cmd, "board")
	} else {
		f.StringVar(&b.Board, "board", "", "a bounded `board`: ROWSxCOLUMNS, a FEN, "+
			"or a file (- is standard input) with a FEN or a picture of . and #")
		f.StringVar(&b.walls, "walls", "", "these `characters` of the picture are blocked, and all others are open")
		f.StringArrayVar(&b.blocked, "blocked", nil,
			"blocked `squares`, as \"3,5 e4\"; may be repeated; without --board, on the infinite board")
		b.occupied.Register(cmd, "occupied",
			"`squares` with men, who are in the way but may be taken by the last move; or the picture's characters")
		cliflag.Once(cmd, "walls")
		cliflag.Complete(cmd, "walls")
		cliflag.Complete(cmd, "blocked")
	}
	b.origin.Register(cmd, "origin",
		"the `corner` where rows and columns start: bottom-left (the default) or top-left", bottomLeft, topLeft)
	f.BoolVar(&b.zeroBased, "zero-based", false, "number a bounded board's rows and columns from 0")
	cliflag.Once(cmd, "board", "origin")
}

// Numbering returns the numbering that --origin and --zero-based choose.
func (b *BoardFlags) Numbering() notation.Numbering {
	return notation.Numbering{FromTop: b.origin.Word == topLeft, FromZero: b.zeroBased}
}

// CheckOrigin refuses to count from the top of a board that has none.
func (b *BoardFlags) CheckOrigin(board *client.Board) error {
	if b.Numbering().FromTop && board.Infinite() {
		return errors.New("--origin top-left needs --board: the infinite board has no top row")
	}
	return nil
}

// readBoard returns nil if the flags give no board. The legend says how the other flags mark a picture's squares.
func (b *BoardFlags) readBoard(kind chess.Kind, legend picture.Legend) (*client.Board, error) {
	legend.Walls = b.walls
	legend.Marks += b.occupied.marks()
	board, err := b.readWalls(kind, legend)
	if err != nil {
		return nil, err
	}
	men, err := b.squaresOf(&b.occupied)
	if err != nil || len(men) == 0 {
		return board, err
	}
	if board.Infinite() && hasForm(men, notation.Name) {
		b.BlocksNamesOnInfiniteBoard = true
	}
	rows, _ := board.Size()
	return board.Occupy(b.Numbering().AllToAPI(men, rows)...), nil
}

// readWalls is readBoard without the men.
func (b *BoardFlags) readWalls(kind chess.Kind, legend picture.Legend) (*client.Board, error) {
	given, err := notation.Squares(strings.Join(b.blocked, " "))
	if err != nil {
		return nil, fmt.Errorf("--blocked: %w", err)
	}
	rows, columns, err := b.readSize(kind, legend)
	if err != nil {
		return nil, err
	}
	blocked := b.Numbering().AllToAPI(given, rows)
	b.WarnOfOrigin(hasForm(given, notation.Numbers))
	switch {
	case b.picture == nil && b.walls != "":
		return nil, errors.New("--walls needs a picture as --board")
	case b.picture != nil && len(blocked) == 0:
		return client.NewBoard(rows, columns, b.picture.Blocked...), nil // This spares a large copy.
	case b.picture != nil:
		return client.NewBoard(rows, columns, append(blocked, b.picture.Blocked...)...), nil
	case b.Board != "":
		return client.NewBoard(rows, columns, blocked...), nil
	case len(blocked) > 0:
		b.BlocksNamesOnInfiniteBoard = hasForm(given, notation.Name)
		return client.NewInfiniteBoard(blocked...), nil
	}
	return nil, nil
}

func hasForm(squares []notation.Given, form notation.Form) bool {
	return slices.ContainsFunc(squares, func(s notation.Given) bool { return s.Form == form })
}

// readSize reads --board, and with it any picture. The infinite board's size is 0 by 0.
func (b *BoardFlags) readSize(kind chess.Kind, legend picture.Legend) (rows, columns int64, err error) {
	if b.Board == "" {
		return 0, 0, nil
	}
	rows, columns, err = notation.Size(b.Board)
	if err != nil && kind == chess.Query {
		b.picture, err = b.readPicture(legend, err)
	} else if err != nil {
		err = fmt.Errorf("--board: %w; a game takes only a size, and no picture or FEN", err)
	}
	if err != nil {
		return 0, 0, err
	}
	if b.picture != nil {
		rows, columns = b.picture.Rows, b.picture.Columns
	}
	if _, bad := chess.NewBoard(rows, columns); bad != nil {
		return 0, 0, exit.BadInput(fmt.Errorf("--board: %s", bad.Message))
	}
	return rows, columns, nil
}

func (b *BoardFlags) readPicture(legend picture.Legend, notASize error) (*picture.Picture, error) {
	name, content := "--board", b.Board
	var err error
	if !isFENAndNoPath(b.Board) {
		name = text.FileName(b.Board)
		content, err = readText(b.Board)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--board: %w, nor a FEN, nor a file", notASize)
	}
	var drawn *picture.Picture
	if err == nil {
		drawn, err = picture.Read(content, legend)
	}
	if err != nil {
		return nil, exit.BadInput(fmt.Errorf("%s: %w", name, err))
	}
	if drawn.Doubt != "" {
		fmt.Fprintf(os.Stderr, "knightly: %s: %s\n", name, drawn.Doubt)
	}
	if drawn.IsFEN && b.Numbering().FromTop {
		fmt.Fprintf(os.Stderr, "knightly: with --origin top-left, a1 is the square that the FEN calls a%d\n",
			drawn.Rows)
	}
	return drawn, nil
}

// isFENAndNoPath tells a FEN from a path such as maps/8, by whether its first part is on the disk.
func isFENAndNoPath(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	_, err := os.Stat(first)
	return picture.IsFEN(text) && first != "" && err != nil
}

func readText(path string) (string, error) {
	file, err := text.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return records.ReadText(file)
}

// WarnOfOrigin notes once that a picture's rows count upwards, since people often count them from the top.
func (b *BoardFlags) WarnOfOrigin(usesNumbers bool) {
	isDrawing := b.picture != nil && !b.picture.IsFEN
	if usesNumbers && isDrawing && b.origin.Word == "" && !b.hasWarnedOfOrigin {
		b.hasWarnedOfOrigin = true
		fmt.Fprintf(os.Stderr, "knightly: row %d is the picture's last line; --origin top-left counts from its "+
			"first, and --origin bottom-left hides this note\n", b.Numbering().First())
	}
}

// WarnOfInfiniteBoard notes that chess names do not make a chessboard, if the question or the board's flags use them.
func (b *BoardFlags) WarnOfInfiniteBoard(board *client.Board, usesNames bool) {
	if b.BlocksNamesOnInfiniteBoard || usesNames && board.Infinite() {
		fmt.Fprintln(os.Stderr, "knightly:", InfiniteBoardRemark)
	}
}
