package gateway

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/daemon/gateway/transcode"
	"github.com/knightly/knightly/internal/daemon/transit"
	"github.com/knightly/knightly/internal/rpc"
)

const (
	// freeBytes of a message are read without asking, so that a small call never waits for memory.
	freeBytes = 16 << 10

	// quickBytes of JSON take no longer than the rest of a call, and so need no turn on a processor.
	quickBytes = 1 << 10
)

// A requestReader turns a body into encoded messages. It asks before it takes: a large message waits for room
// before it is read, and for memory and processors before it is encoded. Between messages it holds nothing.
type requestReader struct {
	config  *Config
	method  protoreflect.MethodDescriptor
	link    *link
	account *transit.Account
	job     *admission.Job

	isGzipped bool
	left      int64         // the bytes of JSON that are still to come, or less than 0 if that is not known
	buffer    *bufio.Reader // nil until the first read
	taken     int           // for the message in hand, with the white space round it
}

// sendNext gives the next message to send. If there is none, it returns io.EOF.
func (r *requestReader) sendNext(ctx context.Context, send func(*rpc.Frame) error) error {
	defer r.account.EndReading()
	defer r.job.Pause()
	text, err := r.readMessage(ctx)
	if err != nil {
		return r.explain(ctx, err)
	}
	if len(text) > freeBytes {
		// A number as short as 0 can take eight bytes. A long string is held twice more while it is decoded.
		if err := r.job.Reserve(ctx, int64(min(4*len(text), r.config.MessageBytes)+2*len(text))); err != nil {
			return err
		}
		defer r.job.Unreserve()
	}
	wire, err := r.encode(ctx, text)
	if err != nil {
		return err
	}
	r.job.Pause()
	return send(rpc.FrameOf(wire))
}

func (r *requestReader) encode(ctx context.Context, text string) ([]byte, error) {
	checkpoint := func(wireBytes int) error {
		if wireBytes > r.config.MessageBytes {
			return fault.New(fault.LimitExceeded, "",
				"as protobuf the request is larger than max_message_bytes, %d", r.config.MessageBytes)
		}
		if len(text) <= quickBytes {
			return nil
		}
		return r.job.Run(ctx)
	}
	if err := checkpoint(0); err != nil {
		return nil, err
	}
	return transcode.FromJSON(text, r.method.Input(), checkpoint)
}

// readMessage returns the text of the next JSON value.
func (r *requestReader) readMessage(ctx context.Context) (string, error) {
	r.taken = 0
	if err := r.skipSpace(ctx); err != nil {
		return "", err
	}
	var text strings.Builder
	var value scanner
	for hasEnded, room := false, freeBytes; !hasEnded; {
		next, err := r.peek(ctx)
		if errors.Is(err, io.EOF) {
			return text.String(), nil // Parsing will say what is missing.
		} else if err != nil {
			return "", err
		}
		var length int
		length, hasEnded = value.scan(next)
		if text.Len()+length > room {
			if room, err = r.makeRoom(ctx, text.Len()); err != nil {
				return "", err
			}
		}
		text.Write(next[:length])
		r.take(length)
	}
	if text.Len() > r.config.MessageBytes {
		return "", tooLarge(r.config)
	}
	if value.depth == 0 && !r.method.IsStreamingClient() {
		return text.String(), r.checkEnd(ctx)
	}
	return text.String(), nil
}

// makeRoom is given how much of a message has been read, and returns how long that may now grow. While there
// is plenty of room it takes a little more. Otherwise it waits for room for the longest that the message can be.
func (r *requestReader) makeRoom(ctx context.Context, readBytes int) (room int, err error) {
	// A buffer that grows has up to a quarter to spare.
	memoryFor := func(bytes int64) int64 { return bytes + bytes/4 }
	if room = readBytes + 2*freeBytes; r.account.Advance(memoryFor(int64(room))) {
		return room, nil
	}
	rest := int64(r.config.MessageBytes - readBytes)
	if r.left >= 0 {
		rest = min(rest, r.left)
	}
	r.job.Pause()
	return math.MaxInt, r.account.Admit(ctx, memoryFor(max(rest, freeBytes)))
}

func (r *requestReader) checkEnd(ctx context.Context) error {
	switch err := r.skipSpace(ctx); {
	case err == nil:
		return fault.New(fault.Malformed, "", "more follows the first JSON value; only SolveBatch takes several")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}

// skipSpace returns io.EOF if nothing else is left.
func (r *requestReader) skipSpace(ctx context.Context) error {
	for {
		next, err := r.peek(ctx)
		if err != nil {
			return err
		}
		spaces := 0
		for spaces < len(next) && isSpace(next[spaces]) {
			spaces++
		}
		r.take(spaces)
		if spaces < len(next) {
			return nil
		}
	}
}

// peek returns at least one byte that has not been taken. It stops as soon as a message is too large.
func (r *requestReader) peek(ctx context.Context) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if r.taken > r.config.MessageBytes+freeBytes {
		return nil, tooLarge(r.config)
	}
	if r.buffer == nil {
		if err := r.open(); err != nil {
			return nil, err
		}
	}
	if r.isGzipped && r.taken > freeBytes {
		if err := r.job.Run(ctx); err != nil { // To unpack is costly work.
			return nil, err
		}
	}
	if _, err := r.buffer.Peek(1); err != nil {
		return nil, err
	}
	return r.buffer.Peek(r.buffer.Buffered())
}

func (r *requestReader) take(bytes int) {
	_, _ = r.buffer.Discard(bytes) // They have just been seen.
	r.taken += bytes
	r.left -= int64(bytes)
}

func (r *requestReader) open() (err error) {
	var source io.Reader = pausingReader{r.link, r.job}
	size := int64(freeBytes)
	if r.isGzipped {
		source, err = gzip.NewReader(source)
	} else if r.left >= 0 {
		size = min(size, r.left)
	}
	if err == nil {
		r.buffer = bufio.NewReaderSize(source, int(size))
	}
	return err
}

// A pausingReader gives up its job's processor before it waits for the caller.
type pausingReader struct {
	link *link
	job  *admission.Job
}

func (r pausingReader) Read(b []byte) (int, error) {
	r.job.Pause()
	return r.link.Read(b)
}

// explain returns the caller's error for that of a read.
func (r *requestReader) explain(ctx context.Context, err error) error {
	_, isExplained := errors.AsType[*fault.Error](err)
	switch {
	case isExplained, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, os.ErrDeadlineExceeded) && r.link.isReadTimed:
		return rpc.Idle(fmt.Sprintf("no whole request came within max_idle_milliseconds, %d",
			r.config.Idle.Milliseconds()))
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return fault.New(fault.Malformed, "", "the body cannot be read: %v", err)
	}
}

func tooLarge(config *Config) error {
	return fault.New(fault.LimitExceeded, "", "the request's JSON is larger than max_message_bytes, %d",
		config.MessageBytes)
}
