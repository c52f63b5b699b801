package records

import (
	"bytes"
	"fmt"
	"io"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/text"
)

// An input buffers a text. It reads only when a byte that is not yet buffered is
// needed, so that a caller on a pipe is answered line by line.
//
// A CR ends a line without waiting to see whether an LF follows. One that comes
// late makes a blank line, which readers skip, and which is not counted.
type input struct {
	source  *text.Reader
	buffer  []byte
	pending []byte // pending has been read, but not yet consumed.
	err     error  // err says why there is no more to read.

	line    int64 // line is the number of the line on which pending starts.
	afterCR bool
	latest  []byte // latest is what was last consumed. It is valid until the next read.
}

const readBytes = 64 << 10

func newInput(r io.Reader) (*input, error) {
	source, err := text.NewReader(r)
	if err != nil {
		return nil, err
	}
	return &input{source: source, buffer: make([]byte, readBytes), line: 1}, nil
}

// decode returns some of the input's bytes as UTF-8.
func (in *input) decode(b []byte) []byte { return in.source.Encoding.Decode(b) }

// has reports whether pending[i] exists, reading as needed. It may move pending.
func (in *input) has(i int) bool { return i < len(in.pending) || in.readTo(i) }

func (in *input) readTo(i int) bool {
	for i >= len(in.pending) && in.err == nil {
		kept := len(in.pending)
		if cap(in.pending)-kept < len(in.buffer)/2 {
			if kept > len(in.buffer)/2 {
				in.buffer = make([]byte, 2*len(in.buffer))
			}
			in.pending = in.buffer[:copy(in.buffer, in.pending)]
		}
		var n int
		// Whatever is read beyond the need may have to be moved again.
		n, in.err = in.source.Read(in.pending[kept:min(cap(in.pending), max(i+1, kept+readBytes))])
		in.pending = in.pending[:kept+n]
	}
	return i < len(in.pending)
}

// failure returns the error, other than the end, that reading met.
func (in *input) failure() error {
	if in.err == nil || in.err == io.EOF { //nolint:errorlint // io.Reader promises this very value.
		return nil
	}
	return broken(in.line, "cannot read on: %v", in.err)
}

// consume drops the first n pending bytes, and counts their lines.
func (in *input) consume(n int) {
	for _, b := range in.pending[:n] {
		if b == '\r' || b == '\n' && !in.afterCR {
			in.line++
		}
		in.afterCR = b == '\r'
	}
	in.latest, in.pending = in.pending[:n], in.pending[n:]
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// lineAt returns the line that starts at pending[start], cut short just past
// MaxLineBytes, and where the next starts. A line that a failed read cuts off is
// no line: its last number may lack digits.
func (in *input) lineAt(start int) (line []byte, next int, ok bool) {
	for end := start; end-start <= MaxLineBytes; end++ {
		if !in.has(end) {
			return in.pending[start:end], end, end > start && in.failure() == nil
		}
		if isLineEnd(in.pending[end]) {
			if bytes.HasPrefix(in.pending[end:], []byte("\r\n")) {
				return in.pending[start:end], end + 2, true
			}
			return in.pending[start:end], end + 1, true
		}
	}
	return in.pending[start : start+MaxLineBytes+1], start + MaxLineBytes + 1, true
}

// nextLine consumes a line, which is valid until the next read, and returns its
// number. Of a line past the limit it returns an error instead.
func (in *input) nextLine() (line []byte, number int64, tooLong *fault.Error, ok bool) {
	line, next, ok := in.lineAt(0)
	number = in.line
	in.consume(next)
	if len(line) <= MaxLineBytes {
		return line, number, nil, ok
	}
	for in.has(0) && !isLineEnd(in.pending[0]) {
		in.pending = in.pending[1:]
	}
	return nil, number, errTooLong, true
}

var errTooLong = fault.New(fault.LimitExceeded, "", "the line or item is longer than the limit, %d MiB",
	MaxLineBytes>>20)

// isFence reports whether a line opens or closes a Markdown code block.
func isFence(line []byte) bool { return bytes.HasPrefix(line, []byte("```")) }

// isBlankOrComment reports whether a line is blank, a comment or a fence.
func isBlankOrComment(line []byte) bool {
	line = notation.Trim(line)
	return len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) || isFence(line)
}

// ReadText reads a whole text of up to MaxLineBytes, in any encoding that a file of records may have.
func ReadText(r io.Reader) (string, error) {
	in, err := newInput(r)
	if err != nil {
		return "", err
	}
	if in.has(MaxLineBytes) {
		return "", fmt.Errorf("it is longer than the limit, %d MiB", MaxLineBytes>>20)
	}
	return string(in.decode(in.pending)), in.failure()
}
