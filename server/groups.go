package server

import (
	"errors"
	"hash/maphash"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc/serverside"
	"github.com/knightly/knightly/internal/solver"
)

// A group is the items of a section that share a search or a table. Solved in the
// caller's order, groups could push each other's work out of the cache. So with
// each item the rest of its group is solved early, and those results wait their turn.

// A groupedItem is what solveInGroups knows of an item ahead of its turn.
type groupedItem struct {
	next  int          // the group's next item, or 0
	early chess.Result // if it has been solved; the outcome is otherwise chess.Failed
}

const (
	// groupedItemBytes covers a groupedItem, its hashes, and their entries in the maps of groups.
	groupedItemBytes = 112

	// earlyRouteBytes bounds the routes that wait their turn.
	earlyRouteBytes = 4 << 20
)

// solveInGroups answers the rest of the section.
func (s *sectionSolver) solveInGroups() error {
	defer s.session.Pause()
	s.groupBytes = groupedItemBytes * int64(s.items.Len())
	if err := s.charge(s.chunk.Bytes() + s.groupBytes); err != nil {
		return err
	}
	grouped, err := s.findGroups()
	for err == nil && s.answered < s.items.Len() {
		err = s.answerNext(grouped)
	}
	return err
}

// findGroups links each unanswered item to the next that shares its work. An item
// that could share either end's search joins the end that has more items.
func (s *sectionSolver) findGroups() ([]groupedItem, error) {
	// Keys are hashed to save memory. A collision only joins two groups.
	seed, hashes, counts := maphash.MakeSeed(), make([][2]uint32, s.items.Len()), map[uint32]int32{}
	for i := s.answered; i < s.items.Len(); i++ {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		item := s.read(i)
		if item.Err != nil {
			continue
		}
		keys, shares := solver.KeysOf(item.Question, s.chunk.Options)
		for end := 0; shares && end < len(keys); end++ {
			hashes[i][end] = uint32(maphash.Comparable(seed, keys[end])) | 1 // 0 is for an item that shares nothing
			counts[hashes[i][end]]++
		}
	}

	grouped, lastOfGroup := make([]groupedItem, len(hashes)), map[uint32]int{}
	for i, ends := range hashes {
		hash := ends[0]
		if counts[ends[1]] > counts[hash] {
			hash = ends[1]
		}
		if last, found := lastOfGroup[hash]; found && hash != 0 {
			grouped[last].next = i
		}
		lastOfGroup[hash] = i
	}
	return grouped, nil
}

// answerNext writes the result of the next item, and solves its group early.
func (s *sectionSolver) answerNext(grouped []groupedItem) error {
	i := s.answered
	item := s.read(i)
	if early := grouped[i].early; early.Outcome != chess.Failed {
		item.Result, grouped[i].early = early, chess.Result{}
		s.groupBytes -= early.Route.Bytes()
		return s.write(s.block[:1])
	}
	if err := s.solveItem(item); err != nil {
		return err
	}
	// Every group looks equally far ahead, so that the first leaves room for the others' routes.
	horizon := i + int(earlyRouteBytes/max(1, item.Result.Route.Bytes()))
	if err := s.write(s.block[:1]); err != nil {
		return err
	}
	return s.solveEarly(grouped, i, horizon)
}

// solveEarly solves the items of i's group that follow it, up to horizon or until their routes take too much room.
func (s *sectionSolver) solveEarly(grouped []groupedItem, i, horizon int) error {
	mostBytes := groupedItemBytes*int64(len(grouped)) + earlyRouteBytes
	for grouped[i].next != 0 && grouped[i].next <= horizon && s.groupBytes < mostBytes {
		next := grouped[i].next
		grouped[i].next = 0
		item := s.read(next)
		if err := s.solveItem(item); err != nil {
			return err
		}
		grouped[next].early = item.Result
		s.groupBytes += item.Result.Route.Bytes()
		if err := s.charge(s.chunk.Bytes() + s.groupBytes); err != nil {
			return err
		}
		i = next
	}
	return nil
}

// read returns item i, which is valid until the next read.
func (s *sectionSolver) read(i int) *serverside.Item {
	s.items.Read(i, s.block[:1])
	return &s.block[0]
}

// solveItem gives an item its result or its error. It fails only if the call must end.
func (s *sectionSolver) solveItem(item *serverside.Item) error {
	if item.Question == nil {
		item.Result = chess.Result{}
		return nil
	}
	// A caller who takes results as they come will ask another server for the rest.
	if s.out.wantsProgress && s.server.drain.hasStarted() {
		if err := s.out.sendResults(true); err != nil {
			return err
		}
		return errDraining
	}
	err := s.session.SolveNext(s.ctx, item.Question, s.chunk.Options, &item.Result)
	if invalid, ok := errors.AsType[*fault.Error](err); ok {
		item.Err = invalid
		return nil
	}
	return err
}
