package gateway

import (
	"context"
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// untilHangUp returns a context that ends if the peer closes conn. net/http notices that only once it has
// read all that was sent, and a body is left unread while it waits its turn, or its last chunk is solved.
func untilHangUp(ctx context.Context, conn net.Conn) (_ context.Context, stop func()) {
	const interval = 250 * time.Millisecond
	ctx, cancel := context.WithCancel(ctx)
	watch := time.AfterFunc(interval, func() {
		defer cancel()
		for ctx.Err() == nil && !hasHungUp(conn) {
			select {
			case <-time.After(interval):
			case <-ctx.Done():
			}
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel()
	}
}

func hasHungUp(conn net.Conn) bool {
	socket, isSocket := conn.(syscall.Conn)
	if !isSocket {
		return false
	}
	polled := []unix.PollFd{{Events: unix.POLLRDHUP}}
	raw, err := socket.SyscallConn()
	if err == nil {
		err = raw.Control(func(descriptor uintptr) {
			polled[0].Fd = int32(descriptor)
			_, _ = unix.Poll(polled, 0) // After a failure there are no events.
		})
	}
	return err != nil || polled[0].Revents != 0
}
