package client_test

import (
	"context"
	"fmt"

	"github.com/knightly/knightly/client"
)

func ExampleBoard_Occupy() {
	c, stop := inProcess()
	defer stop()

	rook, pawn := client.Square{Row: 1, Column: 1}, client.Square{Row: 4, Column: 1}
	board := client.NewBoard(8, 8).Occupy(rook, pawn)
	for _, target := range []client.Square{pawn, {Row: 8, Column: 1}} {
		query := client.Query{Piece: client.Pieces("R"), Board: board, Start: rook, Target: target}
		result, err := c.SolveQuery(context.Background(), query)
		fmt.Println(target, result.Moves, err)
	}
	// Output:
	// 4,1 1 <nil>
	// 8,1 3 <nil>
}

func ExampleClient_SolveMatrix() {
	c, stop := inProcess()
	defer stop()

	squares := []client.Square{{Row: 1, Column: 1}, {Row: 2, Column: 2}, {Row: 8, Column: 8}}
	query := client.MatrixQuery{
		Piece: client.Pieces("N"), Board: client.NewBoard(8, 8), Starts: squares, Targets: squares, MaxMoves: new(int64(5)),
	}
	for row, err := range c.SolveMatrix(context.Background(), query) {
		if err != nil {
			panic(err)
		}
		fmt.Println(squares[row.Start], row.Moves)
	}
	// Output:
	// 1,1 [0 4 -1]
	// 2,2 [4 0 4]
	// 8,8 [-1 4 0]
}

func ExampleClient_FindNearest() {
	c, stop := inProcess()
	defer stop()

	query := client.NearestQuery{
		Piece:   client.Pieces("B"),
		Starts:  []client.Square{{Row: 0, Column: 0}, {Row: 0, Column: 1}},
		Targets: []client.Square{{Row: 0, Column: 2}, {Row: 500, Column: 500}},
	}
	answers, err := c.FindNearest(context.Background(), query)
	if err != nil {
		panic(err)
	}
	for _, nearest := range answers {
		fmt.Println(nearest.Outcome, nearest.Target, nearest.Moves)
	}
	// Output:
	// reachable 1 1
	// unreachable -1 0
}

func ExampleClient_FindReachable() {
	c, stop := inProcess()
	defer stop()

	query := client.ReachQuery{
		Piece: client.Betza("walker"), Board: client.NewBoard(8, 8, client.Square{Row: 2, Column: 1}),
		Starts: []client.Square{{Row: 1, Column: 1}}, MaxMoves: 2,
	}
	for reach, err := range c.FindReachable(context.Background(), query) {
		if err != nil {
			panic(err)
		}
		fmt.Println(reach.Squares, reach.Moves)
	}
	// Output:
	// [1,1 1,2 1,3 2,2 2,3] [0 1 2 2 2]
}

func ExampleClient_SolveTour() {
	c, stop := inProcess()
	defer stop()

	tour := client.Tour{
		Piece: client.Pieces("N"), Board: client.NewBoard(8, 8), Start: client.Square{Row: 1, Column: 1},
		Stops: []client.Square{{Row: 8, Column: 8}, {Row: 1, Column: 8}, {Row: 8, Column: 1}},
	}
	result, err := c.SolveTour(context.Background(), tour, client.WithRoute())
	fmt.Println(result.Moves, result.Order, err, tour.Check(result))
	// Output:
	// 15 [1 0 2] <nil> <nil>
}

func ExampleClient_CountRoutes() {
	c, stop := inProcess()
	defer stop()

	query := client.Query{Piece: client.Pieces("K"), Target: client.Square{Row: 60}}
	for _, modulus := range []int64{0, 1000} {
		count, err := c.CountRoutes(context.Background(), client.CountQuery{Query: query, Modulus: modulus})
		fmt.Println(count.Moves, count.Routes, err)
	}
	// Output:
	// 60 2665608276005367141972445389 <nil>
	// 60 389 <nil>
}
