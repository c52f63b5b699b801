package rpc

import "time"

// HeartbeatHeader, set to "true", asks for a response on SolveBatch every HeartbeatInterval.
const (
	HeartbeatHeader   = "knightly-heartbeat"
	HeartbeatInterval = time.Second
)
