package rpc

import "google.golang.org/grpc"

// InProcess marks a connection whose server is in the same process. The server's connection
// embeds it, and so a client can tell without importing the server, and with no public method.
type InProcess struct{}

func (InProcess) inProcess() {}

// IsInProcess reports whether conn embeds InProcess, however indirectly.
func IsInProcess(conn grpc.ClientConnInterface) bool {
	_, isMarked := conn.(interface{ inProcess() })
	return isMarked
}
