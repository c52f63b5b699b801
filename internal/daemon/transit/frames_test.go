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
		var wantTails, tails []uint32
		for _, size := range rapid.SliceOf(rapid.Uint32Range(0, 12)).Draw(t, "sizes") {
			wire = binary.BigEndian.AppendUint32(append(wire, byte(size%2)), size)
			content := rapid.SliceOfN(rapid.Byte(), int(size), int(size)).Draw(t, "content")
			wire = append(wire, content...)
			want = append(want, message{compressed: size%2 == 1, bytes: int64(size)})
			wantTails = append(wantTails, binary.LittleEndian.Uint32(slices.Concat(make([]byte, 4), content)[size:]))
		}
		var scanner messageScanner
		inParts(t, wire, func(part []byte) {
			scanner.scan(part, func(m message) { got = append(got, m) }, func(tail uint32) { tails = append(tails, tail) })
		})
		if !slices.Equal(got, want) || !slices.Equal(tails, wantTails) {
			t.Fatalf("got %v ending in %x, want %v ending in %x", got, tails, want, wantTails)
		}
	})
}
