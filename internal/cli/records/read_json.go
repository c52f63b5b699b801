package records

import (
	"bytes"
	"math"
	"slices"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// readJSON reads objects, one a line or spread over several, in an array or not, or in chunks.
// It finds their ends itself, because a decoder cannot go on after a bad one.
func (f *File) readJSON(yield func(*Record) bool) error {
	objects := newObjectReader(f)
	var between separatorScanner
	for between.skip(f.in) {
		line := f.in.line
		var text []byte
		var it item
		var bad *fault.Error
		if f.in.pending[0] == '{' {
			text, bad = f.in.nextObject(between.indent)
		} else {
			text = f.in.nextNonObject(between.arrayLine != 0)
			if isBlankOrComment(text) {
				continue
			}
			bad = notAnObject(f.in.decode(text))
		}
		written := text
		text = f.in.decode(text)
		if bad == nil && isChunk(text) {
			if err := objects.readChunk(slices.Clone(text), line, yield); err != nil {
				return err
			}
			continue
		}
		if bad == nil {
			text, it, bad = objects.read(text)
		}
		if objects.otherProblem {
			return f.wrongCommand(line)
		}
		record := f.maker.newRecord(line, text, it, bad)
		if !yield(record) {
			return errStopped
		}
		if f.canLearnFrom(record, &it) {
			if err := objects.readRegular(written, &record.Question, &between); err != nil {
				return err
			}
		}
	}
	if between.arrayLine != 0 {
		return broken(between.arrayLine, "the file is cut short: the array that opens here is never closed")
	}
	return nil
}

// readRegular is called after a good object. If only a comma is left of its line, it learns from that, and reads on
// from the next.
func (r *objectReader) readRegular(object []byte, q *Question, between *separatorScanner) error {
	end := len(r.in.pending) - len(bytes.TrimLeft(r.in.pending, ", \r"))
	if r.regular == nil || end == len(r.in.pending) || r.in.pending[end] != '\n' {
		return nil
	}
	r.in.consume(end + 1)
	r.line = append(r.line[:0], bytes.Repeat([]byte{between.indentedBy}, between.indent)...)
	r.line = append(append(r.line, object...), r.in.latest...)
	if r.regular.wantsLayout(r.line) {
		r.regular.learn(r.objectLayout(r.line, between.indent, len(object), q))
	}
	between.indent, between.midLine = 0, false
	_, err := r.regular.read(math.MaxInt64)
	return err
}

// A separatorScanner skips what stands between objects: white space, commas and an array's brackets.
type separatorScanner struct {
	arrayLine  int64 // where the open array began, or 0
	indent     int   // of the present line
	indentedBy byte  // a space or a tab
	midLine    bool
}

// skip consumes separators, and reports whether anything follows them.
func (g *separatorScanner) skip(in *input) bool {
	for ; in.has(0); in.consume(1) {
		switch b := in.pending[0]; {
		case isLineEnd(b):
			g.indent, g.midLine = 0, false
			continue
		case b == ' ' || b == '\t':
			if !g.midLine {
				g.indent++
				g.indentedBy = b
			}
			continue
		case b == '[' && g.arrayLine == 0:
			g.arrayLine = in.line
		case b == ']' && g.arrayLine != 0:
			g.arrayLine = 0
		case b == "\ufeff"[0] && in.has(2) && bytes.HasPrefix(in.pending, []byte("\ufeff")):
			in.consume(2) // files that each had a byte-order mark, joined
		case b != ',':
			g.midLine = true
			return true
		}
		g.midLine = true
	}
	return false
}

// nextObject consumes up to the brace that closes the pending one. An object
// that is left open ends where a line starts another that is indented no deeper.
func (in *input) nextObject(indent int) (text []byte, bad *fault.Error) {
	var s objectScanner
	var tooLong, inChunk bool
	at := 0
	for ; (at == 0 && !tooLong || s.depth > 0) && in.has(at); at++ {
		opensAtMargin := in.pending[at] == '{' && s.startsLine && s.column <= indent
		if opensAtMargin && !inChunk && (!s.wantsValue() || in.isItemLine(at)) {
			inChunk = s.wantsValue() && isChunk(in.pending[:at])
			if !inChunk {
				at -= min(at, s.column+1) // leave the next object its line end and indent
				break
			}
		}
		s.scan(in.pending[at])
		if at == MaxLineBytes {
			in.consume(at)
			at, tooLong = 0, true
		}
	}
	text = notation.Trim(in.pending[:at])
	in.consume(at)
	if tooLong {
		return nil, errTooLong
	}
	return text, nil
}

// itemKeys are the starts of keys that only an item has.
var itemKeys = []string{`"piece`, `"betza`, `"start`, `"from`, `"pawn`}

// isItemLine reports whether the line at pending[at] starts a new item, and not a
// square or a board that is nested in the open one.
func (in *input) isItemLine(at int) bool {
	line, _, _ := in.lineAt(at)
	return slices.ContainsFunc(itemKeys, func(key string) bool { return bytes.Contains(line, []byte(key)) })
}

// An objectScanner follows just enough of JSON to find where an object ends.
type objectScanner struct {
	depth, arrays     int
	inString, escaped bool
	last              byte // outside strings, and not white space
	startsLine        bool // only white space has come since a line end
	column            int  // how much white space, while startsLine is true
}

func (s *objectScanner) wantsValue() bool {
	return s.last == ':' || s.last == '[' || s.last == ',' && s.arrays > 0
}

func (s *objectScanner) scan(b byte) {
	switch {
	case isLineEnd(b):
		s.inString, s.escaped = false, false
		s.startsLine, s.column = true, 0
	case s.escaped:
		s.escaped = false
	case s.inString:
		s.inString, s.escaped = b != '"', b == '\\'
	case b == ' ' || b == '\t':
		s.column++
	default:
		s.last = b
		s.startsLine = false
		s.inString = b == '"'
		switch b {
		case '{':
			s.depth++
		case '}':
			s.depth--
		case '[':
			s.arrays++
		case ']':
			s.arrays--
		}
	}
}

// nextNonObject consumes the rest of the line, or in an array the rest of the element.
func (in *input) nextNonObject(inArray bool) []byte {
	const mostKept = 1024
	inArray = inArray && !bytes.ContainsAny(in.pending[:1], "#/`")
	var kept []byte
	for in.has(0) && !isLineEnd(in.pending[0]) {
		b := in.pending[0]
		if inArray && len(kept) > 0 && (b == ',' || b == ']' || b == '{') {
			break
		}
		in.consume(1)
		if len(kept) < mostKept {
			kept = append(kept, b)
		}
	}
	return kept
}
