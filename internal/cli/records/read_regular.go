package records

import (
	"bytes"
	"runtime"
	"slices"
	"sync"

	"github.com/knightly/knightly/internal/cli/notation"
)

// A regularReader reads the items that fit the layout of an earlier one. That is nearly all
// of a large file. A format's own reader calls it between items, teaches it layouts,
// and reads whatever it leaves. A nil regularReader leaves everything.
type regularReader struct {
	in         *input
	blocks     *blockWriter
	numbering  notation.Numbering
	readsAhead bool // readsAhead says that no read will wait.

	layouts []*layout // layouts has the newest first.
	misses  int       // misses counts the items since one was regular.
	// How many items, and how many bytes, have been regular since one was not.
	streak, streakBytes int
}

const (
	mostLayouts       = 8
	longestLayoutText = 16 << 10

	// A long streak is read in segments side by side. Each makes one block, with some room to spare.
	mostSegments     = 8
	segmentRecords   = BlockRecords * 15 / 16
	segmentBytes     = blockBytes / 2
	allSegmentsBytes = 3 * segmentBytes // so that many cores take no more memory than a few
)

// wantsLayout reports whether to learn from an item that was not regular. In a file where few are, it seldom is.
func (r *regularReader) wantsLayout(text []byte) bool {
	if r == nil {
		return false
	}
	const eagerMisses, rareMisses = 8, 128 // learning costs about as much as the full parser
	r.misses++
	isWorthTrying := r.misses <= eagerMisses || r.misses%rareMisses == 0
	return isWorthTrying && len(text) <= longestLayoutText && isWholeLines(text)
}

func isWholeLines(text []byte) bool {
	return bytes.HasSuffix(text, []byte("\n")) && bytes.Count(text, []byte("\r")) == bytes.Count(text, []byte("\r\n"))
}

// learn adds a layout, unless that is nil or known.
func (r *regularReader) learn(l *layout) {
	isSame := func(other *layout) bool { return other.head == l.head && slices.Equal(other.slots, l.slots) }
	if l != nil && !slices.ContainsFunc(r.layouts, isSame) {
		r.layouts = slices.Insert(r.layouts[:min(len(r.layouts), mostLayouts-1)], 0, l)
	}
}

// read reads regular items, no more than most, and returns how many it read. It waits for no input.
func (r *regularReader) read(most int64) (items int64, err error) {
	if r == nil || len(r.layouts) == 0 || r.in.afterCR {
		return 0, nil
	}
	for goesOn := true; goesOn && items < most; {
		before := r.streak
		segments := min(runtime.GOMAXPROCS(0), mostSegments)
		if r.streak >= BlockRecords/2 && most-items >= int64(segments*BlockRecords) {
			goesOn = r.readSegments(segments)
		} else {
			goesOn = r.readOn(int(min(most-items, BlockRecords)))
		}
		items += int64(r.streak - before)
		if !r.blocks.wanted {
			return items, errStopped
		}
	}
	if items > 0 {
		r.misses = 0
	}
	r.streak, r.streakBytes = 0, 0
	return items, nil
}

// readAhead fills the buffer to the given length, if the file is that long and reading it takes no wait.
func (r *regularReader) readAhead(bytes int) {
	if r.readsAhead {
		r.in.has(bytes)
	}
}

// readOn adds items to the block in hand, and reports whether more may be regular.
func (r *regularReader) readOn(most int) (goesOn bool) {
	r.readAhead(longestLayoutText)
	s := segment{block: r.blocks.block, text: r.in.pending, end: len(r.in.pending)}
	r.readSegment(&s, r.in.line, most)
	r.consume(&s)
	if s.block.isFull() {
		r.blocks.flush()
	}
	return s.items > 0
}

// readSegments cuts the buffered text where items should start, reads the segments at once,
// and keeps them up to the first that did not end at its cut. It reports whether more may be regular.
func (r *regularReader) readSegments(count int) (goesOn bool) {
	size := min(segmentBytes, allSegmentsBytes/count, r.streakBytes/r.streak*segmentRecords)
	r.readAhead(count*size + longestLayoutText)
	segments := cutSegments(r.in.pending, count, size, r.layouts[0].lines)
	if len(segments) == 0 {
		return r.readOn(BlockRecords)
	}
	for _, s := range segments {
		s.block = newBlock(r.blocks.schema)
	}
	var readers sync.WaitGroup
	for _, s := range segments[1:] {
		readers.Go(func() { r.readSegment(s, 0, BlockRecords) })
	}
	r.readSegment(segments[0], 0, BlockRecords)
	readers.Wait()

	r.blocks.flush()
	isAtCut := true
	for _, s := range segments {
		if !isAtCut || s.items == 0 {
			isAtCut = false
			s.block.Release()
			continue
		}
		s.block.firstLine = r.in.line
		r.consume(s)
		r.blocks.pass(s.block)
		isAtCut = s.bytes == s.end
	}
	return segments[0].items > 0
}

func (r *regularReader) readSegment(s *segment, line int64, most int) {
	s.read(r.layouts, line, most)
	if r.numbering != (notation.Numbering{}) {
		s.block.renumberLast(s.items, r.numbering)
	}
}

func (r *regularReader) consume(s *segment) {
	r.in.pending = r.in.pending[s.bytes:]
	r.in.line += s.lines
	r.streak += s.items
	r.streakBytes += s.bytes
}

// A segment is text to read into a block.
type segment struct {
	block *Block
	text  []byte
	end   int // no item starts from here on; the text goes on, for looking ahead

	// What has been read.
	items, bytes int
	lines        int64
}

// cutSegments cuts up to count segments of at least size bytes from text. The number of lines in each is a multiple of
// itemLines.
func cutSegments(text []byte, count, size int, itemLines int64) (segments []*segment) {
	for len(segments) < count && len(text) > size {
		end, lines := size, int64(bytes.Count(text[:size], []byte("\n")))
		for ; lines%itemLines != 0 || text[end-1] != '\n'; lines++ {
			length := bytes.IndexByte(text[end:], '\n')
			if length < 0 {
				return segments
			}
			end += length + 1
		}
		segments = append(segments, &segment{text: text, end: end})
		text = text[end:]
	}
	return segments
}

// read reads items until their number reaches most, or one fits no layout. The first is on the given line.
func (s *segment) read(layouts []*layout, line int64, most int) {
	b, l := s.block, layouts[0]
	var ownPiece uint8 // the index of the piece of the layout pieceOf
	var pieceOf *layout
	for ; s.items < most && s.bytes < s.end && !b.isFull(); s.items++ {
		text := s.text[s.bytes:]
		length, set := l.fit(text, b)
		for i := 0; length == 0; i++ {
			if i == len(layouts) {
				return
			}
			l = layouts[i]
			length, set = l.fit(text, b)
		}
		piece := uint8(set)
		if set == 0 {
			if pieceOf != l {
				ownPiece, pieceOf = b.indexOf(l.question.Piece), l
			}
			piece = ownPiece
		}
		if l.isKept {
			b.text = l.appendKept(b.text, text[:length])
		}
		b.endRecord(piece, l.question.Board, line+s.lines, l.form)
		s.bytes += length
		s.lines += l.lines
	}
}
