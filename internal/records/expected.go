package records

import (
	"bytes"
	"io"

	"github.com/knightly/knightly/internal/notation"
)

// Expected reads someone's output in the contest format. An answer is a line,
// but for a line of several numbers or several verdicts.
type Expected struct {
	in   *input
	rest []byte // of the present line
	line int64
	cut  func(text []byte) (answer, rest []byte)
}

// NewExpected starts reading r.
func NewExpected(r io.Reader) (*Expected, error) {
	in, err := newInput(r)
	return &Expected{in: in}, err
}

// Next returns the next answer and its line, or io.EOF.
func (e *Expected) Next() (answer []byte, line int64, err error) {
	for len(e.rest) == 0 {
		text, number, tooLong, ok := e.in.nextLine()
		switch {
		case tooLong != nil:
			return nil, 0, broken(number, "%v", tooLong)
		case !ok && e.in.failure() != nil:
			return nil, 0, e.in.failure()
		case !ok:
			return nil, 0, io.EOF
		}
		e.rest, e.line, e.cut = trimmed(text), number, cutVerdict
		if numbers, words := countWords(e.rest); numbers == words {
			e.cut = nextWord
		}
	}
	answer, e.rest = e.cut(e.rest)
	return notation.Trim(answer), e.line, nil
}

func cutVerdict(text []byte) (answer, rest []byte) {
	const ending = "move(s)."
	if at := bytes.Index(text, []byte(ending)); at >= 0 {
		return text[:at+len(ending)], text[at+len(ending):]
	}
	return text, nil
}

// SameAnswer reports whether two answers differ in white space alone.
func SameAnswer(a, b []byte) bool {
	squeezed := func(text []byte) []byte { return bytes.Join(bytes.FieldsFunc(text, notation.IsSpace), nil) }
	return bytes.Equal(a, b) || bytes.Equal(squeezed(a), squeezed(b))
}
