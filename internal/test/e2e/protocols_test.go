package e2e

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/knightly/knightly/internal/rpc"
)

// A site is a server with all its addresses.
type site struct {
	*server
	web, admin string
}

func startSite(t testing.TB, args ...string) site {
	t.Helper()
	web, admin := freeAddress(t), freeAddress(t)
	s := site{startServer(t, append(args, "--http-listen", web, "--admin-listen", admin, "--log-format", "json")...), web, admin}
	eventually(t, "it is serving", func() bool { return strings.Contains(s.log.String(), `"msg":"serving"`) })
	return s
}

// An identity is what a caller shows. Without tls, it calls in clear text.
type identity struct {
	tls   *tls.Config
	token string
}

// A call is an RPC in JSON, over either protocol.
type call struct {
	send       func(request string)
	endSending func()
	receive    func() (response string, err error) // io.EOF after the last
	httpStatus int                                 // 0 over gRPC, and before the first receive
}

type protocol func(t *testing.T, s site, who identity, method string) *call

func overEachProtocol(t *testing.T, test func(t *testing.T, open protocol)) {
	for name, open := range map[string]protocol{"gRPC": overGRPC, "HTTP1": overHTTP(false), "HTTP2": overHTTP(true)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open)
		})
	}
}

func methodNamed(name string) protoreflect.MethodDescriptor {
	methods := rpc.Methods()
	return methods[slices.IndexFunc(methods, func(m protoreflect.MethodDescriptor) bool { return string(m.Name()) == name })]
}

func overGRPC(t *testing.T, s site, who identity, method string) *call {
	security, ctx, described := insecure.NewCredentials(), t.Context(), methodNamed(method)
	if who.tls != nil {
		security = credentials.NewTLS(who.tls)
	}
	if who.token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+who.token)
	}
	conn, err := grpc.NewClient(s.address, grpc.WithTransportCredentials(security))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, rpc.PathOf(described))
	if err != nil {
		return &call{send: func(string) {}, endSending: func() {}, receive: func() (string, error) { return "", err }}
	}
	return &call{
		send: func(text string) {
			request := dynamicpb.NewMessage(described.Input())
			must(t, protojson.Unmarshal([]byte(text), request))
			_ = stream.SendMsg(request) // receive gives the reason
		},
		endSending: func() { _ = stream.CloseSend() },
		receive: func() (string, error) {
			response := dynamicpb.NewMessage(described.Output())
			err := stream.RecvMsg(response)
			return compactJSON(response), err
		},
	}
}

func compactJSON(message proto.Message) string {
	return strings.Join(strings.Fields(protojson.Format(message)), "")
}

// overHTTP uses HTTP/2 only with TLS, as browsers do.
func overHTTP(allowHTTP2 bool) protocol {
	return func(t *testing.T, s site, who identity, method string) *call {
		scheme := "http://"
		if who.tls != nil {
			scheme = "https://"
		}
		body, requests := io.Pipe()
		t.Cleanup(func() { _ = requests.Close() })
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, scheme+s.web+rpc.PathOf(methodNamed(method)), body)
		must(t, err)
		if who.token != "" {
			request.Header.Set("Authorization", "Bearer "+who.token)
		}
		c := &call{
			send:       func(text string) { _, _ = io.WriteString(requests, text+"\n") }, // receive gives the reason
			endSending: func() { _ = requests.Close() },
		}
		var response *http.Response
		begun := make(chan struct{})
		go func() {
			defer close(begun)
			transport := &http.Transport{TLSClientConfig: who.tls.Clone(), ForceAttemptHTTP2: allowHTTP2}
			response, err = transport.RoundTrip(request) //nolint:bodyclose // The test's context closes it.
		}()
		var lines *json.Decoder
		c.receive = func() (string, error) {
			<-begun
			if err != nil {
				return "", err
			}
			if lines == nil {
				lines, c.httpStatus = json.NewDecoder(response.Body), response.StatusCode
			}
			return receiveJSON(t, lines, c.httpStatus)
		}
		return c
	}
}

func receiveJSON(t *testing.T, lines *json.Decoder, httpStatus int) (string, error) {
	var line json.RawMessage
	if err := lines.Decode(&line); err != nil {
		return "", err
	}
	var wrapped struct{ Error json.RawMessage }
	must(t, json.Unmarshal(line, &wrapped))
	switch {
	case wrapped.Error != nil:
		line = wrapped.Error
	case httpStatus == http.StatusOK:
		return string(line), nil
	}
	var failure statuspb.Status
	must(t, protojson.Unmarshal(line, &failure))
	return "", status.ErrorProto(&failure)
}

// all sends the requests, and returns the responses followed by how the call ended.
func (c *call) all(requests ...string) string {
	for _, request := range requests {
		c.send(request)
	}
	c.endSending()
	return c.rest()
}

func (c *call) rest() (responses string) {
	for {
		response, err := c.receive()
		if err != nil {
			return responses + ending(err)
		}
		responses += response + " "
	}
}

// ending returns the code, the reason and the field.
func ending(err error) string {
	if errors.Is(err, io.EOF) {
		return "OK"
	}
	words := []string{status.Code(err).String()}
	for _, detail := range status.Convert(err).Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			words = append(words, detail.GetReason())
		case *errdetails.BadRequest:
			words = append(words, detail.GetFieldViolations()[0].GetField())
		}
	}
	return strings.Join(words, " ")
}
