// Package wave is breadth-first search that moves up to 64 squares at once.
//
// A board is cut into tiles of 64 squares, so that any set of one tile's squares is a word. A leap
// takes a tile's squares into at most four tiles, and each of those parts is one mask and one rotation.
// A search's front crosses a tile in a few levels, so it costs a few steps a tile, not a few a square.
package wave

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/knightly/knightly/internal/chess"
)

// TileSquares is the number of squares in a tile.
const TileSquares = 64

// A Cell names a square of a Grid: its tile times TileSquares, plus its bit in that tile.
type Cell int32

// Tile returns the number of c's tile.
func (c Cell) Tile() int32 { return int32(c) >> 6 }

// Bit returns the word that has only c.
func (c Cell) Bit() uint64 { return 1 << (c & 63) }

// A Patch is some squares of one tile.
type Patch struct {
	Tile    int32
	Squares uint64
}

// Cells yields the squares of p.
func (p Patch) Cells(yield func(Cell) bool) {
	for rest := p.Squares; rest != 0; rest &= rest - 1 {
		if !yield(Cell(p.Tile<<6) | Cell(bits.TrailingZeros64(rest))) {
			return
		}
	}
}

// A tiling says how a board is cut into tiles. Tiles are 8×8 unless the board is narrow. They
// are numbered row by row from the bottom left, and so are the bits of a tile. Each row of
// tiles ends in a rim of blocked ones, which stops the leaps that leave the board on either side.
type tiling struct {
	heightShift, widthShift uint // A tile has 1<<heightShift rows and 1<<widthShift columns.
	across, count           int  // These count the tiles of one row and of all, with the rim.
}

func tilingOf(piece *chess.Piece, board chess.Board) tiling {
	rows, columns := int(board.Rows()), int(board.Columns())
	var best tiling
	// A less square shape is slower, so it must save a fair part of the tiles.
	for _, widthShift := range []uint{3, 2, 4, 1, 5, 0, 6} {
		t := tiling{heightShift: 6 - widthShift, widthShift: widthShift, across: (columns-1)>>widthShift + 1}
		t.count = t.across * ((rows-1)>>t.heightShift + 1)
		if best.count == 0 || t.count < best.count-best.count/8 {
			best = t
		}
	}
	var sideways int
	for m := range movesThatFit(piece, board) {
		sideways = max(sideways, int(chess.Abs(m.Leap.Columns)))
	}
	rim := (sideways + best.width() - 1) >> best.widthShift
	best.count += rim * (best.count / best.across)
	best.across += rim
	return best
}

func movesThatFit(piece *chess.Piece, board chess.Board) iter.Seq[chess.Move] {
	return func(yield func(chess.Move) bool) {
		for _, m := range piece.Moves() {
			fits := chess.Abs(m.Leap.Rows) < board.Rows() && chess.Abs(m.Leap.Columns) < board.Columns()
			if fits && !yield(m) {
				return
			}
		}
	}
}

func (t *tiling) height() int { return 1 << (t.heightShift & 63) }
func (t *tiling) width() int  { return 1 << (t.widthShift & 63) }

// cellAt takes a row and a column that count from 0.
func (t *tiling) cellAt(row, column int) Cell {
	heightShift, widthShift := t.heightShift&63, t.widthShift&63
	tile := row>>heightShift*t.across + column>>widthShift
	return Cell(tile<<6 | row<<widthShift&63 | column&(1<<widthShift-1))
}

// box returns the squares of a tile whose rows and columns, from 0, lie in the given half-open ranges.
func (t *tiling) box(firstRow, endRow, firstColumn, endColumn int) (squares uint64) {
	oneRow := lowBits(endColumn) &^ lowBits(firstColumn)
	for row := firstRow; row < endRow; row++ {
		squares |= oneRow << (row << t.widthShift)
	}
	return squares
}

func lowBits(count int) uint64 { return 1<<uint(count) - 1 }

// A Grid is a searchable board, prepared for one piece. Only SetOccupied changes it.
type Grid struct {
	tiling
	board chess.Board
	// These have a word for each tile. A move can land on an open square, and can also pass a passable one.
	open, passable []uint64
	moves
	reversed *Grid
}

// NewGrid returns the grid of a piece and a searchable board. That takes about as long as reading the board's bitmap.
func NewGrid(piece *chess.Piece, board chess.Board) *Grid {
	g := &Grid{tiling: tilingOf(piece, board), board: board.Walls()}
	g.readOpenSquares()
	g.passable = g.open
	g.moves, g.reversed = g.compile(piece), g
	if backwards := piece.Reversed(); backwards != piece {
		reversed := *g
		reversed.moves = g.compile(backwards)
		g.reversed = &reversed
	}
	return g.Among(board)
}

func (g *Grid) readOpenSquares() {
	g.open = make([]uint64, g.count)
	rows, columns, bitmap := int(g.board.Rows()), int(g.board.Columns()), g.board.Bitmap()
	width, oneRow := uint(g.width()), lowBits(g.width())
	for row := range rows {
		for column := 0; column < columns; column += 64 {
			first := g.cellAt(row, column)
			open := lowBits(columns-column) &^ wordAt(bitmap, row*columns+column)
			for tile := first.Tile(); open != 0; tile++ {
				g.open[tile] |= open & oneRow << (first & 63)
				open >>= width
			}
		}
	}
	if bitmap == nil {
		for square := range g.board.BlockedSquares() {
			cell := g.Cell(square)
			g.open[cell.Tile()] &^= cell.Bit()
		}
	}
}

// wordAt returns 64 bits of a bitmap, from the given one on. Those past its end are 0.
func wordAt(bitmap []byte, first int) uint64 {
	bytes := bitmap[min(first/8, len(bitmap)):]
	if len(bytes) < 9 {
		var padded [9]byte
		copy(padded[:], bytes)
		bytes = padded[:]
	}
	return binary.LittleEndian.Uint64(bytes)>>(first%8) | uint64(bytes[8])<<(64-first%8)
}

// Tiles returns how many tiles the grid of a piece and a board has.
func Tiles(piece *chess.Piece, board chess.Board) int { return tilingOf(piece, board).count }

const fixedBytes = 512

// GridBytes returns about the most memory of a grid with the given number of tiles, without its board.
func GridBytes(piece *chess.Piece, tiles int) int64 {
	const probeBytes = 2 * 4 * 32 // Each probe has up to four parts, forwards and backwards.
	return fixedBytes + probeBytes*piece.Probes() + 8*int64(tiles)
}

// Bytes returns about the memory that g holds, without its board.
func (g *Grid) Bytes() int64 {
	bytes := fixedBytes + 8*int64(g.count) + g.movesBytes() + g.AmongBytes(g.board)
	if g.reversed != g {
		bytes += g.reversed.movesBytes()
	}
	return bytes
}

// Board returns g's board.
func (g *Grid) Board() chess.Board { return g.board }

// Tiles returns how many tiles g has.
func (g *Grid) Tiles() int { return g.count }

// Reversed returns the grid of the piece that undoes g's, which has the same cells. It is g if that is g's own piece.
func (g *Grid) Reversed() *Grid { return g.reversed }

// Cell returns the cell of a square of the board.
func (g *Grid) Cell(s chess.Square) Cell { return g.cellAt(int(s.Row)-1, int(s.Column)-1) }

// Square undoes Cell.
func (g *Grid) Square(c Cell) chess.Square {
	tile, across, bit := uint32(c.Tile()), uint32(g.across), uint32(c&63)
	row := tile/across<<(g.heightShift&31) | bit>>(g.widthShift&31)
	column := tile%across<<(g.widthShift&31) | bit&uint32(g.width()-1)
	return chess.Square{Row: int64(row) + 1, Column: int64(column) + 1}
}

// TileSize returns the rows and the columns of a tile.
func (g *Grid) TileSize() chess.Offset {
	return chess.Offset{Rows: int64(g.height()), Columns: int64(g.width())}
}

// OpenIn returns the open squares of a tile.
func (g *Grid) OpenIn(tile int32) uint64 { return g.open[tile] }

// OpenPatches returns the open squares of a window of the board.
func (g *Grid) OpenPatches(window chess.Window) (patches []Patch) {
	firstRow, firstColumn := int(window.Corner.Row)-1, int(window.Corner.Column)-1
	endRow, endColumn := firstRow+int(window.Rows), firstColumn+int(window.Columns)
	height, width := g.height(), g.width()
	for row := firstRow &^ (height - 1); row < endRow; row += height {
		for column := firstColumn &^ (width - 1); column < endColumn; column += width {
			inWindow := g.box(
				max(0, firstRow-row), min(height, endRow-row), max(0, firstColumn-column), min(width, endColumn-column))
			if tile := g.cellAt(row, column).Tile(); g.open[tile]&inWindow != 0 {
				patches = append(patches, Patch{tile, g.open[tile] & inWindow})
			}
		}
	}
	return patches
}
