package rpc

import "time"

// HeartbeatHeader, set to "true", asks for a response on SolveBatch every HeartbeatInterval.
const (
	HeartbeatHeader   = "knightly-heartbeat"
	HeartbeatInterval = time.Second
)

// ProgressHeader, set to "true", also asks for a slow chunk's results so far, every ProgressInterval.
const (
	ProgressHeader   = "knightly-progress"
	ProgressInterval = 250 * time.Millisecond
)

// FirstHeartbeat is how soon a slow stream of responses shows that it is in hand, so that its caller does not also ask elsewhere.
const FirstHeartbeat = 50 * time.Millisecond
