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

// solveInGroups answers the rest of the section.
func (s *sectionSolver) solveInGroups() error {
	grouped, err := s.findGroups()
	if err != nil {
		return err
	}
	for i := s.answered; i < s.items.Len(); i++ {
		item := s.read(i)
		item.Result = grouped[i].early
		wasSolvedEarly := item.Result.Outcome != chess.Failed
		if !wasSolvedEarly {
			if err := s.solveItem(item); err != nil {
				return err
			}
		}
		if err := s.write(s.block[:1]); err != nil {
			return err
		}
		if err := s.solveEarly(grouped, i); err != nil {
			return err
		}
	}
	return nil
}

// findGroups links each unanswered item to the next that shares its work.
func (s *sectionSolver) findGroups() ([]groupedItem, error) {
	grouped := make([]groupedItem, s.items.Len())
	// Keys are hashed to save memory. A collision only joins two groups.
	seed, lastOfGroup := maphash.MakeSeed(), map[uint64]int{}
	for i := s.answered; i < s.items.Len(); i++ {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		item := s.read(i)
		if item.Err != nil {
			continue
		}
		key, needed := solver.KeyOf(item.Question, s.chunk.Options)
		if !needed {
			continue
		}
		hash := maphash.Comparable(seed, key)
		if last, found := lastOfGroup[hash]; found {
			grouped[last].next = i
		}
		lastOfGroup[hash] = i
	}
	return grouped, nil
}

// solveEarly solves the rest of item i's group, unless their routes would have to be kept.
func (s *sectionSolver) solveEarly(grouped []groupedItem, i int) error {
	for grouped[i].next != 0 && !s.chunk.Options.Route {
		next := grouped[i].next
		grouped[i].next = 0
		item := s.read(next)
		if err := s.solveItem(item); err != nil {
			return err
		}
		grouped[next].early = item.Result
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
func (s *sectionSolver) solveItem(item *serverside.Item) (err error) {
	if item.Question == nil {
		item.Result = chess.Result{}
		return nil
	}
	item.Result, err = s.session.Solve(s.ctx, item.Question, s.chunk.Options)
	if invalid, ok := errors.AsType[*fault.Error](err); ok {
		item.Err = invalid
		return nil
	}
	return err
}
