package e2e

import (
	"net"
	"strings"
	"testing"

	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

func TestCommandsSayThatAServerLacksRouteService(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	older := grpc.NewServer()
	pb.RegisterSolverServiceServer(older, pb.UnimplementedSolverServiceServer{})
	go func() { _ = older.Serve(listener) }() // It ends when the server is stopped.
	t.Cleanup(older.Stop)

	for name, list := range map[string]string{"matrix": "--targets", "nearest": "--targets", "tour": "--stops"} {
		cmd := knightly(t, name, "--pieces", "N", "--start", "0,0", list, "1,2", "--server", listener.Addr().String())
		said, _ := cmd.CombinedOutput() // The exit status is checked below.
		if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(said), "has no RouteService") {
			t.Errorf("%s ended with %v, and said %q", name, cmd.ProcessState, said)
		}
	}
}
