package text

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAFileGetsOneDecisionHoweverItArrives(t *testing.T) {
	padding := strings.Repeat("x", 70)
	for file, want := range map[string]string{
		"März −4":                            "März −4",
		"M\xe4rz \x964":                      "März –4",
		"\xa0 −4":                            "\u00a0 −4",
		"−4 \x964 \x965 é":                   "−4 –4 –5 é",
		"\xe4 \xf6 \xc3\xa9":                 "ä ö Ã©",
		"\ufeff\xe4 \xf6 \xc3\xa9":           "ä ö é",
		"cut off \xe2\x88":                   "cut off âˆ",
		padding + "\xe4\xf6" + padding + "é": padding + "äö" + padding + "Ã©",
	} {
		for _, source := range []io.Reader{strings.NewReader(file), iotest.OneByteReader(strings.NewReader(file))} {
			r, err := NewReader(source)
			if err != nil {
				t.Fatal(err)
			}
			all, err := io.ReadAll(r)
			if got := string(r.Encoding.Decode(all)); err != nil || got != want {
				t.Errorf("%q: got %q, %v, want %q", file, got, err, want)
			}
		}
	}
}
