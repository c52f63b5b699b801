package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// complaintsAbout returns the standard error of a run of knightly superpiece on input that has a bad item.
func complaintsAbout(t *testing.T, input string, args ...string) string {
	t.Helper()
	var messages strings.Builder
	cmd := knightly(t, append([]string{"superpiece"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%q on %.100q: got %v, want exit status 1\n%s", args, input, err, messages.String())
	}
	return messages.String()
}

func TestABadItemsLineIsCountedThroughAnyMixtureOfLineEnds(t *testing.T) {
	const goodItems = 200 // of two lines each
	lineEnds := []string{"\n", "\r\n", "\r"}
	for _, within := range lineEnds {
		for _, between := range lineEnds {
			input := strings.Repeat("N"+within+"0 0 1 2"+between, goodItems) + "N 0 0 x 2\n"
			want := fmt.Sprintf("stdin:%d: target_row", 2*goodItems+1)
			if got := complaintsAbout(t, input); !strings.Contains(got, want) {
				t.Errorf("with %q within items and %q between them: got %q, want %q", within, between, got, want)
			}
		}
	}
}

func TestADefaultSquareIsAdvisedOnlyWhereItWouldCompleteTheItem(t *testing.T) {
	for item, isAdvised := range map[string]bool{"N 1": false, "N 1 2": true, "N 1 2 3": false, "N 1 2 3 4 5 6": false} {
		got := complaintsAbout(t, item+"\nK 1 2 3 4\n")
		if strings.Contains(got, "--start or --target") != isAdvised {
			t.Errorf("%q: got %q; want the advice: %v", item, got, isAdvised)
		}
	}
}

func TestJSONIsRecognisedAfterSpacesAndTabs(t *testing.T) {
	const query = `{"pieces": "K", "start": "a1", "target": "a4"}`
	for _, input := range []string{"  " + query, "\t" + query, " [ \t" + query + " ]", "[ \n" + query + "\n]"} {
		if got, want := readJSONAnswer(t, answersOf(t, input, "superpiece")).verdict, (verdict{"reachable", 3}); got != want {
			t.Errorf("%q: got %v, want %v", input, got, want)
		}
	}
}
