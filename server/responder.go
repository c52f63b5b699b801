package server

import (
	"sync"

	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/serverside"
	"github.com/knightly/knightly/internal/solver"
)

// A responder collects the results of one SolveBatch call, and sends them.
//
// If the caller asked for heartbeats, it sends those too. If the caller asked
// for progress, they come more often during a chunk, with its results so far.
type responder struct {
	stream        stream
	frames        frameStream
	wantsProgress bool

	heartbeat *heartbeat // nil if the caller wants none

	// sending has an element from the taking of a response until it has been sent, which keeps responses in order.
	sending chan struct{}
	failure error // is the error of a send, whose results are then lost; sending guards it

	// Of the chunk in hand. Both pointers are nil between chunks.
	mu      sync.Mutex
	tag     string
	reply   *serverside.Reply
	session *solver.Session
}

func startResponder(st stream, frames frameStream) *responder {
	r := &responder{
		stream: st, frames: frames, wantsProgress: st.hasHeader(rpc.ProgressHeader), sending: make(chan struct{}, 1),
	}
	if r.wantsProgress || st.hasHeader(rpc.HeartbeatHeader) {
		r.heartbeat = st.startHeartbeat(rpc.HeartbeatInterval, func(*heartbeat) error {
			return r.send(r.takeHeartbeat)
		})
	}
	return r
}

// startChunk collects results in reply until endChunk.
func (r *responder) startChunk(tag string, reply *serverside.Reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tag, r.reply, r.session = tag, reply, r.stream.session
	if r.wantsProgress {
		r.heartbeat.restart(rpc.ProgressInterval)
	}
}

func (r *responder) endChunk() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forgetChunk()
}

// forgetChunk needs r.mu.
func (r *responder) forgetChunk() {
	if r.wantsProgress && r.reply != nil {
		r.heartbeat.restart(rpc.HeartbeatInterval)
	}
	r.tag, r.reply, r.session = "", nil, nil
}

// add lets addResults add to the response. It returns the size of the results not yet sent.
func (r *responder) add(addResults func(*serverside.Reply)) (unsentBytes int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	addResults(r.reply)
	return r.reply.Size()
}

// sendResults sends the results so far. Unless more are to follow, that ends the chunk.
func (r *responder) sendResults(more bool) error {
	return r.stream.send(func() error {
		return r.send(func() *rpc.Frame {
			if !more {
				defer r.forgetChunk()
			}
			return r.takeResults(more)
		})
	})
}

// takeResults needs r.mu.
func (r *responder) takeResults(more bool) *rpc.Frame {
	return r.reply.Take(serverside.Envelope{Tag: r.tag, More: more, Queued: r.wantsProgress && r.session.HasWaited()})
}

// takeHeartbeat needs r.mu.
func (r *responder) takeHeartbeat() *rpc.Frame {
	if r.wantsProgress && r.reply != nil {
		return r.takeResults(true)
	}
	return new(serverside.Reply).Take(serverside.Envelope{More: true})
}

// send sends the response that take returns, under r.mu, once no other is being sent.
func (r *responder) send(take func() *rpc.Frame) error {
	r.sending <- struct{}{}
	defer func() { <-r.sending }()
	if r.failure != nil {
		return r.failure
	}
	r.mu.Lock()
	response := take()
	r.mu.Unlock()
	defer response.Reset()
	r.failure = rpc.Internal() // in case of a panic
	r.failure = r.frames.send(response)
	return r.failure
}
