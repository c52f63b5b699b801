package client_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/knightly/knightly/client"
)

func roundTrip[T client.Query | client.Game | client.MapQuery](t *testing.T, question T) {
	t.Helper()
	var decoded T
	text, err := json.Marshal(question)
	if err == nil {
		err = json.Unmarshal(text, &decoded)
	}
	if err != nil || !reflect.DeepEqual(decoded, question) {
		t.Errorf("%s comes back as %+v, %v", text, decoded, err)
	}
}

func TestQuestionsSurviveJSON(t *testing.T) {
	far := client.Square{Row: 1e18, Column: -1e18 + 1}
	for _, piece := range []client.Piece{{}, client.Pieces("nk"), client.Pieces("X"), client.Betza("camel")} {
		roundTrip(t, client.Game{Piece: piece, Rows: 8, Columns: 9, Pawn: far})
		for _, board := range []*client.Board{nil, client.NewBoard(8, 9), client.NewBoard(8, 9, client.Square{Row: 4, Column: 5}), client.NewInfiniteBoard(far)} {
			roundTrip(t, client.Query{Piece: piece, Board: board, Target: far})
			roundTrip(t, client.MapQuery{Piece: piece, Board: board, Window: client.Window{Corner: far, Rows: 1, Columns: 2}})
		}
	}
}

func TestJSONThatWouldChangeTheQuestionIsRefused(t *testing.T) {
	for _, text := range []string{
		`{"Piece": {"Pieces": "N", "Betza": "C"}}`,
		`{"Piece": {"Peices": "N"}}`,
		`{"Board": {"Rows": 8, "Columns": 8, "Blokced": []}}`,
	} {
		if json.Unmarshal([]byte(text), new(client.Query)) == nil {
			t.Errorf("%s is accepted", text)
		}
	}

	shared := client.NewBoard(8, 8)
	err := json.Unmarshal([]byte(`{"Board": {"Rows": 9, "Columns": 9}}`), &client.Query{Board: shared})
	if rows, _ := shared.Size(); err == nil || rows != 8 {
		t.Errorf("a shared board now has %d rows, with the error %v", rows, err)
	}
}
