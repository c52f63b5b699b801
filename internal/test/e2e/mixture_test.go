package e2e

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

// A mixture is a file of random items with the flags to read it by. Its pieces, boards
// and layouts change from item to item, so that nothing may be carried over from one to the next.
type mixture struct {
	rng       *rand.Rand
	isGame    bool
	format    string
	numbering userNumbering
	// isLong is set for a file that has enough items of a few layouts to be read on several cores.
	isLong bool

	defaultPiece mixedPiece
	defaultBoard *mixedBoard // nil for games in the contest's format, which all have their own
	fairyPieces  []mixedPiece
	boards       []*mixedBoard

	header string
	lines  []mixedLine
}

// A mixedLine is an item as it is written, with the oracle's answer.
type mixedLine struct {
	mixedItem
	text string
	want verdict
}

const (
	itemsOfAMixture     = 100
	itemsOfALongMixture = 30_000
)

var mixtureFormats = []string{"contest", "csv", "tsv", "jsonl"}

func TestMixturesGetTheOraclesAnswers(t *testing.T) {
	address := startServer(t).address
	for kind, command := range []string{"superpiece", "pursuit"} {
		for f, format := range mixtureFormats {
			for n, numbering := range userNumberings {
				// Each format has a long file of each kind, and so has each numbering.
				isLong := n == (f+kind)%len(userNumberings)
				if testing.Short() && !isLong {
					continue
				}
				t.Run(fmt.Sprintf("%s/%s/%v", command, format, numbering), func(t *testing.T) {
					m := &mixture{rng: chesstest.RandFor(t), isGame: command == "pursuit", format: format, numbering: numbering}
					m.isLong = isLong && !testing.Short()
					m.drawBoards()
					m.drawPieces()
					m.drawLines()
					m.check(t, command)
					m.check(t, command, "--server", address)
				})
			}
		}
	}
}

func (m *mixture) drawBoards() {
	count := 6
	if m.isLong {
		count = 2
	}
	if m.format == "contest" && !m.isGame {
		count = 1 // such a query has no place for a board
	}
	for range count {
		board := drawBoundedBoard(m.rng)
		if !m.isGame && m.rng.IntN(3) > 0 {
			board.blockSome(m.rng)
		}
		m.boards = append(m.boards, board)
	}
	if !m.isGame && !m.numbering.fromTop && m.rng.IntN(2) == 0 {
		m.boards[0] = infiniteMixedBoard()
	}
	if m.format != "contest" || !m.isGame {
		m.defaultBoard = m.boards[0]
	}
}

func (m *mixture) drawPieces() {
	count := 20
	if m.isLong {
		count = 3
	}
	for len(m.fairyPieces) < count {
		piece := drawFairyPiece(m.rng)
		// A game refuses a lame piece, and a rider's route on the infinite board may leave the oracle's.
		isUnfit := m.isGame && piece.isLame() || m.boards[0].isInfinite && piece.rides()
		if !isUnfit {
			m.fairyPieces = append(m.fairyPieces, piece)
		}
	}
	m.defaultPiece = m.fairyPieces[0]
}

func (m *mixture) drawLines() {
	var write itemWriter
	switch m.format {
	case "contest":
		write = m.contestWriter()
	case "csv":
		m.header, write = m.tableWriter(chesstest.OneOf(m.rng, ",", ",", ";"))
	case "tsv":
		m.header, write = m.tableWriter("\t")
	default:
		write = m.jsonWriter()
	}
	for len(m.lines) < itemsOfAMixture {
		item := mixedItem{piece: chesstest.OneOf(m.rng, m.fairyPieces...), board: chesstest.OneOf(m.rng, m.boards...)}
		if m.rng.IntN(3) == 0 {
			item.piece = drawSetOfLetters(m.rng)
		}
		item.from, item.to = item.board.drawOpenSquare(m.rng), item.board.drawOpenSquare(m.rng)
		if !m.isGame || item.from != item.to {
			m.lines = append(m.lines, mixedLine{item, write(item), item.askOracle(m.isGame)})
		}
	}
	for m.isLong && len(m.lines) < itemsOfALongMixture {
		m.lines = append(m.lines, m.lines[:itemsOfAMixture]...)
	}
	if m.format == "contest" && m.rng.IntN(2) == 0 {
		m.header = strconv.Itoa(len(m.lines))
	}
}

// flags gives the numbering and the defaults. A board is given by its size, or by its picture.
func (m *mixture) flags(t *testing.T) []string {
	flags := append(m.numbering.flags(m.rng), "--"+m.defaultPiece.field, m.defaultPiece.text)
	switch board := m.defaultBoard; {
	case board == nil || board.isInfinite:
		return flags
	case len(board.blocked) == 0:
		return append(flags, "--board", board.size())
	case m.rng.IntN(2) == 0:
		return append(flags, "--board", board.size(), "--blocked", m.numbering.blockedWords(board))
	default:
		return append(flags, "--board", savedAs(t, "board.txt", board.picture(m.rng, nil)))
	}
}

// check runs the program on the lines in a new order, from a file or a pipe, and into any format.
func (m *mixture) check(t *testing.T, args ...string) {
	t.Helper()
	lines, lineEnd := shuffled(m.rng, m.lines), chesstest.OneOf(m.rng, "\n", "\r\n")
	var file strings.Builder
	if m.header != "" {
		file.WriteString(m.header + lineEnd)
	}
	for _, line := range lines {
		file.WriteString(line.text + lineEnd)
	}

	args = append(args, m.flags(t)...)
	format := chesstest.OneOf(m.rng, m.format, chesstest.OneOf(m.rng, mixtureFormats...))
	if format != m.format {
		args = append(args, "--output", format)
	}
	withRoutes := format == "jsonl" && !m.isLong
	if withRoutes {
		args = append(args, "--route")
	}
	input := file.String()
	if m.rng.IntN(3) > 0 {
		args, input = append(args, savedAs(t, "items", input)), ""
	}

	answers := readAnswers(t, format, answersOf(t, input, args...))
	if len(answers) != len(lines) {
		t.Fatalf("knightly %q gave %d answers to %d items", args, len(answers), len(lines))
	}
	for i, line := range lines {
		err := line.judge(answers[i], m.numbering, withRoutes)
		if err != nil {
			t.Fatalf("knightly %q, item %d:\n%s\n%s\n%v", args, i+1, m.header, line.text, err)
		}
	}
}

// judge holds an answer against the oracle's, and has the oracle replay its route.
func (line mixedLine) judge(got readAnswer, numbering userNumbering, withRoute bool) error {
	if got.verdict != line.want {
		return fmt.Errorf("got %v, want %v", got.verdict, line.want)
	}
	// A route on the infinite board may leave the oracle's.
	if !withRoute || line.board.isInfinite || got.outcome == "loss" || got.outcome == "unreachable" {
		return nil
	}
	path, err := line.pathOf(got.route, numbering)
	if err != nil {
		return err
	}
	isLegal := path[len(path)-1] == line.to && line.board.ReplayQuery(line.piece.moves, path)
	if got.outcome != "reachable" {
		isLegal = line.board.ReplayGame(line.piece.moves, line.to, path) == got.outcome
	}
	if !isLegal || len(path)-1 != got.moves {
		return fmt.Errorf("the oracle rejects the route %v for %v", path, got.verdict)
	}
	return nil
}

// pathOf spells out a route that is in the user's numbering.
func (item mixedItem) pathOf(route []jsonLeg, numbering userNumbering) ([]oracle.Square, error) {
	at, up := item.from, 1
	if numbering.fromTop {
		up = -1
	}
	path := []oracle.Square{at}
	for _, leg := range route {
		if row, column := numbering.numbers(item.board, at); leg.Start.Row != row || leg.Start.Column != column {
			return nil, errors.New("a leg of the route does not start where the piece is")
		}
		for _, step := range slices.Repeat(leg.Steps, leg.Times) {
			at = oracle.Square{Row: at.Row + up*step.Rows, Column: at.Column + step.Columns}
			path = append(path, at)
		}
	}
	return path, nil
}

// A mark is a place in the picture, which no numbering moves. The square that has no mark is given in the numbering.
func TestMarksInPicturesHoldInEveryNumbering(t *testing.T) {
	address, rounds := startServer(t).address, 2
	if testing.Short() {
		rounds = 1
	}
	for _, numbering := range userNumberings {
		t.Run(numbering.String(), func(t *testing.T) {
			rng := chesstest.RandFor(t)
			for i, marked := range slices.Repeat([]string{"ST", "S", "T"}, rounds) {
				line := drawReachableQuery(rng)
				args := append(numbering.flags(rng), "--"+line.piece.field, line.piece.text, "--output", "jsonl", "--route")
				marks := map[oracle.Square]string{line.from: "S", line.to: "T"}
				switch marked {
				case "S":
					delete(marks, line.to)
					args = append(args, "--target", numbering.word(line.board, line.to, rng.IntN(2) == 0))
				case "T":
					delete(marks, line.from)
					args = append(args, "--start", numbering.word(line.board, line.from, rng.IntN(2) == 0))
				}
				if i%2 == 1 {
					args = append(args, "--server", address)
				}
				picture := line.board.picture(rng, marks)
				answer := answersOf(t, "", append([]string{"superpiece", "--board", savedAs(t, "board.txt", picture)}, args...)...)
				if err := line.judge(readJSONAnswer(t, answer), numbering, true); err != nil {
					t.Errorf("%q on\n%s%v", args, picture, err)
				}
			}
		})
	}
}

// drawReachableQuery returns a query among blocked squares whose route has moves, and so shows where it starts and ends.
func drawReachableQuery(rng *rand.Rand) mixedLine {
	for {
		item := mixedItem{piece: drawFairyPiece(rng), board: drawBoundedBoard(rng)}
		item.board.blockSome(rng)
		item.from, item.to = item.board.drawOpenSquare(rng), item.board.drawOpenSquare(rng)
		if want := item.askOracle(false); want.moves > 0 {
			return mixedLine{mixedItem: item, want: want}
		}
	}
}

// savedAs returns the path of a new file that holds text.
func savedAs(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// answersOf returns the standard output of a run of knightly that must succeed.
func answersOf(t *testing.T, input string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	cmd := knightly(t, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	answers, err := cmd.Output()
	if err != nil {
		t.Fatalf("knightly %q: %v\n%.1000s", args, err, messages.String())
	}
	return string(answers)
}
