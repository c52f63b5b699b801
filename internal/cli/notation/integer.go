// Package notation reads and writes numbers, squares, pieces and routes as people spell them. Flags and files share
// it, so that a spelling means the same wherever it stands. It also converts between the numbering that a user chose
// and the API's. All its text is UTF-8.
package notation

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/knightly/knightly/internal/chess/fault"
)

// IsSpace reports whether r is white space, or a mark that shows nothing: a
// byte-order mark, a zero-width space, a DOS end of file.
func IsSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
}

// Trim removes what IsSpace matches from both ends.
func Trim(text []byte) []byte { return bytes.TrimFunc(text, IsSpace) }

// ErrEmpty is the error of a number that is not there.
var ErrEmpty = errors.New("is empty")

// Integer reads a whole number. It accepts any spelling that can mean only one
// number and has all its digits, such as 3.0, 3,0, −3 and 1,234,567.
func Integer(text []byte) (int64, error) {
	if n, ok := plainInteger(text); ok {
		return n, nil
	}
	trimmed := string(Trim(text))
	if trimmed == "" {
		return 0, ErrEmpty
	}
	n, cause := spelledInteger(strings.Map(plainCharacter, trimmed))
	if cause != "" {
		return 0, fmt.Errorf("%s %s", fault.Quote(trimmed), cause)
	}
	return n, nil
}

func plainInteger(text []byte) (n int64, ok bool) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	for _, digit := range digits {
		if digit-'0' > 9 {
			return 0, false
		}
		n = n*10 + int64(digit-'0')
	}
	if negative {
		n = -n
	}
	return n, len(digits) > 0 && len(digits) <= 18
}

// Narrow returns the ASCII form of a full-width character, and any other as it is.
func Narrow(r rune) rune {
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

func plainCharacter(r rune) rune {
	switch {
	case strings.ContainsRune("−–‒‐‑﹣", r):
		return '-'
	case r == '’':
		return '\''
	case IsSpace(r):
		return ' '
	}
	return Narrow(r)
}

var patterns = sync.OnceValue(func() (p struct{ ambiguous, number *regexp.Regexp }) {
	p.ambiguous = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	const grouped = `[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?: \d{3})+|(?:'\d{3})+)`
	p.number = regexp.MustCompile(`^([-+]?)(\d+|` + grouped + `)([.,]\d*)?(?:[eE]([-+]?\d{1,3}))?$`)
	return p
})

func spelledInteger(text string) (n int64, cause string) {
	if patterns().ambiguous.MatchString(text) {
		return 0, "is ambiguous: the mark could be a decimal point or a thousands separator; write the digits alone"
	}
	parts := patterns().number.FindStringSubmatch(text)
	if parts == nil || parts[3] != "" && strings.Contains(parts[2], parts[3][:1]) {
		if strings.HasPrefix(text, "(") || strings.HasSuffix(text, "-") {
			return 0, "is not a whole number; a negative one has its minus sign first"
		}
		return 0, "is not a whole number"
	}
	whole := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, parts[2])
	exponent, _ := strconv.Atoi(parts[4])
	digits, point := whole+strings.TrimLeft(parts[3], ".,"), max(0, len(whole)+exponent)

	const lostDigits = "may have lost digits to rounding; write the number out in full, and in a spreadsheet as text"
	switch {
	case strings.Trim(digits, "0") == "":
		return 0, ""
	case point > len(digits):
		return 0, lostDigits
	case strings.Trim(digits[point:], "0") != "":
		return 0, "is not a whole number"
	}
	n, err := strconv.ParseInt(parts[1]+digits[:point], 10, 64)
	if err != nil {
		return 0, "is outside -10^18 to 10^18"
	}
	// A point or an exponent shows that it has been a float64, which is exact only below 2^53.
	if parts[3]+parts[4] != "" && (n >= 1<<53 || n <= -1<<53) {
		return 0, lostDigits
	}
	return n, ""
}

// Plural writes a count of something: "1 move", "2 moves".
func Plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// NextWord returns the first word of text and what follows it. The word is nil at the end of text.
func NextWord(text []byte) (word, rest []byte) {
	text = bytes.TrimLeftFunc(text, IsSpace)
	if len(text) == 0 {
		return nil, nil
	}
	if end := bytes.IndexFunc(text, IsSpace); end >= 0 {
		return text[:end], text[end:]
	}
	return text, nil
}
