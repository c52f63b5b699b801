package run

import (
	"cmp"
	"context"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// SceneOf returns the picture of an answered question. For a loss it asks how far the pursuer is from the pawn's path.
func SceneOf(
	ctx context.Context, service *client.Client, kind chess.Kind,
	q *records.Question, result *client.Result, style notation.Style,
) draw.Scene {
	scene := draw.Scene{
		Piece: q.Piece, Style: style, Board: q.Board, IsGame: kind == chess.Game,
		From: q.From, To: q.To, Result: *result,
	}
	if scene.IsGame {
		scene.Board = client.NewBoard(q.Rows, q.Columns)
	}
	if result.Outcome != client.Loss || result.Moves == 0 || result.Moves > draw.MostMoves {
		return scene
	}
	path := client.MapQuery{
		Piece: cmp.Or(q.Piece, notation.Set(chess.Knight)), Start: q.From, Board: scene.Board,
		Window: client.Window{Corner: q.To, Rows: q.Rows - q.To.Row + 1, Columns: 1},
	}
	for band, err := range service.MapDistances(ctx, path) {
		if err == nil { // the picture is true without them
			scene.Needs = append(scene.Needs, band.Moves...)
		}
	}
	return scene
}

// SolveWithRoute asks one question by itself, and for its route.
func SolveWithRoute(
	ctx context.Context, service *client.Client, kind chess.Kind, q *records.Question,
) (client.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, client.DefaultPatience)
	defer cancel()
	if kind == chess.Game {
		return service.SolveGame(ctx, q.Game(), client.WithRoute())
	}
	return service.SolveQuery(ctx, q.Query(), client.WithRoute())
}
