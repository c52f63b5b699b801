package server

import "time"

// A heartbeat shows a caller that the server is alive, even through a proxy: by its absence
// the caller can tell a frozen server from a busy one. A nil heartbeat does nothing.
type heartbeat struct {
	stream            stream
	ticker            *time.Ticker
	stopping, stopped chan struct{}
}

// startHeartbeat calls beat on a goroutine of its own at each interval, until that fails or stop is called.
func (st stream) startHeartbeat(interval time.Duration, beat func(*heartbeat) error) *heartbeat {
	h := &heartbeat{
		stream: st, ticker: time.NewTicker(interval), stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
	go func() {
		defer close(h.stopped)
		var err error
		defer st.server.recoverInto(st.ctx, &err)
		for err == nil {
			select {
			case <-h.ticker.C:
				err = beat(h)
			case <-h.stopping:
				return
			}
		}
	}()
	return h
}

// restart begins a new interval, of the given length.
func (h *heartbeat) restart(interval time.Duration) {
	if h != nil {
		h.ticker.Reset(interval)
	}
}

// stop returns once no beat is being sent.
func (h *heartbeat) stop() {
	if h == nil {
		return
	}
	close(h.stopping)
	// A beat may be stuck behind a caller who does not read. As a send, this wait is subject to the idle limit.
	_ = h.stream.enter(sending)
	<-h.stopped
	h.ticker.Stop()
}
