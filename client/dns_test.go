package client_test

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"google.golang.org/grpc"

	"github.com/knightly/knightly/client"
)

// A mockDNS serves the addresses of its replicas on loopback. They are 127.0.0.N, but are dialled in memory.
type mockDNS struct {
	t      *testing.T
	socket net.PacketConn

	mu       sync.Mutex
	records  map[string][]netip.Addr
	replicas map[netip.Addr]*replica
}

func newMockDNS(t *testing.T) *mockDNS {
	socket, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	d := &mockDNS{t: t, socket: socket, records: map[string][]netip.Addr{}, replicas: map[netip.Addr]*replica{}}
	var serving sync.WaitGroup
	serving.Go(d.serve)
	t.Cleanup(func() {
		_ = socket.Close()
		serving.Wait()
	})
	return d
}

func (d *mockDNS) serve() {
	packet := make([]byte, 1500)
	for {
		n, from, err := d.socket.ReadFrom(packet)
		if err != nil {
			return
		}
		var message dnsmessage.Message
		if message.Unpack(packet[:n]) != nil {
			continue
		}
		message.Response, message.Authoritative, message.Answers = true, true, d.answers(message.Questions[0])
		if response, err := message.Pack(); err == nil {
			_, _ = d.socket.WriteTo(response, from)
		}
	}
}

func (d *mockDNS) answers(question dnsmessage.Question) (answers []dnsmessage.Resource) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, address := range d.records[question.Name.String()] {
		if question.Type == dnsmessage.TypeA {
			header := dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET}
			body := &dnsmessage.AResource{A: address.As4()}
			answers = append(answers, dnsmessage.Resource{Header: header, Body: body})
		}
	}
	return answers
}

// add starts a replica under a name.
func (d *mockDNS) add(name string) *replica {
	d.mu.Lock()
	defer d.mu.Unlock()
	r, address := newReplica(d.t), netip.AddrFrom4([4]byte{127, 0, 0, byte(2 + len(d.replicas))})
	go r.host.Serve(r.listener) //nolint:errcheck // Calls would fail if it did.
	d.t.Cleanup(r.host.Stop)
	d.replicas[address] = r
	d.records[name] = append(d.records[name], address)
	return r
}

// stopOldest stops a name's first replica, and takes its record away.
func (d *mockDNS) stopOldest(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.replicas[d.records[name][0]].host.Stop()
	d.records[name] = d.records[name][1:]
}

func (d *mockDNS) target(name string) string {
	return "dns://" + d.socket.LocalAddr().String() + "/" + name + ":50051"
}

func (d *mockDNS) dial(ctx context.Context, address string) (net.Conn, error) {
	parsed, _ := netip.ParseAddrPort(address)
	d.mu.Lock()
	r := d.replicas[parsed.Addr()]
	d.mu.Unlock()
	if r == nil {
		return nil, errors.New("no such replica")
	}
	return r.listener.DialContext(ctx)
}

func TestBatchFollowsDNS(t *testing.T) {
	const first, second = "first.knightly.test.", "second.knightly.test."
	dns := newMockDNS(t)
	awaited := []*replica{dns.add(first), dns.add(first), dns.add(second), dns.add(second)}
	c, err := client.Dial(dns.target(first)+","+dns.target(second), client.WithGRPC(grpc.WithContextDialer(dns.dial)))
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()

	// Each step is taken once the replicas of the step before have all had work.
	steps := []func() []*replica{
		func() []*replica { // every replica is replaced at once
			for _, name := range []string{first, first, second, second} {
				dns.stopOldest(name)
			}
			return []*replica{dns.add(first), dns.add(second)}
		},
	}
	if !testing.Short() {
		steps = append(steps, func() []*replica { return []*replica{dns.add(first)} })
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // only to end a test that has failed
	defer cancel()
	for _, err := range c.SolveQueries(ctx, counting(-1)) {
		switch {
		case err != nil:
			t.Fatalf("with %d steps to go: %v", len(steps), err)
		case len(awaited) > 0 && awaited[0].items.Load() > 0:
			awaited = awaited[1:]
		case len(awaited) > 0:
		case len(steps) > 0:
			awaited, steps = steps[0](), steps[1:]
		default:
			return
		}
	}
}

// useAsSystemResolver has the process ask d for every name until the test ends.
func (d *mockDNS) useAsSystemResolver() {
	system := net.DefaultResolver
	d.t.Cleanup(func() { net.DefaultResolver = system })
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "udp", d.socket.LocalAddr().String())
	}
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: dial}
}

func TestEverySpellingOfANameIsLookedUpAgain(t *testing.T) {
	const name = "replicas.knightly.test."
	for _, spelling := range []string{"NAME", "NAME:50051", "dns:NAME:50051", "dns:///NAME", "dns:NAME:1,dns:NAME:2"} {
		t.Run(spelling, func(t *testing.T) {
			dns := newMockDNS(t)
			dns.useAsSystemResolver()
			dns.add(name)
			address := strings.ReplaceAll(spelling, "NAME", name)
			c, err := client.Dial(address, client.WithGRPC(grpc.WithContextDialer(dns.dial)))
			if err != nil {
				t.Fatal(err)
			}
			defer c.Close()
			// gRPC's own resolver would wait 30 s before it asked again.
			for range 2 {
				if _, err := c.SolveQuery(t.Context(), oneKingMove, client.WithPatience(10*time.Second)); err != nil {
					t.Fatal(err)
				}
				dns.stopOldest(name)
				dns.add(name)
			}
		})
	}
}

func TestNameThatDNSLacksIsLeftToTheCallersDialer(t *testing.T) {
	newMockDNS(t).useAsSystemResolver()
	askSlowly(t, dialTarget(t, "unknown.knightly.test.:0", []*replica{newReplica(t)}), 1)
}
