package daemon

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	grpcreflection "google.golang.org/grpc/reflection"

	"github.com/knightly/knightly/internal/command"
	"github.com/knightly/knightly/internal/daemon/gateway"
	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/loopback"
	"github.com/knightly/knightly/server"
	"github.com/knightly/knightly/server/reflection"
)

type daemon struct {
	config       *config
	log          *slog.Logger
	metrics      *metrics               // nil without an admin address
	tracing      *tracing               // nil unless OTEL_* asks for it
	tokens       *tokens                // nil without a token file
	certificates *reloader[*tls.Config] // nil without TLS
	gateway      *gateway.Gateway       // nil without an HTTP address
	refusals     *refusals
	meter        *transit.Meter
	service      *server.Server
	health       *health.Server
	host         *grpc.Server

	stopping chan struct{}
}

func newDaemon(c *config, log *slog.Logger) (*daemon, error) {
	d := &daemon{config: c, log: log, refusals: newRefusals(log), health: health.NewServer(), stopping: make(chan struct{})}
	serviceConfig := server.Config{Limits: c.limits, Logger: log, Caller: transit.Caller}
	if c.adminListen != "" {
		d.metrics = newMetrics()
		serviceConfig.Observe = d.metrics.countItems
	}
	var err error
	d.service, err = server.New(serviceConfig)
	if err != nil {
		return nil, err
	}
	d.tracing, err = newTracing(log)
	if err != nil {
		return nil, err
	}
	if c.tokenFile != "" {
		d.tokens, err = newTokens(c.tokenFile, log)
		if err != nil {
			return nil, err
		}
	}
	options, err := d.hostOptions()
	if err != nil {
		return nil, err
	}

	d.host = grpc.NewServer(options...)
	registrar := d.meter.Registrar(d.host)
	d.service.Register(registrar)
	for service := range d.host.GetServiceInfo() {
		d.health.SetServingStatus(service, healthpb.HealthCheckResponse_SERVING)
	}
	healthpb.RegisterHealthServer(registrar, d.health)
	if err := reflection.Register(meteredHost{registrar, d.host}); err != nil {
		return nil, err
	}
	return d, nil
}

// A meteredHost is the gRPC server, with its services registered through the meter.
type meteredHost struct {
	grpc.ServiceRegistrar
	grpcreflection.ServiceInfoProvider
}

func (d *daemon) hostOptions() ([]grpc.ServerOption, error) {
	security := insecure.NewCredentials()
	if d.config.tlsCert != "" {
		var err error
		d.certificates, err = newCertificates(d.config, d.log)
		if err != nil {
			return nil, err
		}
		security = credentials.NewTLS(reloadingTLS(d.certificates, "h2"))
	}
	limits := d.config.limits
	d.meter = transit.New(transit.Limits{
		Connections: d.config.connections, Calls: d.config.calls,
		Bytes: limits.MemoryBytes / 4, MessageBytes: rpc.ReceiveLimit(limits.MessageBytes),
	}, d.nameCaller)
	d.meter.Refused = d.refusals.note

	// HTTP/2 allows more streams than the service does, so that a stream past the
	// service's limit reaches it and is refused, and does not queue in the client.
	const unaryCallsPerConnection = 1000
	options := slices.Concat(d.interceptors(), d.service.Options(), d.meter.Options(security))
	options = append(options,
		grpc.MaxConcurrentStreams(uint32(min(limits.Streams, 1<<30))+unaryCallsPerConnection),
		// Workers keep their grown stacks from one unary call to the next.
		grpc.NumStreamWorkers(uint32(32*runtime.GOMAXPROCS(0))),
		grpc.ConnectionTimeout(10*time.Second),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
		// A proxy whose own caller has paused stops reading its socket, and answers no
		// pings. The timeout covers both, so it must not cut in before the idle limit.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute, Timeout: limits.Idle + 20*time.Second}))
	if d.tracing != nil {
		options = append(options, d.tracing.option())
	}
	return options, nil
}

// run serves until ctx ends, and then drains. It writes only the playground's URL to output.
func (d *daemon) run(ctx context.Context, output io.Writer) error {
	listener, err := listen(ctx, d.config.listen)
	if err != nil {
		return err
	}
	defer listener.Close() // which removes a socket's file
	failed := make(chan error, 3)
	if d.config.servesHTTP() {
		d.gateway, err = d.newGateway(listener.Addr())
		if err != nil {
			return err
		}
		httpListener, err := d.listenForHTTP(ctx)
		if err != nil {
			return fmt.Errorf("HTTP address: %w", err)
		}
		defer httpListener.Close()
		go func() { failed <- d.gateway.Serve(httpListener) }()
		d.warnIfExposed(httpListener.Addr().String())
		d.log.Info("serving JSON", "http", httpListener.Addr().String(), "origins", d.config.httpOrigins)
		if d.config.playground {
			fmt.Fprintln(output, "The playground is at", d.playgroundURL(httpListener.Addr()))
		}
	}
	if d.metrics != nil {
		adminListener, err := listen(ctx, d.config.adminListen)
		if err != nil {
			return fmt.Errorf("admin address: %w", err)
		}
		admin := &http.Server{Handler: d.adminHandler(), ReadHeaderTimeout: 10 * time.Second}
		defer admin.Close()
		go func() { failed <- admin.Serve(adminListener) }()
		d.log.Info("serving metrics", "admin", adminListener.Addr().String(), "pprof", d.config.pprof)
	}
	go func() { failed <- d.host.Serve(listener) }()
	d.announce(listener.Addr().String())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		d.drain(context.WithoutCancel(ctx))
		return nil
	}
}

func (d *daemon) security() (encrypted, authenticated bool) {
	return d.config.tlsCert != "", d.config.tokenFile != "" || d.config.tlsClientCA != ""
}

func (d *daemon) warnIfExposed(address string) {
	if encrypted, authenticated := d.security(); !loopback.Target(address) && (!encrypted || !authenticated) {
		d.log.Warn("listening beyond loopback without both TLS and authentication", "address", address, "tls", encrypted, "auth", authenticated)
	}
}

func (d *daemon) announce(address string) {
	d.warnIfExposed(address)
	encrypted, authenticated := d.security()
	d.log.Info("serving", "address", address, "version", command.Version(), "tls", encrypted, "auth", authenticated,
		"memory_budget", d.config.limits.MemoryBytes, "max_connections", d.config.connections, "max_calls", d.config.calls)
}

func (d *daemon) drain(ctx context.Context) {
	const (
		noticeTime = 100 * time.Millisecond // for health watchers to be told
		traceTime  = 2 * time.Second
	)
	d.log.Info("draining", "timeout", d.config.drainTimeout.String())
	ctx, cancel := context.WithTimeout(ctx, d.config.drainTimeout)
	defer cancel()

	d.health.Shutdown()
	time.AfterFunc(noticeTime, func() { close(d.stopping) })
	stopped := make(chan struct{})
	go func() {
		// GracefulStop closes the listener, so it comes after Drain: while calls finish,
		// a new health check can still connect and be told NOT_SERVING.
		if d.service.Drain(ctx) == nil && (d.gateway == nil || d.gateway.Shutdown(ctx) == nil) {
			d.host.GracefulStop()
			close(stopped)
		}
	}()
	select {
	case <-stopped:
	case <-ctx.Done():
		d.log.Warn("cutting off calls that outlasted the drain timeout")
	}
	if d.tracing != nil {
		ctx, cancel := context.WithTimeout(ctx, traceTime)
		defer cancel()
		d.tracing.flush(ctx)
	}
	// Stop is not called, because it could block behind GracefulStop. The process's
	// exit closes any connections that are left.
	d.log.Info("stopped")
}
