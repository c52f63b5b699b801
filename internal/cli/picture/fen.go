package picture

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// fenPattern matches the placement, any men in hand, and the side to move. Variants
// mark a promoted man with + or ~, and a square that is no part of the board with *.
var fenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^"?([A-Za-z0-9*+~/]+)(\[[^\]]*\])?(?:"$|$|(\s+[wbr](?:\s.*|")?$))`)
})

// IsFEN reports whether a line is meant as a FEN. A path can be spelt like a placement, so one with no side to move
// must have a count of empty squares, and either only the men of chess or more ranks than paths tend to have parts.
func IsFEN(line string) bool {
	parts := fenPattern().FindStringSubmatch(strings.TrimFunc(line, notation.IsSpace))
	if parts == nil {
		return false
	}
	placement, side := parts[1], parts[3]
	if side != "" {
		return len(placement) > 1
	}
	ranks := strings.Count(placement, "/") + 1
	hasOnlyChessMen := strings.Trim(strings.ToUpper(placement), chess.Letters+digits+"/") == ""
	return strings.ContainsAny(placement, digits) && (ranks > 4 || ranks > 1 && hasOnlyChessMen)
}

// ReadFEN reads a line for which IsFEN holds. The board may have any size.
func ReadFEN(line string) (*Picture, error) {
	parts := fenPattern().FindStringSubmatch(strings.TrimFunc(line, notation.IsSpace))
	placement, pocket := parts[1], parts[2]
	ranks := strings.Split(strings.TrimSuffix(placement, "/"), "/")
	p := &Picture{Rows: int64(len(ranks)), IsFEN: true, marks: map[rune]*mark{}}
	for i, rank := range ranks {
		if i == 8 && len(ranks) == 9 && p.Columns == 8 && pocket == "" && !strings.ContainsAny(rank, digits+"Kk") {
			return nil, fmt.Errorf("the FEN's ninth part, %s, may be a crazyhouse pocket; "+
				"leave it out, or if it is a rank, write [] after it", fault.Quote(rank))
		}
		row := p.Rows - int64(i)
		columns, err := p.placeRank(rank, row)
		if err == nil && i > 0 && columns != p.Columns {
			err = fmt.Errorf("has %d squares, but the ranks above it have %d", columns, p.Columns)
		}
		if err != nil {
			return nil, fmt.Errorf("rank %d of the FEN, %s, %w", row, fault.Quote(rank), err)
		}
		p.Columns = columns
	}
	return p, nil
}

func (p *Picture) placeRank(rank string, row int64) (columns int64, err error) {
	for rank != "" {
		rest := strings.TrimLeftFunc(rank, unicode.IsDigit)
		if count := rank[:len(rank)-len(rest)]; count != "" {
			empty, err := strconv.ParseInt(count, 10, 64)
			if err != nil || count[0] == '0' || empty > chess.MaxCoordinate-columns {
				return 0, fmt.Errorf("has %s empty squares, which is no count from 1 to 10^18", fault.Quote(count))
			}
			columns, rank = columns+empty, rest
			continue
		}
		switch letter, at := rune(rank[0]), (client.Square{Row: row, Column: columns + 1}); letter {
		case '+', '~':
		case '*':
			p.Blocked = append(p.Blocked, at)
			columns++
		default:
			p.Men = append(p.Men, at)
			p.note(letter, at, true)
			columns++
		}
		rank = rank[1:]
	}
	if columns == 0 {
		return 0, errors.New("has no squares")
	}
	return columns, nil
}
