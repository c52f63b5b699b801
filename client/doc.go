// Package client calls a Knightly server. Most callers need one of its two batch calls.
//
// [Client.SolveQueries] takes an iterator of any length, and yields the results in order, in bounded memory:
//
//	c, err := client.Dial("localhost:50051")
//	if err != nil {
//		return err
//	}
//	defer c.Close()
//
//	queries := []client.Query{
//		{Piece: client.Pieces("N"), Target: client.Square{Row: 200, Column: 300}},
//		{Piece: client.Betza("camel"), Target: client.Square{Row: 1}},
//	}
//	for result, err := range c.SolveQueries(ctx, slices.Values(queries)) {
//		if err != nil {
//			return err // The batch has ended. One query's own error is in result.Err.
//		}
//		fmt.Println(result.Outcome, result.Moves) // reachable 168, and then unreachable 0
//	}
//
// [Client.SolveQueryColumns] takes parallel slices and returns parallel slices, and is the fastest:
//
//	results, err := c.SolveQueryColumns(ctx, client.QueryColumns{
//		Pieces:   []client.Piece{client.Pieces("N")},
//		StartRow: []int64{0, 0}, StartColumn: []int64{0, 0},
//		TargetRow: []int64{200, 1}, TargetColumn: []int64{300, 0},
//	})
//	fmt.Println(results.Moves, err) // [168 3] <nil>
//
// # Other calls
//
// [Client.SolveGames] and [Client.SolveGameColumns] do the same for games. [Client.SolveQuery]
// and [Client.SolveGame] answer one question, and [Client.MapDistances] gives the distance to
// every square of a window. [SolveTagged], [SolveSlices] and [SolveColumns] are batches that
// hand a value of the caller's back with the results.
//
// For a game or a planner, [Client.SolveMatrix], [Client.FindNearest], [Client.FindReachable] and
// [Client.SolveTour] each ask about many squares in one call, and [Client.CountRoutes] counts a query's
// shortest routes. [Board.Occupy] puts men on a board.
//
// The generated stub, for callers who want the messages themselves, is in package gen/knightly/v1.
//
// # Errors
//
// Every answer is exact. An item that has none gets an [*Error], and costs no
// other item its answer. Every call tries again when a server fails, freezes or is
// busy, within its context and its patience, and a batch goes on from where it
// stopped. When a context ends a call, both errors.Is and status.Code say so.
package client
