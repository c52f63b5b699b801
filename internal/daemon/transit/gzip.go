package transit

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/gzip"
)

// gRPC takes compressors only from its registry, and only during initialisation.
func init() { encoding.RegisterCompressor(sizeCheckedGzip{encoding.GetCompressor(gzip.Name)}) }

// sizeCheckedGzip stops unpacking a message at the size that its last four bytes give,
// which is what its call is charged. Package gzip would check that only at the end.
type sizeCheckedGzip struct{ encoding.Compressor }

var errGzipSize = errors.New("the gzipped message is larger than its trailer says")

func (g sizeCheckedGzip) Decompress(compressed io.Reader) (io.Reader, error) {
	const sizeBytes = 4
	data, err := io.ReadAll(compressed)
	if err != nil {
		return nil, err
	}
	if len(data) < sizeBytes {
		return nil, io.ErrUnexpectedEOF
	}
	inflating, err := g.Compressor.Decompress(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return &boundedReader{inflating, int64(binary.LittleEndian.Uint32(data[len(data)-sizeBytes:]))}, nil
}

// A boundedReader fails once it has read more than it was to.
type boundedReader struct {
	reader io.Reader
	left   int64
}

// Close hands the reader back to gRPC's pool.
func (r *boundedReader) Close() error {
	if closer, isPooled := r.reader.(io.Closer); isPooled {
		return closer.Close()
	}
	return nil
}

func (r *boundedReader) Read(b []byte) (int, error) {
	n, err := r.reader.Read(b)
	r.left -= int64(n)
	if r.left < 0 {
		return 0, errGzipSize
	}
	return n, err
}
