package server_test

import (
	"context"
	"fmt"
	"log"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/server"
)

func ExampleServer_Connect() {
	service, err := server.New(server.Config{})
	if err != nil {
		log.Fatal(err)
	}
	conn, err := service.Connect()
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()

	game := client.Game{Rows: 99, Columns: 99, Pawn: client.Square{Row: 33, Column: 33}, Pursuer: client.Square{Row: 33, Column: 35}}
	result, err := client.New(conn).SolveGame(context.Background(), game)
	fmt.Println(result.Outcome, result.Moves, err)
	// Output: win 1 <nil>
}
