package client_test

import (
	"net"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/server"
)

// BenchmarkUnaryThroughDial includes the choice between two replicas, which calls on the bare stub do not make.
func BenchmarkUnaryThroughDial(b *testing.B) {
	service, err := server.New(server.Config{})
	if err != nil {
		b.Fatal(err)
	}
	host := grpc.NewServer(service.Options()...)
	service.Register(host)
	defer host.Stop()
	var addresses []string
	for range 2 {
		listener, err := new(net.ListenConfig).Listen(b.Context(), "tcp", "127.0.0.1:0")
		if err != nil {
			b.Fatal(err)
		}
		go host.Serve(listener) //nolint:errcheck // Calls would fail if it did.
		addresses = append(addresses, listener.Addr().String())
	}
	c, err := client.Dial(strings.Join(addresses, ","))
	if err != nil {
		b.Fatal(err)
	}
	defer c.Close()

	b.ReportAllocs()
	b.SetParallelism(32)
	b.RunParallel(func(calls *testing.PB) {
		for calls.Next() {
			if _, err := c.SolveQuery(b.Context(), oneKingMove); err != nil {
				b.Error(err)
				return
			}
		}
	})
}
