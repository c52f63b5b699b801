package gateway

import (
	"bytes"
	"context"
	"net/http"
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/knightly/knightly/internal/admission"
	"github.com/knightly/knightly/internal/daemon/gateway/transcode"
)

// A responseWriter writes encoded messages as JSON. It makes the text as the
// caller reads it, in the caller's turns, so that it never holds much.
type responseWriter struct {
	link     *link
	isStream bool // Each response is a line, in which it is wrapped as a result or an error.
	job      *admission.Job
	hasBegun bool
}

// write writes one response.
func (w *responseWriter) write(ctx context.Context, wire []byte, described protoreflect.MessageDescriptor) error {
	// A response is about an eighth of its JSON.
	const quickWireBytes, writeBytes = quickBytes / 8, 16 << 10
	var text bytes.Buffer
	flush := func() error {
		w.job.Pause()
		defer text.Reset()
		return w.link.write(text.Bytes())
	}
	checkpoint := func() error {
		if text.Len() >= writeBytes {
			if err := flush(); err != nil {
				return err
			}
		}
		if len(wire) <= quickWireBytes {
			return nil
		}
		return w.job.Run(ctx)
	}
	defer w.job.Pause()

	opening, closing, contentType := "", "\n", "application/json"
	if w.isStream {
		opening, closing, contentType = `{"result":`, "}\n", "application/jsonl"
	}
	w.begin(http.StatusOK, contentType)
	text.WriteString(opening)
	if err := transcode.ToJSON(&text, wire, described, checkpoint); err != nil {
		return err
	}
	text.WriteString(closing)
	return flush()
}

// writeError ends the response with an error, which gives its HTTP status unless a result has gone before.
func (w *responseWriter) writeError(err error) {
	text := statusJSON(err)
	if w.isStream {
		text = `{"error":` + text + "}"
	}
	text += "\n"
	if !w.hasBegun {
		header := w.link.response.Header()
		header.Set("Content-Length", strconv.Itoa(len(text))) // The response is then whole while the body is discarded.
		w.begin(describeError(header, err), "application/json")
	}
	_ = w.link.write([]byte(text)) // Nothing can be done for a caller who has gone.
}

func (w *responseWriter) begin(httpStatus int, contentType string) {
	if w.hasBegun {
		return
	}
	w.hasBegun = true
	header := w.link.response.Header()
	header.Set("Content-Type", contentType)
	if w.link.isBodyEnded.Load() {
		header.Del("Connection") // Nothing is left of the body, so the connection can serve again.
	}
	w.link.response.WriteHeader(httpStatus)
}
