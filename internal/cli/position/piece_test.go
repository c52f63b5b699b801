package position

import "testing"

func TestOnlyLettersThatAreAnotherPieceInNotationHaveTwoMeanings(t *testing.T) {
	for _, text := range []string{"NN", "QNN", "nN", "bN", "rB", "bR"} {
		if !hasTwoMeanings(text) {
			t.Errorf("%s has one meaning, want two", text)
		}
	}
	for _, text := range []string{"N", "n", "nk", "QRBNKP", "NKN", "pN", "NC", "fN", "nightrider", "betza=NN"} {
		if hasTwoMeanings(text) {
			t.Errorf("%s has two meanings, want one", text)
		}
	}
}
