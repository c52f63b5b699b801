//go:build !linux

package gateway

import (
	"context"
	"net"
)

// untilHangUp returns ctx, since this system tells of a peer that has closed only once all that it sent has been read.
func untilHangUp(ctx context.Context, _ net.Conn) (_ context.Context, stop func()) {
	return ctx, func() {}
}
