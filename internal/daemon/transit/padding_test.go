package transit

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"golang.org/x/net/http2"

	"github.com/knightly/knightly/internal/test/chesstest"
)

func TestPaddingOfEveryLengthIsSkipped(t *testing.T) {
	rng := chesstest.RandFor(t)
	var wire bytes.Buffer
	framer := http2.NewFramer(&wire, nil)
	var wantStreams []uint32
	want := map[uint32]string{}
	for _, padding := range rng.Perm(256) {
		// The streams and the lengths use every byte of their fields in the header.
		stream := chesstest.OneOf[uint32](rng, 1, 0x0103, 0x010305, 1<<31-1)
		data := make([]byte, chesstest.OneOf(rng, 0, 1, rng.IntN(600)))
		if padding%64 == 0 {
			data = make([]byte, 1<<16+rng.IntN(600))
		}
		for i := range data {
			data[i] = byte(1 + rng.IntN(255))
		}
		if err := framer.WriteDataPadded(stream, false, data, make([]byte, padding)); err != nil {
			t.Fatal(err)
		}
		wantStreams = append(wantStreams, stream)
		want[stream] += string(data)
	}

	for _, longestPart := range []int{7, 300, wire.Len()} {
		var streams []uint32
		got := map[uint32][]byte{}
		scanner := frameScanner{
			onFrame: func(header http2.FrameHeader) { streams = append(streams, header.StreamID) },
			onData:  func(stream uint32, data []byte) { got[stream] = append(got[stream], data...) },
		}
		for rest := wire.Bytes(); len(rest) > 0; {
			n := min(len(rest), 1+rng.IntN(longestPart))
			scanner.scan(rest[:n])
			rest = rest[n:]
		}
		if !slices.Equal(streams, wantStreams) {
			t.Errorf("in parts of up to %d bytes: the frames are of streams %v, want %v", longestPart, streams, wantStreams)
		}
		if !maps.EqualFunc(got, want, func(got []byte, want string) bool { return string(got) == want }) {
			t.Errorf("in parts of up to %d bytes: the streams' content is not what was sent", longestPart)
		}
	}
}
