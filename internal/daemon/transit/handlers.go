package transit

import (
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/rpc"
)

// Registrar returns a registrar whose services tell the meter what they receive and send.
// Interceptors could not, because gRPC receives a unary request before it runs them.
func (m *Meter) Registrar(host grpc.ServiceRegistrar) grpc.ServiceRegistrar {
	return registrar{host, m}
}

type registrar struct {
	host  grpc.ServiceRegistrar
	meter *Meter
}

// ShareGate is called by the service as it is registered.
func (r registrar) ShareGate(gate *admission.Gate) { r.meter.gate = gate }

func (r registrar) RegisterService(description *grpc.ServiceDesc, service any) {
	metered := *description
	metered.Methods, metered.Streams = slices.Clone(description.Methods), slices.Clone(description.Streams)
	for i, method := range metered.Methods {
		metered.Methods[i].Handler = meterUnary(method.Handler)
	}
	for i, stream := range metered.Streams {
		metered.Streams[i].Handler = meterStream(stream.Handler)
	}
	r.host.RegisterService(&metered, service)
}

func meterUnary(handle grpc.MethodHandler) grpc.MethodHandler {
	return func(service any, ctx context.Context, receive func(any) error, intercept grpc.UnaryServerInterceptor) (any,
		error) {
		c := callOf(ctx)
		if err := c.startHandler(ctx); err != nil {
			return nil, err
		}
		response, err := handle(service, ctx, func(request any) error {
			err := c.receive(receive, request)
			if err != nil {
				c.conn.meter.Refused(c.conn.RemoteAddr(), c.caller, err)
			}
			return err
		}, intercept)
		if err != nil {
			return nil, c.outcome(err)
		}
		return response, c.beforeSend(sizeOf(response))
	}
}

func meterStream(handle grpc.StreamHandler) grpc.StreamHandler {
	return func(service any, stream grpc.ServerStream) error {
		c := callOf(stream.Context())
		if err := c.startHandler(stream.Context()); err != nil {
			return err
		}
		return c.outcome(handle(service, meteredStream{stream, c}))
	}
}

type meteredStream struct {
	grpc.ServerStream
	call *call
}

func (s meteredStream) RecvMsg(request any) error {
	return s.call.receive(s.ServerStream.RecvMsg, request)
}

func (s meteredStream) SendMsg(response any) error {
	if err := s.call.beforeSend(sizeOf(response)); err != nil {
		return err
	}
	return s.ServerStream.SendMsg(response)
}

func sizeOf(message any) int {
	if frame, ok := message.(*rpc.Frame); ok {
		return len(frame.Bytes())
	}
	return proto.Size(message.(proto.Message))
}
