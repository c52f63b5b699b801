package rpc

import (
	"cmp"
	"fmt"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// This file reads the requests of RouteService. Each checks the lengths of its lists before anything else.

// MatrixOf returns the survey that a request for a matrix asks.
func MatrixOf(request *pb.SolveMatrixRequest) (*chess.Survey, *fault.Error) {
	starts, targets := request.GetStarts(), request.GetTargets()
	if err := cmp.Or(checkList("starts", starts), checkList("targets", targets)); err != nil {
		return nil, err
	}
	if pairs := int64(len(starts)) * int64(len(targets)); pairs > chess.MaxMatrixDistances {
		return nil, fault.New(fault.LimitExceeded, "targets",
			"%d starts and %d targets make %d distances, more than max_matrix_distances, %d",
			len(starts), len(targets), pairs, chess.MaxMatrixDistances)
	}
	return surveyOf(request, starts, targets, request.MaxMoves)
}

// NearestOf returns the survey that a request for the nearest targets asks.
func NearestOf(request *pb.FindNearestRequest) (*chess.Survey, *fault.Error) {
	starts, targets := request.GetStarts(), request.GetTargets()
	if err := cmp.Or(checkList("starts", starts), checkList("targets", targets)); err != nil {
		return nil, err
	}
	return surveyOf(request, starts, targets, request.MaxMoves)
}

// ReachOf returns the survey, with no targets, that a request for reachable squares asks.
func ReachOf(request *pb.FindReachableRequest) (*chess.Survey, *fault.Error) {
	if err := checkList("starts", request.GetStarts()); err != nil {
		return nil, err
	}
	if request.MaxMoves == nil {
		return nil, fault.Missing("max_moves")
	}
	return surveyOf(request, request.GetStarts(), nil, request.MaxMoves)
}

func surveyOf(request placement, starts, targets []*pb.Square, maxMoves *int64) (*chess.Survey, *fault.Error) {
	v := &chess.Survey{MaxMoves: chess.TooFar}
	if maxMoves != nil {
		if *maxMoves < 0 {
			return nil, fault.New(fault.OutOfRange, "max_moves", "%d is less than 0", *maxMoves)
		}
		v.MaxMoves = chess.Distance(*maxMoves)
	}
	var badPlacement, badStart, badTarget *fault.Error
	v.Piece, v.Board, badPlacement = new(Converter).pieceAndBoard(chess.Query, request)
	v.Starts, badStart = listOf("starts", starts)
	v.Targets, badTarget = listOf("targets", targets)
	if err := cmp.Or(badPlacement, badStart, badTarget); err != nil {
		return nil, err
	}
	return v, v.Check()
}

// TourOf returns the tour that a request asks about.
func TourOf(request *pb.SolveTourRequest) (*chess.Tour, *fault.Error) {
	limitName, limit := "max_tour_stops", chess.MaxTourStops
	if request.GetInOrder() {
		limitName, limit = "max_ordered_tour_stops", chess.MaxOrderedTourStops
	}
	if err := checkLength("stops", len(request.GetStops()), limitName, limit); err != nil {
		if err.Reason == fault.LimitExceeded && !request.GetInOrder() {
			err.Message += fmt.Sprintf("; a tour in the order given may have %d", chess.MaxOrderedTourStops)
		}
		return nil, err
	}
	t := &chess.Tour{InOrder: request.GetInOrder()}
	var badPlacement, badStart, badStop, badTarget *fault.Error
	t.Piece, t.Board, badPlacement = new(Converter).pieceAndBoard(chess.Query, request)
	t.Start, badStart = squareOf("start", request.GetStart())
	t.Stops, badStop = listOf("stops", request.GetStops())
	if request.GetTarget() != nil {
		t.Target = new(chess.Square)
		*t.Target, badTarget = squareOf("target", request.GetTarget())
	}
	if err := cmp.Or(badPlacement, badStart, badStop, badTarget); err != nil {
		return nil, err
	}
	return t, t.Check()
}

func checkList(field string, squares []*pb.Square) *fault.Error {
	return checkLength(field, len(squares), "max_list_squares", chess.MaxListSquares)
}

func checkLength(field string, length int, limitName string, limit int) *fault.Error {
	switch {
	case length == 0:
		return fault.New(fault.MissingField, field, "is empty, but needs at least one square")
	case length > limit:
		return fault.New(fault.LimitExceeded, field, "has %d squares, more than %s, %d", length, limitName, limit)
	default:
		return nil
	}
}

func listOf(field string, messages []*pb.Square) ([]chess.Square, *fault.Error) {
	return squaresOf(messages, func(index int) string { return chess.ElementField(field, index) })
}
