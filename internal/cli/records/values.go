package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/knightly/knightly/internal/chess"
)

// The functions here read the value of a slot from text that has at least lookahead bytes.
// Each gives a length of -1 unless the value can have only its plain meaning.

const ones = 0x0101010101010101

// readNumbers reads number slots that have just a byte between them into the next place of a block. A
// number is up to 18 digits with no leading zero, after a minus sign or none. This is
// most of the work of reading a file, and it calls nothing, so that it stays in registers.
// The masks on indexes and shifts never change them: they only spare the compiler's checks.
func readNumbers(text []byte, slots []slot, b *Block) (length int) {
	place := uint(b.end) % BlockRecords
	for i := 0; len(text)-length >= lookahead; i++ {
		number := (*[lookahead]byte)(text[length : length+lookahead])
		sign := int(uint(number[0]^'-')-1) >> 63 & 1 // a branch would be mispredicted half the time

		// Eight bytes are taken at once. A byte is no digit if it is now 10 or more.
		word := binary.LittleEndian.Uint64(number[sign:]) ^ ('0' * ones)
		others := ((word + 0x76*ones) | word) & (0x80 * ones)
		const firstByte, secondByte = 0x80, 0x8000
		hasNoDigit, hasLeadingZero := others&firstByte != 0, byte(word) == 0 && others&secondByte == 0
		if hasNoDigit || hasLeadingZero {
			break
		}
		end := sign + 8
		if others != 0 {
			digits := bits.TrailingZeros64(others) / 8
			word <<= (64 - 8*digits) & 63
			end = sign + digits
		}
		n := eightDigits(word)
		for ; number[end&(lookahead-1)]-'0' <= 9 && end < sign+18; end++ {
			n = n*10 + int64(number[end&(lookahead-1)]-'0')
		}

		b.numbers[slots[i].field][place] = (n ^ -int64(sign)) + int64(sign)
		if i == len(slots)-1 {
			return length + end
		}
		if number[end&(lookahead-1)] != byte(slots[i].after.word) {
			break
		}
		length += end + 1
	}
	return -1
}

// numberLength returns the length of the number that readNumbers would read.
func numberLength(text []byte) int {
	digits := bytes.TrimPrefix(text, []byte("-"))
	count := 0
	for count < len(digits) && digits[count]-'0' <= 9 {
		count++
	}
	if count == 0 || count > 18 || count > 1 && digits[0] == '0' {
		return -1
	}
	return len(text) - len(digits) + count
}

// eightDigits returns the number whose digits are the bytes of word, lowest byte first.
func eightDigits(word uint64) int64 {
	pairs := (word * (10<<8 + 1)) >> 8 & 0x00ff00ff00ff00ff
	fours := (pairs * (100<<16 + 1)) >> 16 & 0x0000ffff0000ffff
	return int64((fours * (10000<<32 + 1)) >> 32)
}

// plainLetters reads up to six letters of a set, with no branch on how many there are.
func plainLetters(text *[lookahead]byte) (set chess.Set, length int) {
	word := binary.LittleEndian.Uint64(text[:])
	// A letter has the bit 0x40, and its low five bits are at most 26. The seventh byte counts as none.
	const seventhByte = 0x40 << 48
	others := (^word | (word&(0x1f*ones)+5*ones)<<1) & (0x40 * ones)
	length = bits.TrailingZeros64(others|seventhByte) / 8
	word &= 1<<(8*length&63) - 1
	sets := &setsByByte
	set = sets[byte(word)] | sets[byte(word>>8)] | sets[byte(word>>16)] |
		sets[byte(word>>24)] | sets[byte(word>>32)] | sets[byte(word>>40)]
	if set == 0 || set >= chess.SetCount {
		return 0, -1
	}
	return set, length
}

// setsByByte is no set for 0, and more than any set for another byte that names no piece.
var setsByByte = func() (sets [256]chess.Set) {
	for b := 1; b < len(sets); b++ {
		sets[b] = cmp.Or(chess.SetOfLetter(byte(b)), chess.SetCount)
	}
	return sets
}()

// longestOwnValue keeps a slot far below the limits on cells and lines.
const longestOwnValue = 512

func ownValueLength(kind slotKind, text []byte) int {
	text = text[:min(len(text), longestOwnValue)]
	switch kind {
	case cellSlot:
		return plainCellLength(text)
	case stringSlot:
		return textLength(text, endsString)
	default:
		return decimalLength(text)
	}
}

// The bytes that end a value. Control characters end both.
const (
	endsCell = 1 << iota
	endsString
)

var endsByByte = func() (ends [256]uint8) {
	for b := range ' ' {
		ends[b] = endsCell | endsString
	}
	ends[','], ends[';'], ends['|'] = endsCell, endsCell, endsCell
	ends['"'], ends['\\'] = endsCell|endsString, endsString
	return ends
}()

func textLength(text []byte, ends uint8) int {
	var all byte
	for i, b := range text {
		if endsByByte[b]&ends != 0 {
			if all >= utf8.RuneSelf && !utf8.Valid(text[:i]) {
				return -1
			}
			return i
		}
		all |= b
	}
	return -1
}

// plainCellLength accepts a cell that is written as it is: it has no quote and no separator,
// and is empty, or a negative number, or starts with a letter or a digit.
func plainCellLength(text []byte) int {
	length := textLength(text, endsCell)
	first, _ := utf8.DecodeRune(text)
	if length <= 0 || unicode.IsLetter(first) || unicode.IsDigit(first) || decimalLength(text) == length {
		return length
	}
	return -1
}

func decimalLength(text []byte) int {
	length := numberLength(text)
	if length < 0 || text[length] != '.' || text[length+1]-'0' > 9 {
		return length
	}
	length++
	for length < len(text) && text[length]-'0' <= 9 {
		length++
	}
	return length
}

// appendCompact appends valid JSON without the white space between its tokens.
func appendCompact(b, json []byte) []byte {
	var inString, isEscaped bool
	for _, c := range json {
		if inString || c > ' ' {
			b = append(b, c)
		}
		inString = inString != (c == '"' && !isEscaped)
		isEscaped = c == '\\' && !isEscaped
	}
	return b
}
