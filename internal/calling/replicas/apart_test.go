package replicas_test

import (
	"context"
	"net"
	"testing"
	"testing/synctest"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/test/bufconn"

	"github.com/knightly/knightly/internal/calling/replicas"
)

// serveNamed starts a server that gives its name in the header of each response.
func serveNamed(t *testing.T, name string) *bufconn.Listener {
	sign := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		_ = grpc.SetHeader(ctx, metadata.Pairs("name", name))
		return handle(ctx, request)
	}
	host, listener := grpc.NewServer(grpc.UnaryInterceptor(sign)), bufconn.Listen(1<<16)
	healthpb.RegisterHealthServer(host, health.NewServer())
	go host.Serve(listener) //nolint:errcheck // Calls would fail if it did.
	t.Cleanup(host.Stop)
	return listener
}

func TestCallsThatAreApartAvoidEachOtherWhateverComesBetween(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listeners := map[string]*bufconn.Listener{"a": serveNamed(t, "a"), "b": serveNamed(t, "b")}
		dial := func(ctx context.Context, name string) (net.Conn, error) { return listeners[name].DialContext(ctx) }
		conn, err := replicas.New([]string{"passthrough:///a", "passthrough:///b"},
			[]grpc.DialOption{grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithContextDialer(dial)})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		ask := func(ctx context.Context) (name string) {
			var header metadata.MD
			_, err := healthpb.NewHealthClient(conn).Check(ctx, &healthpb.HealthCheckRequest{}, grpc.Header(&header))
			if err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
			return header.Get("name")[0]
		}
		ask(t.Context()) // These connect to both replicas, and check them.
		ask(t.Context())

		apart := replicas.Apart(t.Context())
		first := ask(apart)
		ask(t.Context()) // It is now the first replica's turn again.
		if second := ask(apart); second == first {
			t.Errorf("both calls went to %s", first)
		}
	})
}
