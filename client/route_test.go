package client_test

import (
	"testing"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/server"
)

func oneStep(outcome client.Outcome, start client.Square, step client.Step) client.Result {
	return client.Result{Outcome: outcome, Moves: 1, Route: client.Route{{Start: start, Steps: []client.Step{step}, Times: 1}}}
}

func TestQueryCheck(t *testing.T) {
	start := client.Square{Row: 3, Column: 1}
	walled := client.NewBoard(8, 8, client.Square{Row: 2, Column: 1})
	for _, test := range []struct {
		piece client.Piece
		board *client.Board
		step  client.Step
		legal bool
	}{
		{client.Pieces("QN"), nil, client.Step{Piece: "N", RowDelta: 2, ColumnDelta: 1}, true},
		{client.Pieces("QN"), nil, client.Step{RowDelta: 2, ColumnDelta: 1}, true},
		{client.Pieces("QN"), nil, client.Step{Piece: "Q", RowDelta: 2, ColumnDelta: 1}, false},
		{client.Pieces("QR"), nil, client.Step{Piece: "R", RowDelta: 5}, true},
		{client.Pieces("K"), nil, client.Step{Piece: "Q", RowDelta: 1}, false},
		{client.Pieces("K"), nil, client.Step{Piece: "K", RowDelta: 2}, false},
		{client.Pieces("K"), client.NewBoard(3, 3), client.Step{Piece: "K", RowDelta: 1}, false},
		{client.Betza("RD"), walled, client.Step{Piece: "D", RowDelta: -2}, true},
		{client.Betza("R"), walled, client.Step{Piece: "R", RowDelta: -2}, false},
	} {
		target := client.Square{Row: start.Row + test.step.RowDelta, Column: start.Column + test.step.ColumnDelta}
		query := client.Query{Piece: test.piece, Board: test.board, Start: start, Target: target}
		if err := query.Check(oneStep(client.Reachable, start, test.step)); (err == nil) != test.legal {
			t.Errorf("%v by %+v: got %v", test.piece, test.step, err)
		}
	}
}

func TestGameCheck(t *testing.T) {
	game := client.Game{Rows: 9, Columns: 9, Pawn: client.Square{Row: 3, Column: 3}, Pursuer: client.Square{Row: 3, Column: 5}}
	capture := client.Step{Piece: "N", RowDelta: 1, ColumnDelta: -2}
	if err := game.Check(oneStep(client.Win, game.Pursuer, capture)); err != nil {
		t.Error(err)
	}
	if game.Check(oneStep(client.Stalemate, game.Pursuer, capture)) == nil {
		t.Error("a win passes for a stalemate")
	}
}

func TestLeapOverABlockedSquareIsNamedAsTheLeap(t *testing.T) {
	query := client.Query{
		Piece: client.Betza("RD"), Board: client.NewBoard(3, 1, client.Square{Row: 2, Column: 1}),
		Start: client.Square{Row: 3, Column: 1}, Target: client.Square{Row: 1, Column: 1},
	}
	result, err := connect(t, server.Limits{}, nil).SolveQuery(t.Context(), query, client.WithRoute())
	if err != nil || result.Route[0].Steps[0].Piece != "D" {
		t.Errorf("got %+v, %v", result, err)
	}
}
