package server

import (
	"slices"
	"time"

	"google.golang.org/grpc/metadata"

	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/serverside"
)

// A responder sends the responses of one SolveBatch call: its results, and
// heartbeats if the caller asked for them. By their absence a caller can tell a
// frozen server from a busy one, even through a proxy.
type responder struct {
	stream *stream
	frames frameStream

	sending  chan struct{} // held during a send, since gRPC allows one at a time
	stopping chan struct{}
	stopped  chan struct{} // nil without heartbeats
}

func startResponder(st *stream, frames frameStream) *responder {
	r := &responder{stream: st, frames: frames, sending: make(chan struct{}, 1)}
	if slices.Contains(metadata.ValueFromIncomingContext(st.ctx, rpc.HeartbeatHeader), "true") {
		r.stopping, r.stopped = make(chan struct{}), make(chan struct{})
		go r.sendHeartbeats()
	}
	return r
}

// stop returns once no heartbeat is being sent.
func (r *responder) stop() {
	if r.stopped == nil {
		return
	}
	close(r.stopping)
	// A heartbeat may be stuck behind a caller who does not read. As a send, this wait is subject to the idle limit.
	_ = r.stream.enter(sending)
	<-r.stopped
}

func (r *responder) sendHeartbeats() {
	defer close(r.stopped)
	var err error
	defer r.stream.server.recoverInto(r.stream.ctx, &err)
	for tick := time.Tick(rpc.HeartbeatInterval); err == nil; {
		select {
		case <-tick:
			err = r.sendFrame(new(serverside.Reply).Take("", true))
		case <-r.stopping:
			return
		}
	}
}

// send sends results, and lets go of their frame.
func (r *responder) send(response *rpc.Frame) error {
	return r.stream.send(func() error { return r.sendFrame(response) })
}

func (r *responder) sendFrame(response *rpc.Frame) error {
	defer response.Reset()
	r.sending <- struct{}{}
	defer func() { <-r.sending }()
	return r.frames.send(response)
}
