package output

import (
	"fmt"
	"io"
	"os"
	"slices"
)

// A Stream buffers items, and keeps a file whole: if a write fails, the file ends with the last item that went out in
// full, so that --skip can complete it.
type Stream struct {
	File      *os.File
	OnFailure func(error)

	Pending Buffer
	Items   uint64 // Items counts the items that have been written in full.
	Err     error
}

// FlushIfLong writes the pending items if they are enough to be worth a system call.
func (o *Stream) FlushIfLong() {
	const blockBytes = 32 << 10
	if len(o.Pending.Text) >= blockBytes {
		o.Flush()
	}
}

// Flush writes the pending items.
func (o *Stream) Flush() { o.Write(&o.Pending) }

// Write writes items at once, and empties them. No others must be pending.
func (o *Stream) Write(items *Buffer) {
	defer items.Reset()
	if len(items.Text) == 0 || o.Err != nil {
		return
	}
	ends := items.Ends
	written, err := o.File.Write(items.Text)
	whole, _ := slices.BinarySearch(ends, written+1)
	o.Items += uint64(whole)
	if err == nil {
		return
	}

	o.Err = fmt.Errorf("cannot write the output: %w", err)
	if whole > 0 {
		written -= ends[whole-1]
	}
	if written > 0 && o.truncateBy(written) != nil {
		o.Err = fmt.Errorf("%w; its last %d bytes are only part of an item, and must be removed", o.Err, written)
	}
	o.OnFailure(o.Err)
}

func (o *Stream) truncateBy(bytes int) error {
	end, err := o.File.Seek(-int64(bytes), io.SeekCurrent)
	if err != nil {
		return err
	}
	return o.File.Truncate(end)
}
