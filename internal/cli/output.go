package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"
)

// An output buffers items, and keeps a file whole: if a write fails, the file
// ends with the last item that went out in full.
type output struct {
	file      *os.File
	onFailure func(error)

	pending []byte
	ends    []int  // where each pending item ends
	items   uint64 // written
	err     error
}

// endItem marks the end of an item that has been appended to pending.
func (o *output) endItem() {
	const blockBytes = 32 << 10
	o.ends = append(o.ends, len(o.pending))
	if len(o.pending) >= blockBytes {
		o.flush()
	}
}

func (o *output) flush() {
	pending, ends := o.pending, o.ends
	o.pending, o.ends = pending[:0], ends[:0]
	if len(pending) == 0 || o.err != nil {
		return
	}
	written, err := o.file.Write(pending)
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

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func wantsColour() bool {
	return isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
