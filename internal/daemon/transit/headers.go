package transit

import (
	"sync/atomic"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

const (
	// MaxHeaderBytes is the most that a call's headers may take, counted as in HTTP/2.
	MaxHeaderBytes = 16 << 10

	// ReadableHeaderBytes is the transports' own limit, past which they may close a connection
	// and all its calls. It is far higher, so that a call can be read and then refused by itself.
	ReadableHeaderBytes = 128 << 10

	// Headers that are being read take this many times their size: in HTTP/2 as a list, and in HTTP/1 as a map.
	headerListCopies, headerMapCopies = 3, 24
)

// ErrLongHeaders is the status of a call whose headers are past the limit.
var ErrLongHeaders = rpc.Refusal("",
	fault.New(fault.LimitExceeded, "", "the call's headers take more than the limit, %d bytes", MaxHeaderBytes))

// CheckHeaders returns ErrLongHeaders or nil.
func CheckHeaders(headers map[string][]string) error {
	const fieldOverhead = 32
	bytes := 0
	for name, values := range headers {
		for _, value := range values {
			bytes += len(name) + len(value) + fieldOverhead
		}
	}
	if bytes > MaxHeaderBytes {
		return ErrLongHeaders
	}
	return nil
}

// longHeaders are headers that a connection is reading, and that take more memory than it is allowed for itself.
type longHeaders struct {
	conn      *conn
	memory    admission.Hold
	areComing atomic.Bool
}

// charge closes the connection if there is no room, since nothing else would stop the headers.
func (h *longHeaders) charge(bytes int64) {
	h.areComing.Store(true)
	if !h.memory.Resize(bytes) {
		h.conn.Evict()
	}
}

// end says that any long headers have become a call, and reports whether there were any.
func (h *longHeaders) end() (wereComing bool) {
	wereComing = h.areComing.Load() && h.areComing.Swap(false)
	if wereComing {
		h.memory.Release()
	}
	return wereComing
}

// endUnread is end for headers that never became a call. The transport has refused them, and tells nobody.
func (h *longHeaders) endUnread() {
	if h.end() {
		h.conn.meter.Refused(h.conn.raw.RemoteAddr(), "", ErrLongHeaders)
	}
}
