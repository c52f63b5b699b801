package records

// The tests that convert files are outside the package, because the writer imports it.

const (
	BlockBytes      = blockBytes
	MostUnusedNames = mostUnusedNames
)

// Each reads the file one record at a time, with none of the fast paths.
func (f *File) Each(yield func(*Record) bool) error { return f.each(yield) }

// CountParsed reads a file that fits in one block, and returns how many of its items went to the full parser.
func (f *File) CountParsed() (parsed, items int) {
	blocks := &blockWriter{yield: func(*Block) bool { return true }, schema: f.Schema, block: newBlock(f.Schema), wanted: true}
	f.regular = &regularReader{in: f.in, blocks: blocks, readsAhead: true}
	_ = f.each(func(record *Record) bool { // Some of the files are cut short.
		parsed++
		return blocks.add(record)
	})
	return parsed, blocks.block.Len()
}
