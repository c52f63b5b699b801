package rpc

import (
	"context"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
)

// PeerName names the caller of a call by the subject of its client certificate, or else by its connection.
func PeerName(ctx context.Context) string {
	p, ok := peer.FromContext(ctx)
	if !ok || p.Addr == nil {
		return ""
	}
	if info, ok := p.AuthInfo.(credentials.TLSInfo); ok && len(info.State.VerifiedChains) > 0 {
		if subject := info.State.VerifiedChains[0][0].Subject.String(); subject != "" {
			return "certificate " + subject
		}
	}
	return "connection " + p.Addr.String()
}
