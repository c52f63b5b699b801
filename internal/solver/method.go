package solver

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/empty"
	"github.com/knightly/knightly/internal/solver/orthodox"
	"github.com/knightly/knightly/internal/solver/pursuit"
	"github.com/knightly/knightly/internal/solver/search"
)

// This file makes every choice of how a question is answered. The other files only carry the choices out.

// A method is a way of answering questions.
type method uint8

const (
	noMethod        method = iota
	orthodoxFormula        // answers for a set of orthodox pieces on the infinite empty board
	pieceTable             // answers for any piece on the infinite empty board
	boardFormula           // answers for some pieces on an empty bounded board
	emptyBoard             // answers for most other pieces on an empty bounded board
	boardSearch            // answers for any piece on a board that can be searched whole
	sparseBoard            // answers for any piece on any other board, where an answer can be proved
	pursuitFormula         // answers the knight's game
	pursuitChase           // answers most other pieces' games, from their distances
	playedGame             // answers any game that is small enough to play out
)

// A need is what a caller wants to know.
type need uint8

const (
	needAnswer need = iota
	needRoute
	needMap // The distance from the start to each square.
)

func needOf(options chess.Options) need {
	if options.Route {
		return needRoute
	}
	return needAnswer
}

// methodFor returns the cheapest method that can answer q exactly. If that
// one may give up where another is sure to answer, it returns the other too.
func methodFor(q *chess.Question, need need) (first, fallback method) {
	switch {
	case q.Kind == chess.Game:
		return methodForGame(q)
	case q.Board != chess.Board{}:
		return methodOnBoard(q, need)
	case q.Piece.Set() != 0 && need != needRoute:
		return orthodoxFormula, noMethod
	default:
		return pieceTable, noMethod
	}
}

func methodOnBoard(q *chess.Question, need need) (first, fallback method) {
	isEmpty := q.Board.Empty()
	switch {
	case isEmpty && empty.HasFormula(q.Piece, q.Board):
		return boardFormula, noMethod
	case isEmpty && need == needAnswer && q.Piece.Set() != 0 && empty.IsClear(q.Piece, q.Board, q.From, q.To):
		return boardFormula, noMethod
	case !q.Board.Searchable():
		return sparseBoard, noMethod
	case isEmpty && need != needMap && search.Probes(q.Piece, q.Board) > smallProbes:
		return emptyBoard, boardSearch
	default:
		return boardSearch, noMethod
	}
}

func methodForGame(game *chess.Question) (first, fallback method) {
	switch {
	case game.Piece.Set() == chess.Knight:
		return pursuitFormula, noMethod
	case game.Board.Searchable() && pursuit.AnyProbes(game) <= tinyBudget.Probes/4:
		return playedGame, noMethod
	default:
		return pursuitChase, playedGame
	}
}

// hasSureMethod reports whether a whole search or a played game can answer q, if cheaper work gives up.
func hasSureMethod(q *chess.Question) bool {
	if q.Kind == chess.Game {
		return isWithinPursuitSide(q) || pursuit.AnyFits(q, SearchBudget)
	}
	first, fallback := methodFor(q, needRoute)
	return first == boardSearch || fallback != noMethod
}

// isWithinPursuitSide reports whether a game may be played out whatever that costs.
func isWithinPursuitSide(game *chess.Question) bool {
	return max(game.Board.Rows(), game.Board.Columns()) <= chess.MaxPursuitSide
}

// SetFormulaOn returns the formula with which SolveQuickly answers every set of orthodox pieces
// on a board, or nil if there is none. A caller who has many such queries can so skip their checks.
func SetFormulaOn(board chess.Board) func(chess.Set, chess.Offset) (moves int64, reachable bool) {
	q := chess.Question{Kind: chess.Query, Piece: chess.King.Piece(), Board: board}
	if method, _ := methodFor(&q, needAnswer); method != orthodoxFormula {
		return nil
	}
	return orthodox.Distance
}

// hasTerrain reports whether q's board, which must be searchable, is worth
// a terrain. On a smaller one a whole search is cheap, and the cache can keep one for every start.
func hasTerrain(q *chess.Question) bool { return search.Probes(q.Piece, q.Board) > tinyBudget.Probes }

// wholeSearchProbes returns about the work of a whole search, which moves many squares with each probe.
func wholeSearchProbes(q *chess.Question) int64 { return search.Probes(q.Piece, q.Board) / 2 }

// wavesInWholeSearch is about how many queries the waves from both ends answer for the work of one whole search.
const wavesInWholeSearch = 4

// triesShortRace reports whether q should first try a race with a tiny budget. Its terrain may be nil.
// Such a race answers a request's first few short queries without any wait. It also spares a board that
// is asked only once its terrain, which is made when a second query in a row has that board.
func (s *Session) triesShortRace(t *terrain, q *chess.Question, need need) bool {
	hasFreeProbes := s.freeProbes >= tinyBudget.Probes
	switch {
	case search.Probes(q.Piece, q.Board) <= smallProbes: // No search of such a board waits for memory.
		return false
	case t == nil:
		return hasFreeProbes || s.lastRaced != terrainKey(q)
	}
	x := t.indexFor(q.Board)
	isLookUp := x != nil && x.IsComplete() && need == needAnswer
	return hasFreeProbes && !isLookUp
}

// A way is how boardSearch answers a query on a terrain. All give the same answer and the same route.
type way uint8

const (
	aimedWay  way = iota // is A*, or for a rider a race
	wavesWay             // is a breadth-first search from each end
	indexWay             // is the index, as far as it has grown
	sharedWay            // is a whole search from one end, which is kept for the other queries with that end
	wayCount
)

// wayFor returns the way that seems cheapest for q, whose terrain is prepared, and the end for any whole search.
func (s *Session) wayFor(t *terrain, q *chess.Question, need need, place Place) (way, end) {
	var ways []way
	switch x := t.indexFor(q.Board); {
	case need == needRoute, wavesBytes(t, q) > s.gate.Memory():
		ways = []way{aimedWay}
	case x == nil:
		ways = []way{aimedWay, wavesWay}
	case !x.IsComplete():
		ways = []way{aimedWay, wavesWay, indexWay}
	default:
		return indexWay, place.end
	}
	best, probes := t.ledger.cheapest(ways)
	end, isWorthSharing := s.endToShare(t, q, place, probes)
	if isWorthSharing {
		return sharedWay, end
	}
	return t.ledger.trial(best, ways), end
}

// endToShare returns the end of q from which a whole search would serve most, and
// whether that is better than to answer each query by itself, with the given work.
func (s *Session) endToShare(t *terrain, q *chess.Question, place Place, probesEach int64) (_ end, isWorthIt bool) {
	// A group's later queries are sure to come. For a lone query, those that came just before it must stand in.
	served, end := t.ledger.streaksOf(q), place.end
	isInGroup := place.sharers > 1
	if isInGroup {
		served[end] = max(served[end], probesEach*int64(place.sharers))
	} else {
		end = endFor(served)
	}
	keys := searchKeys(q)
	if _, isKept := s.cache.get(keys[end]); isKept {
		return end, true
	}
	if _, isKept := s.cache.get(keys[1-end]); isKept && !isInGroup {
		return 1 - end, true
	}
	// A search stops at its furthest target, so it often costs only half of a whole one.
	return end, served[end] > wholeSearchProbes(q)/2 && search.Bytes(q.Piece, q.Board) <= s.gate.Memory()
}

// An end is one of a query's two squares, from which a search can start.
type end uint8

const (
	fromStart  end = iota
	fromTarget     // The search plays the moves backwards.
)

// endFor returns the end from which to search, given how much work the search from each would serve.
func endFor(served [2]int64) end {
	if served[fromTarget] > served[fromStart] {
		return fromTarget
	}
	return fromStart
}

// prefersSearches reports whether some whole searches answer a survey with less work than a query for each pair.
func prefersSearches(v *chess.Survey, searches int) bool {
	const formulaProbes, tableProbes = 32, 1024 // These are about the work of one query on an empty board.
	if !v.Board.Searchable() {
		return false
	}
	q := &chess.Question{Kind: chess.Query, Piece: v.Piece, Board: v.Board}
	pairs, searchProbes := int64(len(v.Starts))*int64(len(v.Targets)), int64(searches)*wholeSearchProbes(q)
	switch method, _ := methodFor(q, needRoute); {
	case method == boardFormula:
		return searchProbes < pairs*formulaProbes
	case method == emptyBoard && empty.IsWide(v.Piece, v.Board):
		return searchProbes < pairs*tableProbes
	default:
		return true
	}
}

// needsOwnSearch reports whether a start cannot share a search back from the
// targets, because its square is open for its own routes and in the way of others'.
func needsOwnSearch(v *chess.Survey, start chess.Square) bool {
	return v.Piece.MindsItsEnds() && v.Board.IsOccupied(start)
}

// A matrixPlan says how a matrix is worked out.
type matrixPlan struct {
	searches    bool // Otherwise each pair is a query.
	end         end
	rowsInBlock int // is how many rows are worked out before any is sent
}

// planMatrix searches from the targets if that takes fewer searches.
// Each of those gives a column, so it must be made again for each block of rows.
func (s *Solver) planMatrix(v *chess.Survey) matrixPlan {
	plan := matrixPlan{searches: prefersSearches(v, min(len(v.Starts), len(v.Targets))), rowsInBlock: rowsInBand(v)}
	const blocksInShare, distanceBytes = 4, 4
	rowsThatFit := min(len(v.Starts), int(s.gate.Memory()/blocksInShare/distanceBytes)/len(v.Targets))
	canShare := !slices.ContainsFunc(v.Starts, func(start chess.Square) bool { return needsOwnSearch(v, start) })
	if plan.searches && canShare && len(v.Targets) < rowsThatFit {
		plan.end, plan.rowsInBlock = fromTarget, rowsThatFit
	}
	return plan
}

// expectedLineProbes returns the work that a matrix's first search is taken to cost.
// A limit on the moves may make it very short, so it is then worth trying.
func expectedLineProbes(v *chess.Survey) int64 {
	if v.MaxMoves < chess.TooFar {
		return 0
	}
	return wholeSearchProbes(&chess.Question{Piece: v.Piece, Board: v.Board}) / 2
}

// lookUpSaving returns how much less work than a search it is to look up the given number of distances.
func lookUpSaving(searchProbes int64, distances int) int64 {
	const weight = 8 // A look-up waits for memory, where a search's probes do not.
	return searchProbes - weight*lookUpProbes*int64(distances)
}
