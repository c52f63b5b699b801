package gateway

// A scanner follows just enough of JSON to find where a value ends, so that nothing need be parsed
// before the whole is there. A json.Decoder would do, but keeps its largest buffer, and cannot be interrupted.
// A value that the scanner can see is broken ends there, and parsing then says why.
type scanner struct {
	depth             int
	inString, escaped bool
	last              byte // outside strings, and not white space; 0 before the value
}

// deepest is far more than any request is nested, and keeps a parser's stack small.
const deepest = 100

// scan takes the next bytes, and returns how many belong to the value, and whether it ends with those.
func (s *scanner) scan(text []byte) (length int, hasEnded bool) {
	for i, b := range text {
		switch {
		case s.escaped:
			s.escaped = false
		case s.inString && b == '\n':
			return i + 1, true
		case s.inString:
			s.inString, s.escaped = b != '"', b == '\\'
		case isSpace(b) && s.depth == 0:
			return i, true // The value is no object.
		case !isSpace(b) && s.endsAt(b):
			return i + 1, true
		}
	}
	return len(text), false
}

// endsAt takes a byte that is outside strings and no white space.
func (s *scanner) endsAt(b byte) bool {
	last := s.last
	s.last = b
	switch b {
	case '"':
		s.inString = true
	case '{', '[':
		s.depth++
		isExpected := last == 0 || last == ':' || last == ',' || last == '['
		return !isExpected || s.depth > deepest
	case '}', ']':
		s.depth--
		return s.depth <= 0
	default:
		return last == '{' // Only a key can come first.
	}
	return false
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }
