package secrets

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func tokensOf(t *testing.T, text string) ([]Token, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "tokens")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Tokens(path)
}

func TestTokensMayHaveNames(t *testing.T) {
	got, err := tokensOf(t, "\ufeff# two words\r\n one \r\n\ntwo\tci\r\n")
	if want := []Token{{"one", ""}, {"two", "ci"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadLineIsNamedButNotRepeated(t *testing.T) {
	for _, line := range []string{"Bearer hunter2", "hunter2 two names", "hunter2é"} {
		if _, err := tokensOf(t, "fine\n"+line); err == nil || !strings.Contains(err.Error(), "tokens:2:") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}
