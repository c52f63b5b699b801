package clientside

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// ErrInvalidResponse is the error of a response that does not answer its request.
var ErrInvalidResponse = errors.New("the server's response is not valid")

// Answers is one SolveBatchResponse, checked against its request.
//
// Whether the response has columns or rows, Answers holds its outcomes and moves as columns
// of bytes, so that a usual result costs no allocation. Plain and Route give such a result.
// Any other, such as an error or an outcome from a newer server, is kept as a generated
// message, which Message gives.
type Answers struct {
	// More says whether other responses to the same request follow.
	More bool
	// Queued says that the request has had to wait for other work.
	Queued bool

	frame    *rpc.Frame
	outcomes []byte     // outcomes has one byte for each item.
	moves    []byte     // moves has eight bytes for each item.
	rows     *rowReader // rows is nil if the response has columns.

	// messages has each unusual result at its index, and nil for a usual one. It may end after the last unusual one.
	messages []*pb.Result
}

// ReadAnswers reads a response, and takes its frame over. The request had the given
// number of items, all of one kind, and earlier responses have answered some of them.
func ReadAnswers(frame *rpc.Frame, kind chess.Kind, answered, items int) (*Answers, error) {
	a := &Answers{frame: frame}
	if err := a.read(kind, answered); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidResponse, err)
	}
	total := answered + a.Len()
	endsTooSoon := total < items && !a.More
	if total > items || endsTooSoon {
		return nil, fmt.Errorf("%w: it has %d answers to %d items", ErrInvalidResponse, total, items)
	}
	for i, message := range a.messages {
		hasOutcome, hasError := message.GetOutcome() != pb.Outcome_OUTCOME_UNSPECIFIED, message.GetError() != nil
		if message != nil && hasOutcome == hasError {
			const format = "%w: item %d must have either an outcome or an error"
			return nil, fmt.Errorf(format, ErrInvalidResponse, answered+i)
		}
	}
	return a, nil
}

// Failures returns answers for the given number of items, which all have the same error.
func Failures(items int, err *pb.Error) *Answers {
	a := &Answers{frame: new(rpc.Frame), outcomes: make([]byte, items), moves: make([]byte, 8*items)}
	for range items {
		a.messages = append(a.messages, &pb.Result{Error: err})
	}
	return a
}

// Len returns the number of answers.
func (a *Answers) Len() int { return len(a.outcomes) }

// Message returns result i if Plain and Route cannot give it, and otherwise nil.
func (a *Answers) Message(i int) *pb.Result {
	if i >= len(a.messages) {
		return nil
	}
	return a.messages[i]
}

// Plain returns result i, for which Message must have returned nil.
func (a *Answers) Plain(i int) chess.Answer {
	return chess.Answer{Outcome: chess.Outcome(a.outcomes[i]), Moves: max(0, rpc.NumberAt(a.moves, i))}
}

// HasMessages reports whether Message gives any result.
func (a *Answers) HasMessages() bool { return len(a.messages) > 0 }

// Route returns the route of result i, for which Message must have returned nil. It is valid until Release.
func (a *Answers) Route(i int) chess.Route {
	if a.rows == nil {
		return nil
	}
	return a.rows.routes[i]
}

// CopyColumns fills two slices of one length with the results from index first on.
// Where Message gives a result, the caller must overwrite what was copied.
func CopyColumns[Outcome ~uint8](a *Answers, first int, outcomes []Outcome, moves []int64) {
	for i, outcome := range a.outcomes[first:][:len(outcomes)] {
		outcomes[i] = Outcome(outcome)
	}
	encoded := a.moves[8*first:]
	for i := range moves {
		moves[i] = rpc.NumberAt(encoded, i)
	}
}

// Bytes returns the size of the response.
func (a *Answers) Bytes() int { return len(a.frame.Bytes()) }

// Release lets go of the response's bytes. The answers must not be read after it.
func (a *Answers) Release() {
	a.frame.Reset()
	if a.rows != nil {
		a.rows.release()
		a.rows = nil
	}
}

var errUnreadable = errors.New("it is not protobuf")

// read reads the response in a.frame. It skips the fields that it does not know, since a newer server may add some.
func (a *Answers) read(kind chess.Kind, answered int) error {
	var columns []byte
	for f := rpc.FieldsOf(a.frame.Bytes()); f.Next(); {
		switch f.Tag {
		case rpc.TagsOf[kind].Columns:
			columns = rpc.Join(columns, f.Bytes)
		case rpc.TagsOf[kind].Rows:
			if err := a.addRow(f.Bytes); err != nil {
				return err
			}
		case rpc.ResponseMore:
			a.More = f.Number != 0
		case rpc.ResponseQueued:
			a.Queued = f.Number != 0
		case rpc.Unreadable:
			return errUnreadable
		}
	}
	switch {
	case len(columns) == 0:
		return nil
	case a.rows != nil:
		return errors.New("it has both rows and columns")
	default:
		return a.readColumns(columns, answered)
	}
}

func (a *Answers) readColumns(message []byte, answered int) error {
	var outcomes []byte
	var failures [][]byte
	for f := rpc.FieldsOf(message); f.Next(); {
		switch f.Tag {
		case rpc.ResultsOutcomes, rpc.ResultsOutcomes.As(rpc.Varint):
			outcomes = rpc.Join(outcomes, f.Bytes)
		case rpc.ResultsMoves, rpc.ResultsMoves.As(rpc.Fixed64):
			a.moves = rpc.Join(a.moves, f.Bytes)
		case rpc.ResultsErrors:
			failures = append(failures, f.Bytes)
		case rpc.Unreadable:
			return errUnreadable
		}
	}
	if err := a.readOutcomes(outcomes); err != nil {
		return err
	}
	if len(a.moves) != 8*len(a.outcomes) {
		return fmt.Errorf("it has %d outcomes, but %d bytes of moves", len(a.outcomes), len(a.moves))
	}
	for _, failure := range failures {
		if err := a.readFailure(failure, answered); err != nil {
			return err
		}
	}
	return nil
}

// readOutcomes reads the column of outcomes. It makes a message for each item that has
// failed, or whose outcome is not known. If there is none, the column is used where it lies.
func (a *Answers) readOutcomes(varints []byte) error {
	if allAnswered(varints) {
		a.outcomes = varints
		return nil
	}
	for len(varints) > 0 {
		outcome, size := protowire.ConsumeVarint(varints)
		if size < 0 {
			return errUnreadable
		}
		var message *pb.Result
		if !isAnswer(outcome) {
			message = &pb.Result{Outcome: pb.Outcome(outcome)}
		}
		a.outcomes = append(a.outcomes, byte(outcome))
		a.messages = append(a.messages, message)
		varints = varints[size:]
	}
	return nil
}

// isAnswer reports whether an outcome is one that this client knows, other than a failure.
func isAnswer(outcome uint64) bool {
	return outcome != uint64(chess.Failed) && outcome < chess.OutcomeCount
}

func allAnswered(outcomes []byte) bool {
	for _, outcome := range outcomes {
		if !isAnswer(uint64(outcome)) {
			return false
		}
	}
	return true
}

// readFailure gives an error to its item. The error's index counts from the start
// of the request, of which earlier responses have answered the given number of items.
func (a *Answers) readFailure(encoded []byte, answered int) error {
	var failure pb.IndexedError
	if err := proto.Unmarshal(encoded, &failure); err != nil {
		return err
	}
	i := int(failure.GetIndex()) - answered
	hasMessage := i >= 0 && a.Message(i) != nil
	if !hasMessage || a.messages[i].GetError() != nil {
		return fmt.Errorf("it has an error for item %d, which is not waiting for one", failure.GetIndex())
	}
	a.messages[i].Error = failure.GetError()
	return nil
}
