package solver

import (
	"hash/maphash"

	"github.com/knightly/knightly/internal/chess"
)

// A Grouping finds the questions of a batch that share a search or a table. Solved in the caller's order, they
// could push each other's work out of the cache. Solved group by group, each piece of work is done once.
type Grouping struct {
	// Keys are hashed to save memory. A collision only joins two groups.
	seed   maphash.Seed
	hashes [][2]uint32 // has the work at each end of each question, or 0 for none
	counts map[uint32]int32
}

// GroupingBytes is the memory that a Grouping and its Places take for each question.
const GroupingBytes = 72

// A Place is where a question stands in its group. The zero Place is that of a question that stands alone.
type Place struct {
	// Next is the index of the group's next question, or 0 after its last.
	Next int

	sharers int32 // counts the questions that have the same work at the chosen end
	end     end
}

// NewGrouping returns a grouping for questions whose indexes are below count.
func NewGrouping(count int) *Grouping {
	return &Grouping{seed: maphash.MakeSeed(), hashes: make([][2]uint32, count), counts: map[uint32]int32{}}
}

// Add adds the question that has the given index. It keeps no reference to q.
func (g *Grouping) Add(index int, q *chess.Question, options chess.Options) {
	var keys []workKey
	switch first, fallback := methodFor(q, needOf(options)); {
	case first == pieceTable, first == sparseBoard:
		keys = []workKey{tableKey(q.Piece)}
	case first == boardSearch, fallback == boardSearch:
		both := searchKeys(q)
		keys = both[:]
	}
	for end, key := range keys {
		g.hashes[index][end] = uint32(maphash.Comparable(g.seed, key)) | 1
		g.counts[g.hashes[index][end]]++
	}
}

// Places returns the place of each question, by its index.
func (g *Grouping) Places() []Place {
	places, lastOfGroup := make([]Place, len(g.hashes)), map[uint32]int{}
	for index, hashes := range g.hashes {
		end := endFor([2]int64{int64(g.counts[hashes[fromStart]]), int64(g.counts[hashes[fromTarget]])})
		group := hashes[end]
		if group == 0 {
			continue
		}
		places[index] = Place{sharers: g.counts[group], end: end}
		if last, found := lastOfGroup[group]; found {
			places[last].Next = index
		}
		lastOfGroup[group] = index
	}
	return places
}
