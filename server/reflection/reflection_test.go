package reflection_test

import (
	"bytes"
	"context"
	"net"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/test/bufconn"

	"github.com/knightly/knightly/server/reflection"
)

func TestHostDescribesTheAPIWithCommentsAndItsOtherServicesToo(t *testing.T) {
	host, listener := grpc.NewServer(), bufconn.Listen(1<<16)
	healthpb.RegisterHealthServer(host, health.NewServer())
	if err := reflection.Register(host); err != nil {
		t.Fatal(err)
	}
	go host.Serve(listener) //nolint:errcheck // Calls would fail if it did.
	defer host.Stop()
	conn, err := grpc.NewClient("passthrough:///test", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	stream, err := reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	for symbol, want := range map[string]string{"knightly.v1.Query": "Where the piece starts", "grpc.health.v1.Health": "SERVING"} {
		asked := &reflectionpb.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: symbol}
		_ = stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: asked})
		response, err := stream.Recv()
		if files := response.GetFileDescriptorResponse().GetFileDescriptorProto(); len(files) == 0 || !bytes.Contains(files[0], []byte(want)) {
			t.Errorf("the description of %s lacks %q: %v", symbol, want, err)
		}
	}
}

func TestOlderToolsAreServedToo(t *testing.T) {
	host := grpc.NewServer()
	if err := reflection.Register(host); err != nil {
		t.Fatal(err)
	}
	if _, isServed := host.GetServiceInfo()["grpc.reflection.v1alpha.ServerReflection"]; !isServed {
		t.Error("the host does not serve v1alpha")
	}
}
