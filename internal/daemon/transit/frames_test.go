package transit

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"testing"

	"golang.org/x/net/http2"
	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/test/chesstest"
)

// inParts calls scan with b, cut up at random.
func inParts(t *rapid.T, b []byte, scan func([]byte)) {
	for len(b) > 0 {
		n := rapid.IntRange(1, len(b)).Draw(t, "part")
		scan(b[:n])
		b = b[n:]
	}
}

func TestFrameScannerAgreesWithTheFramer(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		var wire bytes.Buffer
		framer, frames, want := http2.NewFramer(&wire, nil), rapid.IntRange(1, 8).Draw(t, "frames"), map[uint32]string{}
		for range frames {
			stream, data := rapid.Uint32Range(1, 3).Draw(t, "stream"), rapid.SliceOfN(rapid.Byte(), 0, 20).Draw(t, "data")
			var err error
			switch padding := rapid.IntRange(-2, 4).Draw(t, "padding"); padding {
			case -2:
				err = framer.WriteContinuation(stream, true, data)
				data = nil
			case -1:
				err = framer.WriteData(stream, false, data)
			default:
				err = framer.WriteDataPadded(stream, false, data, make([]byte, padding))
			}
			if err != nil {
				t.Fatal(err)
			}
			if len(data) > 0 {
				want[stream] += string(data)
			}
		}

		got, seen := map[uint32]string{}, 0
		scanner := frameScanner{onFrame: func(http2.FrameHeader) { seen++ }, onData: func(stream uint32, data []byte) { got[stream] += string(data) }}
		inParts(t, wire.Bytes(), scanner.scan)
		if seen != frames || !maps.Equal(got, want) {
			t.Fatalf("got %d frames with %v, want %d with %v", seen, got, frames, want)
		}
	})
}

func TestMessageScannerFindsEachMessage(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		var wire []byte
		var want, got []message
		for _, size := range rapid.SliceOf(rapid.Uint32Range(0, 12)).Draw(t, "sizes") {
			wire = binary.BigEndian.AppendUint32(append(wire, byte(size%2)), size)
			wire = append(wire, bytes.Repeat([]byte{9}, int(size))...)
			want = append(want, message{size%2 == 1, int64(size)})
		}
		var scanner messageScanner
		ended := 0
		inParts(t, wire, func(part []byte) { ended += scanner.scan(part, func(m message) { got = append(got, m) }) })
		if ended != len(want) || !slices.Equal(got, want) {
			t.Fatalf("%v began and %d ended, want %v", got, ended, want)
		}
	})
}
