package text

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
)

// A readerWithOneEnd never reads on after an error or the end. A terminal reports
// its end once for each Ctrl-D, and a bufio.Reader forgets it after one Peek.
type readerWithOneEnd struct {
	source io.Reader
	err    error
}

func (r *readerWithOneEnd) Read(b []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.source.Read(b)
	}
	return n, r.err
}

// A gzipReader reads the members of a gzip file, and skips the zeros with which tapes and archivers pad them.
type gzipReader struct {
	packed *bufio.Reader
	member gzip.Reader
	ended  bool // the member has, but not yet the file
}

func newGzipReader(packed io.Reader) (io.Reader, error) {
	r := &gzipReader{packed: bufio.NewReader(packed)}
	return &readerWithOneEnd{source: r}, r.nextMember()
}

func (r *gzipReader) nextMember() error {
	for startsWith(r.packed, "\x00") {
		_, _ = r.packed.Discard(1) // it has just been seen
	}
	err := r.member.Reset(r.packed)
	r.member.Multistream(false)
	return err
}

func (r *gzipReader) Read(b []byte) (int, error) {
	for {
		if r.ended {
			if err := r.nextMember(); err != nil {
				return 0, err
			}
		}
		n, err := r.member.Read(b)
		r.ended = errors.Is(err, io.EOF)
		if !r.ended {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
	}
}

// startsWith waits for a byte only while those before it match.
func startsWith(r *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if head, _ := r.Peek(n); string(head) != prefix[:n] {
			return false
		}
	}
	return true
}
