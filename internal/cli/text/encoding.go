package text

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// An Encoding is the one decision for a file: whether it is UTF-8, or in a legacy encoding, which is read as
// Windows-1252.
//
// A byte that is no part of a UTF-8 character is a stray. It is read as Windows-1252 in either kind of file, so the
// two kinds differ only on bytes that do spell a UTF-8 character beyond ASCII. The decision can therefore wait for the
// first such character, and needs no look ahead: the file is legacy if more than one stray came before it. What was
// decoded before then would be decoded alike afterwards, so the text does not depend on how the bytes arrive.
//
// Other goroutines may decode while one reads. A nil Encoding is UTF-8.
type Encoding struct {
	isLegacy atomic.Bool

	// Only the goroutine that reads uses these.
	isDecided  bool
	strays     int
	unfinished []byte // unfinished is the start of a character that the last read cut off.
}

// mostStraysInUTF8 allows for a byte that was pasted or damaged.
const mostStraysInUTF8 = 1

// observe is given all of the file's bytes in order, and looks at them until the decision is made.
func (e *Encoding) observe(b []byte) {
	if e.isDecided {
		return
	}
	if len(e.unfinished) > 0 {
		b, e.unfinished = append(e.unfinished, b...), nil
	}
	for b = skipASCII(b); len(b) > 0; b = skipASCII(b[1:]) {
		if !utf8.FullRune(b) {
			e.unfinished = slices.Clone(b)
			return
		}
		if _, size := utf8.DecodeRune(b); size > 1 {
			e.isDecided = true
			e.isLegacy.Store(e.strays > mostStraysInUTF8)
			return
		}
		e.strays++
	}
}

// skipASCII returns b from its first byte that is not ASCII. Most files have none, so it takes 64 bytes at a time.
func skipASCII(b []byte) []byte {
	const highBits = 0x8080808080808080
	for ; len(b) >= 64; b = b[64:] {
		chunk := (*[64]byte)(b)
		word := func(i int) uint64 { return binary.LittleEndian.Uint64(chunk[8*i:]) }
		if (word(0)|word(1)|word(2)|word(3)|word(4)|word(5)|word(6)|word(7))&highBits != 0 {
			break
		}
	}
	for len(b) > 0 && b[0] < utf8.RuneSelf {
		b = b[1:]
	}
	return b
}

// IsLegacy reports whether even bytes that are valid UTF-8 need decoding.
func (e *Encoding) IsLegacy() bool { return e != nil && e.isLegacy.Load() }

// Decode returns some of the file's bytes as UTF-8. It returns b itself if that needs no change.
func (e *Encoding) Decode(b []byte) []byte {
	isLegacy := e.IsLegacy()
	if len(skipASCII(b)) == 0 || !isLegacy && utf8.Valid(b) {
		return b
	}
	decoded := make([]byte, 0, 2*len(b))
	for len(b) > 0 {
		character, size := utf8.DecodeRune(b)
		if isLegacy || size == 1 {
			character, size = charmap.Windows1252.DecodeByte(b[0]), 1
		}
		decoded, b = utf8.AppendRune(decoded, character), b[size:]
	}
	return decoded
}

// EncodeBeside returns a message of ours in the encoding of original, which is some of the file's bytes that the
// message may quote and will stand beside. A character that Windows-1252 lacks becomes a question mark.
func (e *Encoding) EncodeBeside(original []byte, message string) []byte {
	decoded := e.Decode(original)
	isWindows1252 := len(decoded) > len(original) && utf8.RuneCount(decoded) == len(original)
	if !isWindows1252 {
		return []byte(message)
	}
	encoded := make([]byte, 0, len(message))
	for _, character := range message {
		b, exists := charmap.Windows1252.EncodeRune(character)
		if !exists {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	return encoded
}
