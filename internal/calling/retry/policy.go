// Package retry keeps a call going when a server fails, freezes or is busy.
// Solving has no side effects, so it is always safe to ask again.
//
// A server that fails says so, and a [Retrier] repeats the attempt after a pause.
// A server that freezes says nothing, and looks like one that is slow. [Hedge]
// gets past it by asking another replica as well, and a [Watchdog] ends an attempt
// that shows no sign of life for too long. gRPC's own retry is of no use here: it
// stops at a stream's first response, and it does not hedge.
//
// [Unary] and [Stream] put these together for any unary or server-streaming RPC.
// Only a batch, which keeps its streams for many requests, uses the parts directly.
package retry

import (
	"time"

	"github.com/knightly/knightly/internal/rpc"
)

// A Policy is what a caller may choose about how a call is tried again.
type Policy struct {
	// Patience is how long a call keeps trying while the service shows no sign of life.
	Patience time.Duration

	// FirstPatience replaces Patience until the service has answered for the first time.
	// Until then, a failure is more likely to be a wrong address than an outage.
	FirstPatience time.Duration

	// NoHedging keeps a slow attempt from getting rivals.
	NoHedging bool
}

const (
	// The pause after a failed attempt doubles from firstPause up to longestPause.
	firstPause   = 5 * time.Millisecond
	longestPause = 500 * time.Millisecond

	// A stream that has heartbeats may at first be silent for firstSilence, and never for more than longestSilence.
	firstSilence   = 4 * rpc.HeartbeatInterval
	longestSilence = 12 * rpc.HeartbeatInterval

	// answerDelay is how long a call waits for its first response before it also asks another replica.
	answerDelay = 300 * time.Millisecond

	// probeInterval is how often a call that has no heartbeats checks that the service is still there.
	probeInterval = time.Second

	// maxDoubtfulErrors is how many doubtful errors in a row end a call, since its request may be what causes them.
	maxDoubtfulErrors = 6
)
