package client_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/server"
)

// inProcess stands in for client.Dial.
func inProcess() (c *client.Client, stop func()) {
	service, err := server.New(server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	conn, err := service.Connect()
	if err != nil {
		log.Fatal(err)
	}
	return client.New(conn), func() { _ = conn.Close() }
}

func ExampleClient_SolveQuery() {
	c, stop := inProcess()
	defer stop()

	query := client.Query{Piece: client.Betza("camel"), Target: client.Square{Row: 4, Column: 2}}
	result, err := c.SolveQuery(context.Background(), query, client.WithRoute())
	fmt.Println(result.Moves, err, query.Check(result))
	for step, square := range result.Route.Walk() {
		fmt.Println(step.Piece, "to", square)
	}
	// Output:
	// 2 <nil> <nil>
	// C to 1,3
	// C to 4,2
}

func ExampleClient_SolveQueries() {
	c, stop := inProcess()
	defer stop()

	target := client.Square{Row: 1}
	queries := slices.Values([]client.Query{
		{Piece: client.Pieces("N"), Target: target},
		{Piece: client.Pieces("B"), Target: target},
		{Piece: client.Pieces("K"), Target: target, Board: client.NewBoard(8, 8)},
	})
	for result, err := range c.SolveQueries(context.Background(), queries) {
		fmt.Println(result.Outcome, result.Moves, result.Err, err)
	}
	// Output:
	// reachable 3 <nil> <nil>
	// unreachable 0 <nil> <nil>
	// error 0 start.row: 0 is off the board, whose rows are 1 to 8 <nil>
}

func ExampleSolveTagged() {
	c, stop := inProcess()
	defer stop()

	games := func(yield func(string, client.Game) bool) {
		for _, name := range []string{"knight", "king", "wazir"} {
			game := client.Game{Rows: 8, Columns: 8, Pawn: client.Square{Row: 2, Column: 2}, Pursuer: client.Square{Row: 7, Column: 8}, Piece: client.Betza(name)}
			if !yield(name, game) {
				return
			}
		}
	}
	for result, err := range client.SolveTagged(context.Background(), c, games) {
		fmt.Println(result.Tag, result.Outcome, result.Moves, err)
	}
	// Output:
	// knight stalemate 3 <nil>
	// king loss 5 <nil>
	// wazir loss 5 <nil>
}

func ExampleClient_SolveQueryColumns() {
	c, stop := inProcess()
	defer stop()

	results, err := c.SolveQueryColumns(context.Background(), client.QueryColumns{
		Pieces:     []client.Piece{client.Pieces("N"), client.Betza("camel")},
		PieceIndex: []uint8{0, 1},
		StartRow:   []int64{0, 0}, StartColumn: []int64{0, 0},
		TargetRow: []int64{200, 1}, TargetColumn: []int64{300, 0},
	})
	fmt.Println(results.Outcomes[1], results.Moves, err)
	// Output: unreachable [168 -1] <nil>
}
