package rpc

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// Answers collects the responses to a Draft. It can be reused.
type Answers struct {
	outcomes, moves []byte
	// Details holds, in order, the results that have a route or an error.
	Details []Detail
}

// A Detail is what the result of one item has beyond its outcome and moves.
type Detail struct {
	Index int
	Route []*pb.Leg
	Err   *pb.Error
}

var errBadResponse = errors.New("the server's response is not valid")

// Reset empties a.
func (a *Answers) Reset() { *a = Answers{outcomes: a.outcomes[:0], moves: a.moves[:0]} }

// Len returns the number of answers.
func (a *Answers) Len() int { return len(a.outcomes) }

// At returns answer i.
func (a *Answers) At(i int) chess.Answer {
	return chess.Answer{
		Outcome: chess.Outcome(a.outcomes[i]),
		Moves:   chess.AtLeastZero(int64(binary.LittleEndian.Uint64(a.moves[8*i:]))),
	}
}

// Fail gives each of the given number of items the same error.
func (a *Answers) Fail(items int, err *pb.Error) {
	for range items {
		a.add(&pb.Result{Error: err})
	}
}

// Merge adds a SolveBatchResponse to a chunk of the given number of items, and
// reports whether more must follow.
func (a *Answers) Merge(message []byte, kind chess.Kind, items int) (more bool, err error) {
	for f := (fields{rest: message}); f.next() && err == nil; {
		switch f.tag {
		case chunkColumns[kind]:
			err = a.mergeColumns(f.bytes)
		case chunkRows[kind]:
			var result pb.Result
			err = proto.Unmarshal(f.bytes, &result)
			a.add(&result)
		case replyMore:
			more = f.number != 0
		case 0:
			err = errBadResponse
		}
	}
	switch {
	case err != nil:
		return false, err
	case a.Len() > items || !more && a.Len() < items || len(a.moves) != 8*a.Len():
		return false, fmt.Errorf("%w: it has %d answers to %d items", errBadResponse, a.Len(), items)
	case !more:
		return false, a.check()
	}
	return true, nil
}

func (a *Answers) add(result *pb.Result) {
	if result.GetError() != nil || len(result.GetRoute()) > 0 {
		a.Details = append(a.Details, Detail{a.Len(), result.GetRoute(), result.GetError()})
	}
	a.outcomes = append(a.outcomes, byte(min(uint32(result.GetOutcome()), chess.OutcomeCount)))
	a.moves = binary.LittleEndian.AppendUint64(a.moves, uint64(result.GetMoves()))
}

func (a *Answers) mergeColumns(message []byte) error {
	for f := (fields{rest: message}); f.next(); {
		switch f.tag {
		case resultsOutcomes, resultsOutcomes&^typeMask | varint:
			a.addOutcomes(f.bytes)
		case resultsMoves, resultsMoves&^typeMask | fixed64:
			a.moves = append(a.moves, f.bytes...)
		case resultsErrors:
			var indexed pb.IndexedError
			if err := proto.Unmarshal(f.bytes, &indexed); err != nil {
				return err
			}
			a.Details = append(a.Details, Detail{Index: int(indexed.GetIndex()), Err: indexed.GetError()})
		case 0:
			return errBadResponse
		}
	}
	return nil
}

// addOutcomes adds packed varints. A long one keeps only its first byte, which no known outcome has.
func (a *Answers) addOutcomes(varints []byte) {
	continues := false
	for _, b := range varints {
		if !continues {
			a.outcomes = append(a.outcomes, b)
		}
		continues = b >= 0x80
	}
}

// ErrUnknownOutcome is the error of an item whose outcome was added to the API after this code was built.
var ErrUnknownOutcome = &pb.Error{
	Reason:  string(fault.UnknownOutcome),
	Message: "the server's answer has an outcome that this client does not know; the server may be newer",
}

// check makes sure that every item has an outcome or an error, and not both.
// An outcome that is not known becomes that item's error.
func (a *Answers) check() error {
	var details []Detail
	rest := a.Details
	for i, outcome := range a.outcomes {
		detailed := len(rest) > 0 && rest[0].Index == i
		if !detailed && outcome != byte(chess.Failed) && outcome < chess.OutcomeCount {
			continue
		}
		detail := Detail{Index: i}
		if detailed {
			detail, rest = rest[0], rest[1:]
		}
		if outcome >= chess.OutcomeCount {
			a.outcomes[i] = byte(chess.Failed)
			clear(a.moves[8*i : 8*i+8])
			detail = Detail{Index: i, Err: cmp.Or(detail.Err, ErrUnknownOutcome)}
		}
		if (detail.Err != nil) != (a.outcomes[i] == byte(chess.Failed)) {
			return errBadResponse
		}
		details = append(details, detail)
	}
	if len(rest) > 0 {
		return errBadResponse
	}
	a.Details = details
	return nil
}
