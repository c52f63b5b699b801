package cli

import (
	"testing"

	"github.com/knightly/knightly/client"
)

func TestAPawnsMapTakesOnlyTheOutcomesOfGames(t *testing.T) {
	for outcome, isTaken := range map[client.Outcome]bool{
		client.Win: true, client.Stalemate: true, client.Loss: true,
		client.Reachable: false, client.Unreachable: false, 0: false,
	} {
		if err := new(mapFlags).checkAnswer(client.Result{Outcome: outcome}, client.Square{}); (err == nil) != isTaken {
			t.Errorf("%v: got %v", outcome, err)
		}
	}
}
