package records_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/cli/records"
)

// A terminal fails the test where a real one would wait for a second Ctrl-D.
type terminal struct {
	t     *testing.T
	typed io.Reader
	ended bool
}

func (r *terminal) Read(b []byte) (int, error) {
	if r.ended {
		r.t.Error("it was read after its end")
	}
	n, err := r.typed.Read(b)
	r.ended = err != nil
	return n, err
}

func TestOneEndOfInputIsEnough(t *testing.T) {
	for _, typed := range []string{"", "\n", "P", "N 1 2 3 4", "N 1 2 3 4\n", header, query} {
		read(&terminal{t: t, typed: strings.NewReader(typed)}, records.Superpiece, "")
	}
}

func TestWhatMayFollowGzipData(t *testing.T) {
	first, zeros := gzipped([]byte("N 1 2 3 4\n")), make([]byte, 5000)
	for _, test := range []struct {
		rest []byte
		want string
	}{
		{zeros[:1], ""},
		{zeros, ""},
		{slices.Concat(gzipped(nil), zeros, gzipped([]byte("K 5 6 7 8")), zeros), "2: K 5 6 7 8"},
		{slices.Concat(zeros, []byte("N 5 6 7 8 is not packed\n")), "invalid header"},
		{first[:5], "unexpected EOF"},
	} {
		got := read(bytes.NewReader(slices.Concat(first, test.rest)), records.Superpiece, "")
		if rest := strings.Join(got[1:], ""); got[0] != "1: N 1 2 3 4" || !strings.Contains(rest, test.want) || (rest == "") != (test.want == "") {
			t.Errorf("got %q, want %q after the first item", got, test.want)
		}
	}
}
