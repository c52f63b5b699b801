package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
)

// A marshaler writes the JSON that grpcurl does, on one line, and reads it within the limits.
type marshaler struct{ *runtime.JSONPb }

func newMarshaler() marshaler { return marshaler{new(runtime.JSONPb)} }

// Marshal takes out the white space that protojson varies on purpose.
func (m marshaler) Marshal(value any) ([]byte, error) {
	text, err := m.JSONPb.Marshal(value)
	if err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, text); err != nil {
		return nil, err
	}
	if _, isWhole := value.(proto.Message); isWhole { // the generated code ends a stream's lines itself
		compact.WriteByte('\n')
	}
	return compact.Bytes(), nil
}

// StreamContentType implements runtime.StreamContentType.
func (marshaler) StreamContentType(any) string { return "application/jsonl" }

// NewDecoder is given the body of a request, which is the request itself.
func (marshaler) NewDecoder(body io.Reader) runtime.Decoder {
	r, values := body.(*request), json.NewDecoder(body)
	return runtime.DecoderFunc(func(message any) error {
		err := r.decode(values, message.(proto.Message))
		if err == nil || errors.Is(err, io.EOF) {
			return err
		}
		return r.refuse(err)
	})
}

func (r *request) decode(values *json.Decoder, message proto.Message) error {
	r.startMessage()
	var text json.RawMessage
	err := values.Decode(&text)
	if err == nil && !r.isBatch {
		if _, err = values.Token(); err == nil {
			return rpc.Refusal("", fault.New(fault.Malformed, "", "more follows the first JSON value; only SolveBatch takes several"))
		} else if errors.Is(err, io.EOF) {
			err = nil
		}
	}
	if err != nil {
		return r.readFailure(err)
	}
	r.endMessage()

	// An object as short as {} becomes a message of a hundred bytes, and a number as short as 0 one of eight.
	const objectBytes, numberBytes, shortestUsefulObject = 160, 16, 8
	objects, numbers := bytes.Count(text, []byte("{")), bytes.Count(text, []byte(","))
	if len(text) > r.config.MessageBytes || objects > r.config.MessageBytes/shortestUsefulObject {
		return r.tooLarge()
	}
	if err := r.account.ChargeRequest(int64(textCopies*len(text) + objectBytes*objects + numberBytes*numbers)); err != nil {
		return err
	}
	if err := protojson.Unmarshal(text, message); err != nil {
		return refusalOf(err)
	}
	return nil
}

// textCopies allows for the decoder's buffer, which doubles, and the copy of one message.
const textCopies = 3

// startMessage gives the caller the idle limit to send a whole message. The service times a batch itself.
func (r *request) startMessage() {
	r.reading.Lock()
	defer r.reading.Unlock()
	r.unparsed = 0
	if !r.isBodyEnded && !r.isBatch {
		r.setDeadline(r.control.SetReadDeadline, time.Now().Add(r.config.Idle))
	}
}

// endMessage lifts the deadline, which would otherwise end a call that is slow to answer.
func (r *request) endMessage() { r.setDeadline(r.control.SetReadDeadline, time.Time{}) }

// Read reads the body, and charges for it. It stops as soon as a message is too large.
func (r *request) Read(b []byte) (int, error) {
	const mostBytes = 32 << 10
	r.reading.Lock()
	defer r.reading.Unlock()
	switch {
	case r.isBodyEnded:
		return 0, io.EOF
	case r.unparsed > r.config.MessageBytes+mostBytes:
		return 0, r.refuse(r.tooLarge())
	}
	stopWaiting := r.account.WaitForRequest()
	n, err := r.body.Read(b[:min(len(b), mostBytes)])
	stopWaiting()
	r.isBodyEnded = errors.Is(err, io.EOF)
	if r.isBodyEnded && !r.isBatch { // a batch's headers may have gone
		r.Header().Del("Connection")
	}
	r.unparsed += n
	r.mostUnparsed = max(r.mostUnparsed, r.unparsed) // the decoder's buffer never shrinks
	if busy := r.account.ChargeRequest(textCopies * int64(r.mostUnparsed)); busy != nil {
		return 0, r.refuse(busy)
	}
	return n, err
}

// Close leaves the body to the HTTP server.
func (*request) Close() error { return nil }

func (r *request) tooLarge() error {
	return rpc.Refusal("", fault.New(fault.LimitExceeded, "", "the request's JSON is larger than max_message_bytes, %d", r.config.MessageBytes))
}

func (r *request) readFailure(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return rpc.Idle(fmt.Sprintf("no whole request came within max_idle_milliseconds, %d", r.config.Idle.Milliseconds()))
	default:
		return rpc.Refusal("", fault.New(fault.Malformed, "", "the body is not JSON: %v", err))
	}
}

// protojson's errors have no types, and their spaces vary on purpose.
var (
	errorPrefix = regexp.MustCompile(`^proto:[\s\x{a0}]*`)
	unknownKey  = regexp.MustCompile(`unknown field "(.{0,100})"`)
	badValue    = regexp.MustCompile(`invalid value for \w+ field (\w+)`)
)

func refusalOf(err error) error {
	const longest = 200
	text := errorPrefix.ReplaceAllString(err.Error(), "")
	if key := unknownKey.FindStringSubmatch(text); key != nil {
		return rpc.Refusal("", fault.New(fault.UnsupportedField, key[1], "is not a key of this message"))
	}
	failure := fault.New(fault.Malformed, "", "%.*s", longest, text)
	if key := badValue.FindStringSubmatch(text); key != nil {
		failure.Field = key[1]
	}
	return rpc.Refusal("", failure)
}
