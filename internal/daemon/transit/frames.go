package transit

import (
	"encoding/binary"

	"golang.org/x/net/http2"
)

// A frameScanner follows the HTTP/2 frames in one direction of a connection,
// however the bytes are cut up. It leaves it to gRPC to refuse what is not valid.
type frameScanner struct {
	onFrame func(http2.FrameHeader)            // as soon as the header is whole
	onData  func(streamID uint32, data []byte) // with each part of a DATA frame's content

	header      [9]byte
	headerBytes int // read so far
	frame       http2.FrameHeader

	// What is left of the frame: the byte that gives its padding's length, its content, and bytes to skip.
	atPadLength   bool
	content, skip int
}

func (s *frameScanner) scan(b []byte) {
	for len(b) > 0 {
		n := 1
		switch {
		case s.atPadLength:
			s.atPadLength = false
			s.skip = min(int(b[0]), s.content)
			s.content -= s.skip
		case s.content > 0:
			n = min(len(b), s.content)
			s.content -= n
			s.onData(s.frame.StreamID, b[:n])
		case s.skip > 0:
			n = min(len(b), s.skip)
			s.skip -= n
		default:
			n = copy(s.header[s.headerBytes:], b)
			s.headerBytes += n
			if s.headerBytes == len(s.header) {
				s.startFrame()
			}
		}
		b = b[n:]
	}
}

func (s *frameScanner) startFrame() {
	s.headerBytes = 0
	s.frame = http2.FrameHeader{
		Length:   binary.BigEndian.Uint32(s.header[:]) >> 8,
		Type:     http2.FrameType(s.header[3]),
		Flags:    http2.Flags(s.header[4]),
		StreamID: binary.BigEndian.Uint32(s.header[5:]) &^ (1 << 31),
	}
	switch length := int(s.frame.Length); {
	case s.frame.Type != http2.FrameData:
		s.skip = length
	case s.frame.Flags.Has(http2.FlagDataPadded) && length > 0:
		s.atPadLength, s.content = true, length-1
	default:
		s.content = length
	}
	s.onFrame(s.frame)
}

// A messageScanner follows the gRPC messages in one direction of a stream.
type messageScanner struct {
	prefix      [5]byte
	prefixBytes int    // read so far
	left        int64  // of the message that has begun
	tail        uint32 // its last four bytes so far, in little-endian order
}

// A message is what is known of one from outside.
type message struct {
	compressed bool
	bytes      int64
	inflated   int64 // the size that a compressed one says it has, once it is whole
}

// scan calls begun with each message whose prefix data completes, and ended with the tail of each that data ends.
func (s *messageScanner) scan(data []byte, begun func(message), ended func(tail uint32)) {
	for len(data) > 0 {
		if s.left > 0 {
			n := min(int64(len(data)), s.left)
			for _, b := range data[max(0, n-4):n] {
				s.tail = s.tail>>8 | uint32(b)<<24
			}
			s.left, data = s.left-n, data[n:]
		} else {
			n := copy(s.prefix[s.prefixBytes:], data)
			s.prefixBytes, data = s.prefixBytes+n, data[n:]
			if s.prefixBytes < len(s.prefix) {
				return
			}
			s.prefixBytes, s.left, s.tail = 0, int64(binary.BigEndian.Uint32(s.prefix[1:])), 0
			begun(message{compressed: s.prefix[0] != 0, bytes: s.left})
		}
		if s.left == 0 {
			ended(s.tail)
		}
	}
}
