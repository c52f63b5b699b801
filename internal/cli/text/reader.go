// Package text turns the bytes of a file into text. No other package of the CLI knows of encodings.
//
// A [Reader] unpacks gzip, and turns UTF-16 and UTF-32 into UTF-8. It passes the bytes of any other file on as they
// are, because CSV output must keep them, whatever encoding they are really in. Where those bytes are needed as text,
// the file's one [Encoding] decodes them. Nothing here waits for a byte that its caller has not asked for, so a
// program on a pipe can be answered line by line.
package text

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ByteOrderMark is the character with which some programs begin a file.
const ByteOrderMark = "\ufeff"

// A Reader gives the bytes of a file, less any byte-order mark, in an encoding in which ASCII stands for itself.
type Reader struct {
	// HasBOM says that the file began with a byte-order mark.
	HasBOM bool
	// Encoding decodes any part of what has been read.
	Encoding *Encoding

	source io.Reader
}

// NewReader reads as many of r's first bytes as it needs to tell how the file is packed and how wide it is.
func NewReader(r io.Reader) (*Reader, error) {
	const peekBytes = 16 // the least that bufio allows, so that larger reads pass it by
	head := bufio.NewReaderSize(&readerWithOneEnd{source: r}, peekBytes)
	if startsWith(head, "\x1f\x8b") {
		unzipped, err := newGzipReader(head)
		if err != nil {
			return nil, fmt.Errorf("it is not a whole gzip file: %w", err)
		}
		head = bufio.NewReaderSize(unzipped, peekBytes)
	}
	if startsWith(head, "PK\x03\x04") || startsWith(head, "\xd0\xcf\x11\xe0") {
		return nil, errors.New("it is a workbook or an archive, not text; save it as CSV")
	}
	if wide := wideEncoding(head); wide != nil {
		head = bufio.NewReaderSize(wide.NewDecoder().Reader(head), peekBytes)
	}
	reader := &Reader{HasBOM: startsWith(head, ByteOrderMark), Encoding: new(Encoding), source: head}
	if reader.HasBOM {
		_, _ = head.Discard(len(ByteOrderMark)) // It has just been seen, so this cannot fail.
		reader.Encoding.isDecided = true
	}
	return reader, nil
}

func (r *Reader) Read(b []byte) (int, error) {
	n, err := r.source.Read(b)
	r.Encoding.observe(b[:n])
	return n, err
}

// wideEncoding knows UTF-16 and UTF-32 by a byte-order mark, and UTF-16 also by
// the zero byte in a first character that is ASCII.
func wideEncoding(r *bufio.Reader) encoding.Encoding {
	switch {
	case startsWith(r, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case startsWith(r, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	}
	switch head, _ := r.Peek(2); {
	case len(head) < 2:
		return nil
	case string(head) == "\xff\xfe", head[0] != 0 && head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case string(head) == "\xfe\xff", head[0] == 0 && head[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
