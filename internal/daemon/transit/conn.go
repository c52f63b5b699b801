package transit

import (
	"bufio"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http2"

	"github.com/knightly/knightly/internal/admission"
)

// bufferBytes is the size of a connection's buffer in each direction. A smaller
// one costs a chunk more system calls, and a larger one costs each connection more memory.
const bufferBytes = 64 << 10

// A conn is a connection whose frames are followed.
type conn struct {
	net.Conn // inside any TLS
	raw      net.Conn
	meter    *Meter
	hold     admission.Hold // one of the meter's connections
	idle     wait           // for a call

	longHeaders longHeaders

	// gRPC reads on one goroutine and writes on one.
	reader            *bufio.Reader
	inbound, outbound frameScanner
	opening           uint32 // the stream whose headers were read last

	mu    sync.Mutex
	calls map[uint32]*call // by stream, until gRPC has let go of it; nil once closed
}

// newConn counts a connection against the host that it comes from, since its callers have yet to say who they are.
func newConn(m *Meter, raw net.Conn) *conn {
	c := &conn{raw: raw, meter: m, calls: map[uint32]*call{}}
	host, _, _ := net.SplitHostPort(raw.RemoteAddr().String())
	c.hold = m.connections.NewHold(host, c)
	c.longHeaders.conn, c.longHeaders.memory = c, m.bytes.NewHold(host, c)
	c.idle.begin()
	return c
}

// admit counts c as the given number of connections.
func (c *conn) admit(connections int64) error {
	if c.hold.Resize(connections) {
		return nil
	}
	c.meter.Refused(c.raw.RemoteAddr(), "", ErrTooManyConnections)
	return ErrTooManyConnections
}

func (c *conn) start(secured net.Conn) {
	c.Conn, c.reader = secured, bufio.NewReaderSize(secured, bufferBytes)
	c.inbound = frameScanner{onFrame: c.frameRead, onData: c.dataRead, skip: len(http2.ClientPreface)}
	c.outbound = frameScanner{onFrame: c.frameWritten, onData: c.dataWritten}
}

// Waiting implements admission.Holder.
func (c *conn) Waiting() (admission.Wait, time.Time) {
	if since, waiting := c.idle.get(); waiting {
		return admission.ToUse, since
	}
	return admission.NotWaiting, time.Time{}
}

// Evict implements admission.Holder. gRPC will notice, and call Close.
func (c *conn) Evict() { _ = c.raw.Close() }

// A connAddr is how a call finds its conn, through its peer.
type connAddr struct {
	net.Addr
	conn *conn
}

func (c *conn) LocalAddr() net.Addr { return connAddr{c.Conn.LocalAddr(), c} }

func (c *conn) Read(b []byte) (int, error) {
	n, err := c.reader.Read(b)
	c.inbound.scan(b[:n])
	return n, err
}

func (c *conn) Write(b []byte) (int, error) {
	n, err := c.Conn.Write(b)
	c.outbound.scan(b[:n])
	return n, err
}

func (c *conn) Close() error {
	c.mu.Lock()
	calls := c.calls
	c.calls = nil
	c.mu.Unlock()
	for _, call := range calls {
		call.release()
	}
	c.hold.Release()
	c.longHeaders.endUnread()
	return c.Conn.Close()
}

func (c *conn) frameRead(frame http2.FrameHeader) {
	if frame.Type != http2.FrameContinuation {
		c.longHeaders.endUnread()
	}
	switch frame.Type {
	case http2.FrameHeaders:
		c.opening = frame.StreamID
		if !frame.Flags.Has(http2.FlagHeadersEndHeaders) {
			c.longHeaders.charge(headerListCopies * ReadableHeaderBytes)
		}
	case http2.FrameRSTStream:
		c.remove(frame.StreamID)
	}
}

func (c *conn) frameWritten(frame http2.FrameHeader) {
	isTrailers := frame.Type == http2.FrameHeaders && frame.Flags.Has(http2.FlagHeadersEndStream)
	if isTrailers || frame.Type == http2.FrameRSTStream {
		c.remove(frame.StreamID)
	}
}

func (c *conn) dataRead(streamID uint32, data []byte) {
	if call := c.find(streamID); call != nil {
		call.arrived(data)
	}
}

func (c *conn) dataWritten(streamID uint32, data []byte) {
	if call := c.find(streamID); call != nil {
		call.written(data)
	}
}

func (c *conn) find(streamID uint32) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls[streamID]
}

// add must be called by the goroutine that reads, for the stream that is opening.
func (c *conn) add(call *call) {
	c.mu.Lock()
	closed := c.calls == nil
	if !closed {
		c.calls[c.opening] = call
		c.idle.end()
	}
	c.mu.Unlock()
	if closed {
		call.release()
	}
}

func (c *conn) remove(streamID uint32) {
	c.mu.Lock()
	call := c.calls[streamID]
	delete(c.calls, streamID)
	if call != nil && len(c.calls) == 0 {
		c.idle.begin()
	}
	c.mu.Unlock()
	if call != nil {
		call.release()
	}
}

// A wait says since when something has been waited for. It takes no lock, so a pool may read it under its own.
type wait struct{ since atomic.Int64 }

func (w *wait) begin() { w.beginAt(time.Now()) }

func (w *wait) beginAt(since time.Time) { w.since.Store(since.UnixNano()) }

func (w *wait) end() { w.since.Store(0) }

func (w *wait) get() (since time.Time, waiting bool) {
	nanoseconds := w.since.Load()
	return time.Unix(0, nanoseconds), nanoseconds != 0
}
