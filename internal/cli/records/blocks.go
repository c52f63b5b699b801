package records

import (
	"io"
	"sync"
)

// A Block is some consecutive records of a file.
type Block struct {
	Records []Record
	// Bytes is about how much of the user's own text, and of boards, the records hold.
	Bytes int
}

// A block is full at either of these.
const (
	blockRecords = 4096
	blockBytes   = 1 << 20
)

var blockPool = sync.Pool{New: func() any { return new(Block) }}

// Release lets b's memory be used for a later block.
func (b *Block) Release() {
	clear(b.Records)
	*b = Block{Records: b.Records[:0]}
	blockPool.Put(b)
}

// EachBlock calls yield with the file's records, a block at a time, until that
// returns false. Each block is the caller's to keep. The error says where the
// file as a whole breaks off.
//
// A block also ends before any read that may have to wait, so a caller who writes
// a line and waits for its answer gets blocks of one.
func (f *File) EachBlock(yield func(*Block) bool) error {
	block, wanted := blockPool.Get().(*Block), true
	flush := func() bool {
		if wanted && len(block.Records) > 0 {
			wanted = yield(block)
			block = blockPool.Get().(*Block)
		}
		return wanted
	}
	f.source.beforeRead = flush

	err := f.each(func(record *Record) bool {
		block.Records = append(block.Records, *record)
		if record.Extra != nil {
			block.Bytes += record.Extra.Bytes
		}
		if len(block.Records) == blockRecords || block.Bytes >= blockBytes {
			return flush()
		}
		return wanted
	})
	if !flush() {
		return nil
	}
	return err
}

// A source is a file's bytes, before any decoding.
type source struct {
	reader     io.Reader
	neverWaits bool
	beforeRead func() (goOn bool) // may be nil
}

func (s *source) Read(b []byte) (int, error) {
	if !s.neverWaits && s.beforeRead != nil && !s.beforeRead() {
		return 0, errStopped
	}
	return s.reader.Read(b)
}
