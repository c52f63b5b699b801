package main

import "testing"

func TestWhichCommentsMakeAFieldRequired(t *testing.T) {
	for comment, want := range map[string]bool{
		"Required.":                                   true,
		"Where the pawn starts.\nRequired.":           true,
		"Required, from -10^18 to 10^18.":             true,
		"Required. It is searched, unless blocked.":   true,
		"From 1 to 10^18. Required, unless infinite.": false,
		"The moves that are required.":                false,
		"As in RequiredSquares.":                      false,
	} {
		if got := isRequired(comment); got != want {
			t.Errorf("isRequired(%q) = %t", comment, got)
		}
	}
}
