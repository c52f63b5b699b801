package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

// A request is an HTTP request in progress. It is its own body and its own response
// writer, so that it can bound the size, the time and the memory of each message.
type request struct {
	http.ResponseWriter
	control *http.ResponseController
	config  *Config
	service *grpc.ClientConn
	caller  *peer.Peer
	account *transit.Account
	isBatch bool

	reading                sync.Mutex // held during a read, so that none outlasts the handler
	body                   io.Reader
	isBodyEnded            bool
	unparsed, mostUnparsed int // bytes that have been read since the last whole message

	mu      sync.Mutex
	failure error // the gateway's own refusal, which the generated code would hide
	isOver  bool  // its deadlines have been cut short
}

type requestKey struct{}

func requestOf(ctx context.Context) *request { return ctx.Value(requestKey{}).(*request) }

// metered runs each request within the server's limits.
func (g *Gateway) metered(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, given *http.Request) {
		conn := connectionFor(given)
		r := &request{
			ResponseWriter: w, control: http.NewResponseController(w), config: &g.config, caller: conn.peerOf(given),
			body: given.Body, isBatch: given.URL.Path == pb.SolverService_SolveBatch_FullMethodName,
		}
		ctx, cancel := context.WithCancel(context.WithValue(given.Context(), requestKey{}, r))
		defer cancel()
		var err error
		r.account, err = g.config.Meter.OpenAccount(asCall(given), func() {
			_ = r.refuse(rpc.ErrEvicted)
			cancel()
			r.cutOff()
		})
		defer r.account.Close()
		defer r.endReading()

		switch {
		case err != nil:
			err = r.refuse(err)
		case !r.isBatch && given.ContentLength > int64(g.config.MessageBytes):
			err = r.refuse(r.tooLarge())
		default:
			r.service, err = conn.toService(r.caller)
		}
		if err != nil {
			writeStatus(w, given, err)
			return
		}
		if r.isBatch {
			_ = r.control.EnableFullDuplex()                      // it fails only for HTTP/2, which always is
			r.setDeadline(r.control.SetReadDeadline, time.Time{}) // the service knows when a batch is idle, and when it only waits
		}
		given = given.WithContext(ctx)
		given.Body = r
		api.ServeHTTP(r, given)
	})
}

// refuse notes why the request must fail, unless that is known already, and returns the reason.
func (r *request) refuse(err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil {
		r.failure = err
		if !r.isOver { // or it is only a read that was cut short
			r.config.Meter.Refused(r.caller.Addr, err)
		}
	}
	return r.failure
}

// outcome returns the gateway's own refusal if there is one, and otherwise err.
func (r *request) outcome(err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure != nil {
		return r.failure
	}
	return err
}

// setDeadline sets a deadline, unless the request is over. That fails only on a closed connection, as will the read or write.
func (r *request) setDeadline(set func(time.Time) error, deadline time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.isOver {
		_ = set(deadline)
	}
}

// cutOff ends any read at once, and leaves a moment to say why.
func (r *request) cutOff() {
	const lastWords = 100 * time.Millisecond
	r.setDeadline(r.control.SetReadDeadline, time.Now())
	r.setDeadline(r.control.SetWriteDeadline, time.Now().Add(lastWords))
	r.setOver()
}

func (r *request) setOver() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isOver = true
}

// endReading waits until the body is no longer being read. A batch reads it on a goroutine of its own.
func (r *request) endReading() {
	// The rest is not wanted, but to close on a caller who is still sending could destroy the response.
	const linger = 500 * time.Millisecond
	r.setOver()
	if !r.reading.TryLock() {
		_ = r.control.SetReadDeadline(time.Now()) // see setDeadline
		r.reading.Lock()
	}
	defer r.reading.Unlock()
	if !r.isBodyEnded {
		_ = r.control.SetReadDeadline(time.Now().Add(linger))
	}
	r.isBodyEnded = true
}

// Write gives the caller the idle limit to take b.
func (r *request) Write(b []byte) (int, error) {
	r.setDeadline(r.control.SetWriteDeadline, time.Now().Add(r.config.Idle))
	defer r.account.WaitForReader()()
	n, err := r.ResponseWriter.Write(b)
	if err == nil {
		err = r.control.Flush()
	}
	r.setDeadline(r.control.SetWriteDeadline, time.Time{})
	return n, err
}

// Unwrap is for http.ResponseController.
func (r *request) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// relay is the connection that the generated code calls. It passes each call to that of its own HTTP caller.
type relay struct{}

func (relay) Invoke(ctx context.Context, method string, in, out any, options ...grpc.CallOption) error {
	r := requestOf(ctx)
	r.account.HandOver()
	if err := r.service.Invoke(ctx, method, in, out, options...); err != nil {
		return err
	}
	return r.chargeFor(out)
}

func (relay) NewStream(ctx context.Context, description *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	r := requestOf(ctx)
	r.account.HandOver()
	stream, err := r.service.NewStream(ctx, description, method, options...)
	return relayedStream{stream, r}, err
}

type relayedStream struct {
	grpc.ClientStream
	request *request
}

// RecvMsg ends the stream with the gateway's refusal of a request, once those before it have been answered.
func (s relayedStream) RecvMsg(response any) error {
	_ = s.request.account.ChargeResponse(0) // less always fits
	err := s.ClientStream.RecvMsg(response)
	if err == nil {
		return s.request.chargeFor(response)
	}
	adviseRetry(s.request.Header(), err)
	if errors.Is(err, io.EOF) || s.Context().Err() != nil {
		return s.request.outcome(err)
	}
	return err
}

// chargeFor charges for a response as a message and as JSON.
func (r *request) chargeFor(response any) error {
	const bytesPerEncodedByte = 16
	if err := r.account.ChargeResponse(bytesPerEncodedByte * int64(proto.Size(response.(proto.Message)))); err != nil {
		return r.refuse(err)
	}
	return nil
}
