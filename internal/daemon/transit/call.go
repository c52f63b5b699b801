package transit

import (
	"context"
	"sync"
	"time"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/rpc"
)

// A call is one stream of a connection, from its headers until gRPC has let go of
// it. That may be long after its handler has returned, if its caller does not read.
type call struct {
	conn   *conn
	caller string
	slot   admission.Hold // one of the meter's calls
	memory admission.Hold // for its messages in transit

	forRequest, forReader wait

	mu         sync.Mutex
	handlerCtx context.Context // nil until the handler starts
	refusal    error           // why the call was ended, if it was
	released   bool
	charged    int64

	inbound      messageScanner
	unreceived   []message // that have begun to arrive, oldest first
	receiving    bool      // the handler is waiting for the first of them
	outbound     messageScanner
	unwritten    []int64 // the sizes of the responses that gRPC has not yet written whole
	transitBytes int64   // of both lists
}

const (
	// freeBytes may be in transit without a charge, so that a small call is never refused for memory.
	freeBytes = 16 << 10

	// messageOverhead is charged for each message, so that a flood of empty ones counts too.
	messageOverhead = 32
)

var errNoRoom = rpc.Busy("this caller's share of the memory for messages in transit is in use; try again")

func newCall(conn *conn, caller string) *call {
	c := &call{conn: conn, caller: caller}
	c.slot = conn.meter.calls.NewHold(caller, c)
	c.memory = conn.meter.bytes.NewHold(caller, c)
	return c
}

// Waiting implements admission.Holder.
func (c *call) Waiting() (admission.Wait, time.Time) { return waitingFor(&c.forReader, &c.forRequest) }

func waitingFor(reader, request *wait) (admission.Wait, time.Time) {
	if since, waiting := reader.get(); waiting {
		return admission.ToRead, since
	}
	if since, waiting := request.get(); waiting {
		return admission.ToSend, since
	}
	return admission.NotWaiting, time.Time{}
}

// Evict implements admission.Holder.
func (c *call) Evict() { go c.evict() }

// evict ends the call. The only way to make gRPC drop the responses that it has
// queued is to close the connection, so that follows if they are not read soon.
func (c *call) evict() {
	c.mu.Lock()
	c.refuse(rpc.ErrEvicted)
	c.mu.Unlock()

	if since, waiting := c.forReader.get(); !waiting || time.Since(since) < admission.StallTime {
		time.Sleep(admission.StallTime)
	}
	c.mu.Lock()
	released := c.released
	c.mu.Unlock()
	if !released {
		c.conn.Evict()
	}
}

// refuse ends the call, or has it end as soon as its handler starts. It needs c.mu.
func (c *call) refuse(err error) {
	if c.refusal != nil {
		return
	}
	c.refusal = err
	if c.handlerCtx != nil {
		go rpc.EndCall(c.handlerCtx, err) // gRPC may be holding its own locks on this goroutine
	}
}

// refuseUnlessEnded reports whether the call was still in progress, and so ends with err.
func (c *call) refuseUnlessEnded(err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.released {
		c.refuse(err)
	}
	return !c.released
}

// release lets go of all that the call holds.
func (c *call) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.released = true
	c.slot.Release()
	if c.charged > 0 {
		c.memory.Release()
	}
}

// settle charges for what is in transit now, or else refuses the call. It needs c.mu.
func (c *call) settle() {
	bytes := c.transitBytes
	if c.receiving && len(c.unreceived) > 0 {
		bytes += c.unreceived[0].inflated
	}
	if bytes <= freeBytes {
		bytes = 0
	}
	switch {
	case c.released, bytes == c.charged, c.refusal != nil && bytes > c.charged:
	case c.memory.Resize(bytes):
		c.charged = bytes
	default:
		c.refuse(errNoRoom)
	}
}

// arrived charges for each message in full as it begins, so that one without room is refused unread.
func (c *call) arrived(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refusal != nil {
		return
	}
	if c.receiving {
		c.forRequest.begin()
	}
	c.inbound.scan(data, c.requestBegun, c.requestEnded)
	c.settle()
}

func (c *call) requestBegun(m message) {
	if m.bytes > int64(c.conn.meter.limits.MessageBytes) {
		m = message{} // gRPC will refuse it, in words that say why
	}
	c.unreceived = append(c.unreceived, m)
	c.transitBytes += m.bytes + messageOverhead
}

// requestEnded notes the size with which a gzipped message ends. sizeCheckedGzip holds the message to it.
func (c *call) requestEnded(tail uint32) {
	if last := len(c.unreceived) - 1; last >= 0 && c.unreceived[last].compressed {
		c.unreceived[last].inflated = min(int64(tail), int64(c.conn.meter.limits.MessageBytes))
	}
}

func (c *call) written(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outbound.scan(data, func(message) {}, func(uint32) {
		if len(c.unwritten) > 0 {
			c.transitBytes -= c.unwritten[0]
			c.unwritten = c.unwritten[1:]
		}
	})
	if len(c.unwritten) > 0 {
		c.forReader.begin()
	} else {
		c.forReader.end()
	}
	c.settle()
}

// startHandler fails if the call has been refused already.
func (c *call) startHandler(ctx context.Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.handlerCtx = ctx
	return c.refusal
}

// receive runs a handler's receive. From then on the message is the service's to account for.
func (c *call) receive(operation func(message any) error, message any) error {
	c.mu.Lock()
	c.receiving = true
	c.forRequest.begin()
	c.settle()
	refusal := c.refusal
	c.mu.Unlock()
	if refusal != nil {
		return refusal
	}

	err := operation(message)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.receiving = false
	c.forRequest.end()
	if err == nil && len(c.unreceived) > 0 {
		c.transitBytes -= c.unreceived[0].bytes + messageOverhead
		c.unreceived = c.unreceived[1:]
	}
	c.settle()
	if c.refusal != nil {
		return c.refusal
	}
	return err
}

// beforeSend charges for a response until gRPC has written it. If that fails, it must not be sent.
func (c *call) beforeSend(bytes int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refusal != nil {
		return c.refusal
	}
	if len(c.unwritten) == 0 {
		c.forReader.begin()
	}
	charge := int64(bytes) + messageOverhead
	c.unwritten = append(c.unwritten, charge)
	c.transitBytes += charge
	c.settle()
	return c.refusal
}

// outcome returns the error for a handler that returned err: one that was refused sees only that its call has ended.
func (c *call) outcome(err error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.refusal != nil {
		return c.refusal
	}
	return err
}
