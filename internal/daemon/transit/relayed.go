package transit

import (
	"net"
	"sync/atomic"

	"google.golang.org/grpc/peer"
)

// This file is for a gateway, which takes callers' connections and relays their calls to the server in memory.

// Relayed returns a connection for the server to accept in a caller's name. The gateway
// must have secured the caller's own, and had it counted.
func Relayed(pipe net.Conn, caller *peer.Peer) net.Conn { return relayed{pipe, caller} }

type relayed struct {
	net.Conn
	caller *peer.Peer
}

func (r relayed) RemoteAddr() net.Addr { return r.caller.Addr }

// A Counted is a gateway's connection, which may be closed to make room for another.
type Counted struct {
	conn        *conn
	headerBytes atomic.Int64 // read since the last request
}

// Count counts a connection until Release, if there is room. It counts as three, with the two ends of its relay.
func (m *Meter) Count(raw net.Conn) (_ *Counted, hasRoom bool) {
	c := newConn(m, raw)
	return &Counted{conn: c}, c.admit(3) == nil
}

// NoteRead charges for bytes that were read between requests, and so are headers, once they are more than usual.
func (c *Counted) NoteRead(bytes int) {
	const usualBytes = 2 * MaxHeaderBytes // TLS reads on into the body.
	if _, isIdle := c.conn.idle.get(); !isIdle {
		return
	}
	if total := c.headerBytes.Add(int64(bytes)); total > usualBytes {
		c.conn.longHeaders.charge(headerMapCopies * total)
	}
}

// SetInUse says whether the connection has a request in progress.
func (c *Counted) SetInUse(inUse bool) {
	c.endHeaders()
	if inUse {
		c.conn.idle.end()
	} else {
		c.conn.idle.begin()
	}
}

// Release stops counting the connection.
func (c *Counted) Release() {
	c.endHeaders()
	c.conn.hold.Release()
}

func (c *Counted) endHeaders() {
	if c.headerBytes.Swap(0) > ReadableHeaderBytes {
		c.conn.longHeaders.endUnread()
	} else {
		c.conn.longHeaders.end()
	}
}
