package run

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/text"
)

// An Input is where items come from: a file, standard input, or the flags.
type Input struct {
	IsFlags bool
	Path    string
	Schema  *records.Schema
	Options records.Options
	IfEmpty error // IfEmpty, unless it is nil, is the error of usage for an input with no items.

	// ExplainFlag says what is wrong with the question that the flags ask. It is needed only if IsFlags is set.
	ExplainFlag func(*client.Error) string
}

// A source is an Input that is being read. It holds a file's buffers, so it is not kept once that has been answered.
type source struct {
	Input

	file  *records.File
	first *records.Record
	err   error // err says why the input could not be read to its end.

	// These serve the progress bar. The size is 0 if it is not known.
	size, bytesRead, itemsRead, itemsSkipped atomic.Int64
}

// itemsToAnswer estimates the whole source from the part that has been read, or returns 0 if it cannot.
func (s *source) itemsToAnswer() int64 {
	size, bytesRead := s.size.Load(), s.bytesRead.Load()
	if size == 0 || bytesRead == 0 {
		return 0
	}
	items := float64(s.itemsRead.Load()) * float64(size) / float64(bytesRead)
	return int64(items) - s.itemsSkipped.Load()
}

// eachBlock opens the source and calls yield with each block of its records.
func (s *source) eachBlock(yield func(*records.Block) bool) {
	if s.IsFlags {
		s.file = records.Single(s.Schema, s.Options)
	} else {
		input, err := text.Open(s.Path)
		if err != nil {
			s.err = err
			return
		}
		defer input.Close()
		s.file, s.err = s.open(input)
		if s.err != nil {
			return
		}
	}
	s.err = s.file.EachBlock(func(block *records.Block) bool {
		if s.first == nil {
			s.first = block.Record(0).Clone()
		}
		s.itemsRead.Add(int64(block.Len()))
		return yield(block)
	})
}

func (s *source) open(input *os.File) (*records.File, error) {
	options := s.Options
	if info, err := input.Stat(); err == nil && info.Mode().IsRegular() {
		s.size.Store(info.Size())
		options.NeverWaits = true
	}
	return records.Open(countingReader{input, &s.bytesRead}, s.Schema, options)
}

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (r countingReader) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	r.count.Add(int64(n))
	return n, err
}

// place names a line of the source.
func (s *source) place(line int64) string {
	if s.IsFlags {
		return "knightly"
	}
	return fmt.Sprintf("%s:%d", text.FileName(s.Path), line)
}

// explain says what is wrong with an item, in the source's own terms.
func (s *source) explain(err *client.Error) string {
	if s.IsFlags {
		return s.ExplainFlag(err)
	}
	return s.file.Explain(err)
}

// fileError returns the message for a file that could not be read to its end.
func fileError(path string, err error) string {
	if broken, ok := errors.AsType[*records.BrokenError](err); ok {
		return fmt.Sprintf("%s:%d: %s", text.FileName(path), broken.Line, broken.Message)
	}
	return fmt.Sprintf("%s: %v", text.FileName(path), err)
}
