package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/knightly/knightly/internal/cli/records"
)

// An output buffers items, and keeps a file whole: if a write fails, the file
// ends with the last item that went out in full.
type output struct {
	file      *os.File
	onFailure func(error)

	pending records.Output
	items   uint64 // written
	err     error
}

func (o *output) flushIfLong() {
	const blockBytes = 32 << 10
	if len(o.pending.Text) >= blockBytes {
		o.flush()
	}
}

func (o *output) flush() { o.write(&o.pending) }

// write writes items at once, and empties them. No others must be pending.
func (o *output) write(items *records.Output) {
	defer items.Reset()
	if len(items.Text) == 0 || o.err != nil {
		return
	}
	ends := items.Ends
	written, err := o.file.Write(items.Text)
	whole, _ := slices.BinarySearch(ends, written+1)
	o.items += uint64(whole)
	if err == nil {
		return
	}

	o.err = fmt.Errorf("cannot write the output: %w", err)
	if whole > 0 {
		written -= ends[whole-1]
	}
	if written > 0 && o.truncateBy(written) != nil {
		o.err = fmt.Errorf("%w; its last %d bytes are only part of an item, and must be removed", o.err, written)
	}
	o.onFailure(o.err)
}

func (o *output) truncateBy(bytes int) error {
	end, err := o.file.Seek(-int64(bytes), io.SeekCurrent)
	if err != nil {
		return err
	}
	return o.file.Truncate(end)
}
