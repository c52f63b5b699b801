package xds

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	clusterpb "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	endpointpb "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	listenerpb "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	discoverypb "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"github.com/envoyproxy/go-control-plane/pkg/cache/types"
	"github.com/envoyproxy/go-control-plane/pkg/cache/v3"
	"github.com/envoyproxy/go-control-plane/pkg/resource/v3"
	xdsserver "github.com/envoyproxy/go-control-plane/pkg/server/v3"
	"google.golang.org/grpc"
	grpcxds "google.golang.org/grpc/xds"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/server"
)

const (
	nodeID = "test"

	bootstrapJSON = `{
		"node": {"id": %q},
		"xds_servers": [{"server_uri": %q, "channel_creds": [{"type": "insecure"}]}]
	}`

	// The listener routes batches to the cluster "batches", and all other calls to the cluster "others".
	listenerJSON = `{"name": "knightly", "apiListener": {"apiListener": {
		"@type":
			"type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager",
		"httpFilters": [{"name": "router", "typedConfig": {
			"@type": "type.googleapis.com/envoy.extensions.filters.http.router.v3.Router"
		}}],
		"routeConfig": {"virtualHosts": [{"domains": ["*"], "routes": [
			{"match": {"path": "/knightly.v1.SolverService/SolveBatch"}, "route": {"cluster": "batches"}},
			{"match": {"prefix": ""}, "route": {"cluster": "others"}}
		]}]}
	}}}`

	clusterJSON = `{"name": %q, "type": "EDS", "edsClusterConfig": {"edsConfig": {"ads": {}}}}`

	assignmentJSON = `{"clusterName": %q, "endpoints": [
		{"locality": {"zone": "here"}, "loadBalancingWeight": 1, "lbEndpoints": [%s]}
	]}`

	endpointJSON = `{"endpoint": {"address": {"socketAddress": {"address": "127.0.0.1", "portValue": %d}}}}`
)

// serve runs host on a free port of loopback until the test ends.
func serve(t *testing.T, host *grpc.Server) *net.TCPAddr {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go host.Serve(listener) //nolint:errcheck // Calls would fail if it did.
	t.Cleanup(host.Stop)
	return listener.Addr().(*net.TCPAddr)
}

// A replica is a Knightly server that counts the items it answers.
type replica struct {
	host  *grpc.Server
	port  int
	items atomic.Int64
}

func startReplica(t *testing.T) *replica {
	r := new(replica)
	service, err := server.New(server.Config{Observe: func(count server.Count) { r.items.Add(int64(count.Items)) }})
	if err != nil {
		t.Fatal(err)
	}
	r.host = grpc.NewServer(service.Options()...)
	service.Register(r.host)
	r.port = serve(t, r.host).Port
	return r
}

// A controlPlane tells its clients which replicas are in each cluster.
type controlPlane struct {
	t         *testing.T
	address   string
	snapshots cache.SnapshotCache
	version   int
}

func startControlPlane(t *testing.T) *controlPlane {
	snapshots := cache.NewSnapshotCache(false, cache.IDHash{}, nil)
	host := grpc.NewServer()
	discoverypb.RegisterAggregatedDiscoveryServiceServer(host, xdsserver.NewServer(t.Context(), snapshots, nil))
	return &controlPlane{t: t, address: serve(t, host).String(), snapshots: snapshots}
}

func (p *controlPlane) publish(clusters map[string][]*replica) {
	resources := map[resource.Type][]types.Resource{}
	add := func(kind resource.Type, message proto.Message, text string) {
		if err := protojson.Unmarshal([]byte(text), message); err != nil {
			p.t.Fatal(err)
		}
		resources[kind] = append(resources[kind], message)
	}
	add(resource.ListenerType, new(listenerpb.Listener), listenerJSON)
	for name, replicas := range clusters {
		var endpoints []string
		for _, r := range replicas {
			endpoints = append(endpoints, fmt.Sprintf(endpointJSON, r.port))
		}
		assignment := fmt.Sprintf(assignmentJSON, name, strings.Join(endpoints, ","))
		add(resource.ClusterType, new(clusterpb.Cluster), fmt.Sprintf(clusterJSON, name))
		add(resource.EndpointType, new(endpointpb.ClusterLoadAssignment), assignment)
	}
	p.version++
	snapshot, err := cache.NewSnapshot(fmt.Sprint(p.version), resources)
	if err != nil {
		p.t.Fatal(err)
	}
	if err := p.snapshots.SetSnapshot(p.t.Context(), nodeID, snapshot); err != nil {
		p.t.Fatal(err)
	}
}

// dial returns a client whose xds resolver asks p.
func (p *controlPlane) dial(address string) *client.Client {
	builder, err := grpcxds.NewXDSResolverWithConfigForTesting(fmt.Appendf(nil, bootstrapJSON, nodeID, p.address))
	if err != nil {
		p.t.Fatal(err)
	}
	c, err := client.Dial(address, client.WithGRPC(grpc.WithResolvers(builder)))
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = c.Close() })
	return c
}

var oneKingMove = client.Query{Piece: client.Pieces("K"), Target: client.Square{Row: 1}}

func endlessQueries(yield func(client.Query) bool) {
	for yield(oneKingMove) {
		continue
	}
}

// failingAfterAMinute returns a context whose deadline serves only to end a test that has failed.
func failingAfterAMinute(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func TestCallsFollowTheMeshsRoutes(t *testing.T) {
	first, second, forBatches := startReplica(t), startReplica(t), startReplica(t)
	plane := startControlPlane(t)
	plane.publish(map[string][]*replica{"others": {first, second}, "batches": {forBatches}})
	c, ctx := plane.dial("xds:///knightly"), failingAfterAMinute(t)

	for first.items.Load() == 0 || second.items.Load() == 0 {
		if result, err := c.SolveQuery(ctx, oneKingMove); err != nil || result.Moves != 1 {
			t.Fatalf("got %+v, %v", result, err)
		}
	}
	if items := forBatches.items.Load(); items > 0 {
		t.Errorf("the cluster for batches answered %d unary calls", items)
	}
}

func TestBatchMovesToTheReplicaThatTheMeshNames(t *testing.T) {
	other, old, replacement := startReplica(t), startReplica(t), startReplica(t)
	plane := startControlPlane(t)
	plane.publish(map[string][]*replica{"others": {other}, "batches": {old}})

	isReplaced := false
	for result, err := range plane.dial("xds:///knightly").SolveQueries(failingAfterAMinute(t), endlessQueries) {
		if err != nil || result.Moves != 1 {
			t.Fatalf("got %+v, %v", result, err)
		}
		if !isReplaced {
			old.host.Stop()
			plane.publish(map[string][]*replica{"others": {other}, "batches": {replacement}})
			isReplaced = true
		}
		if replacement.items.Load() > 0 {
			break
		}
	}
	if items := other.items.Load(); items > 0 {
		t.Errorf("the cluster for other calls answered %d items of the batch", items)
	}
}
