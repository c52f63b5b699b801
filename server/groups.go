package server

import (
	"errors"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc/serverside"
	"github.com/knightly/knightly/internal/solver"
)

// With each costly item, the rest of its solver.Grouping's group is solved early, and those results wait their turn.

// A groupedItem is what solveInGroups knows of an item ahead of its turn.
type groupedItem struct {
	solver.Place
	early chess.Result // is its result if it has been solved, and has the outcome chess.Failed otherwise
}

const (
	// groupedItemBytes covers a groupedItem, and its part of the grouping.
	groupedItemBytes = 56 + solver.GroupingBytes

	// earlyRouteBytes bounds the routes that wait their turn.
	earlyRouteBytes = 4 << 20
)

// solveInGroups answers the rest of the section.
func (s *sectionSolver) solveInGroups() error {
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

// findGroups gives each unanswered item its place.
func (s *sectionSolver) findGroups() ([]groupedItem, error) {
	grouping := solver.NewGrouping(s.items.Len())
	for i := s.answered; i < s.items.Len(); i++ {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		if item := s.read(i); item.Err == nil {
			grouping.Add(i, item.Question, s.chunk.Options)
		}
	}
	grouped := make([]groupedItem, s.items.Len())
	for i, place := range grouping.Places() {
		grouped[i].Place = place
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
	if err := s.solveItem(item, grouped[i].Place); err != nil {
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
	for grouped[i].Next != 0 && grouped[i].Next <= horizon && s.groupBytes < mostBytes {
		next := grouped[i].Next
		grouped[i].Next = 0
		item := s.read(next)
		if err := s.solveItem(item, grouped[next].Place); err != nil {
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
func (s *sectionSolver) solveItem(item *serverside.Item, place solver.Place) error {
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
	err := s.session.SolveNext(s.ctx, item.Question, s.chunk.Options, place, &item.Result)
	if invalid, ok := errors.AsType[*fault.Error](err); ok {
		item.Err = invalid
		return nil
	}
	return err
}
