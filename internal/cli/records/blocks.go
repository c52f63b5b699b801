package records

import "io"

// EachBlock calls yield with the file's records, a block at a time, until that
// returns false. Each block is the caller's to keep. The error says where the
// file as a whole breaks off.
//
// A block also ends before any read that may have to wait, so a caller who writes
// a line and waits for its answer gets blocks of one.
func (f *File) EachBlock(yield func(*Block) bool) error {
	blocks := &blockWriter{yield: yield, schema: f.Schema, block: newBlock(f.Schema), wanted: true}
	f.raw.beforeRead = blocks.flush
	if f.Defaults.Men == nil { // A layout has one board, but among men that depends on the squares.
		f.regular = &regularReader{in: f.in, blocks: blocks, numbering: f.Numbering, readsAhead: f.raw.neverWaits}
	}
	defer func() { blocks.block.Release() }()
	err := f.each(blocks.add)
	if !blocks.flush() {
		return nil
	}
	return err
}

// A blockWriter gathers records into blocks. Its methods report whether more are wanted.
type blockWriter struct {
	yield  func(*Block) bool
	schema *Schema
	block  *Block // block is the one being filled, and is never full.
	wanted bool
}

func (w *blockWriter) add(record *Record) bool {
	if !w.wanted {
		return false
	}
	w.block.add(record)
	return !w.block.isFull() || w.flush()
}

func (w *blockWriter) flush() bool {
	if w.block.Len() > 0 {
		w.pass(w.block)
		w.block = newBlock(w.schema)
	}
	return w.wanted
}

// pass yields a block that is not empty.
func (w *blockWriter) pass(block *Block) { w.wanted = w.wanted && w.yield(block) }

// A rawReader gives a file's bytes before any decoding. It lies beneath all buffers, so it alone knows when a read may
// have to wait, and lets the block in hand be sent first.
type rawReader struct {
	reader     io.Reader
	neverWaits bool
	beforeRead func() (goOn bool) // beforeRead, unless it is nil, is called before a read that may wait.
}

func (s *rawReader) Read(b []byte) (int, error) {
	if !s.neverWaits && s.beforeRead != nil && !s.beforeRead() {
		return 0, errStopped
	}
	return s.reader.Read(b)
}
