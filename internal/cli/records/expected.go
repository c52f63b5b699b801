package records

import (
	"bytes"
	"io"
	"slices"

	"github.com/knightly/knightly/internal/cli/notation"
)

// Expected reads someone's output in the contest format as a judge does, token
// by token. A number or a verdict is an answer wherever its tokens stand. Any
// other text is one answer to the end of its line, so that it shifts no later ones.
type Expected struct {
	in          *input
	rest        []byte // of the present line
	line        int64
	onlyNumbers bool // on the present line
	answer      []byte
}

// NewExpected starts reading r.
func NewExpected(r io.Reader) (*Expected, error) {
	in, err := newInput(r)
	return &Expected{in: in}, err
}

// Next returns the next answer, with one space between its tokens, and the line
// on which it starts. After the last it returns io.EOF.
func (e *Expected) Next() (answer []byte, line int64, err error) {
	if err := e.findToken(); err != nil {
		return nil, 0, err
	}
	line = e.line
	token := e.takeToken()
	e.answer = append(e.answer[:0], token...)
	if e.onlyNumbers {
		return e.answer, line, nil
	}

	isVerdict := fitsVerdict(0, token)
	for place := 1; string(token) != verdictEnd; place++ {
		if len(e.rest) == 0 && (!isVerdict || !e.verdictGoesOn(place)) {
			break
		}
		token = e.takeToken()
		isVerdict = isVerdict && fitsVerdict(place, token)
		e.answer = append(append(e.answer, ' '), token...)
	}
	return e.answer, line, nil
}

// findToken reads lines until one has a token left.
func (e *Expected) findToken() error {
	for len(e.rest) == 0 {
		text, number, tooLong, ok := e.in.nextLine()
		switch {
		case tooLong != nil:
			return broken(number, "%v", tooLong)
		case !ok && e.in.failure() != nil:
			return e.in.failure()
		case !ok:
			return io.EOF
		}
		e.rest, e.line = notation.Trim(e.in.decode(text)), number
		numbers, words := countWords(e.rest)
		e.onlyNumbers = numbers == words
	}
	return nil
}

func (e *Expected) takeToken() []byte {
	token, rest := notation.NextWord(e.rest)
	e.rest = notation.Trim(rest)
	return token
}

// verdictGoesOn reports whether a later line has the next token of an unfinished verdict.
func (e *Expected) verdictGoesOn(place int) bool {
	if e.findToken() != nil {
		return false
	}
	token, _ := notation.NextWord(e.rest)
	return fitsVerdict(place, token)
}

const verdictEnd = "move(s)."

// fitsVerdict reports whether token can stand at a place in "Win in 1 knight move(s).".
func fitsVerdict(place int, token []byte) bool {
	switch place {
	case 0:
		return slices.Contains([]string{"Win", "Stalemate", "Loss"}, string(token))
	case 1:
		return bytes.Equal(token, []byte("in"))
	case 2:
		return isNumber(token)
	case 3:
		return bytes.Equal(token, []byte("knight"))
	default:
		return bytes.Equal(token, []byte(verdictEnd))
	}
}
