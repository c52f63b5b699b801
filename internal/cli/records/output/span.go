package output

import (
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// A Buffer is the text of some items, and where each ends.
type Buffer struct {
	Text []byte
	Ends []int
}

// EndItem marks the end of an item that has been appended to Text.
func (o *Buffer) EndItem() { o.Ends = append(o.Ends, len(o.Text)) }

// Reset empties o, and keeps its buffers.
func (o *Buffer) Reset() { o.Text, o.Ends = o.Text[:0], o.Ends[:0] }

// A Span is some records of a block with their results, none of which has failed.
type Span struct {
	Block   *records.Block
	Results *client.ResultColumns
	Offset  int // Result i is that of record Offset+i.
	From    int // From is the first result.
	To      int // To is the result after the last.
}

// A helper writes a share of a span, with scratch space of its own.
type helper struct {
	Writer
	out Buffer
}

// shareBytes is the most text that is gathered before a flush. An item's
// output can be far longer than its input, as when it has a chunk's board.
const shareBytes = 1 << 20

// WriteSpan writes a span on as many processors as it is worth. It starts by appending
// to out, and may leave text there. It gives all other text, in order, to flush, which
// must empty it, and reports whether to go on. If it says no, the writer cannot be used again.
func (w *Writer) WriteSpan(out *Buffer, span Span, flush func(*Buffer) bool) {
	itemsPerShare := 256
	if w.Format == records.Contest && !w.WithRoute {
		itemsPerShare = records.BlockRecords // an answer alone takes less time than handing it over
	}
	items := span.To - span.From
	shares := slices.Repeat([]Span{span}, max(1, min(runtime.GOMAXPROCS(0), items/itemsPerShare)))
	for i := range shares {
		shares[i].From, shares[i].To = span.From+items*i/len(shares), span.From+items*(i+1)/len(shares)
	}

	out.Text = w.AppendHeader(out.Text) // This comes first, or each helper would have a header to write too.
	for len(w.helpers) < len(shares)-1 {
		w.helpers = append(w.helpers, w.newHelper())
	}
	var helping sync.WaitGroup
	for i, h := range w.helpers[:len(shares)-1] {
		helping.Go(func() { h.appendSome(&h.out, &shares[i+1]) })
	}
	w.appendSome(out, &shares[0])
	helping.Wait()

	for i := range shares {
		if i > 0 && (!flush(out) || !flush(&w.helpers[i-1].out)) {
			return
		}
		for shares[i].From < shares[i].To {
			if !flush(out) {
				return
			}
			w.appendSome(out, &shares[i])
		}
	}
}

func (w *Writer) newHelper() *helper {
	h := &helper{Writer: *w}
	h.helpers, h.fields = nil, w.fields.withOwnScratch()
	return h
}

// appendSome writes what Append would, up to shareBytes, and takes those items off span.
// Where a record's form allows, it only adds the result to its text.
func (w *Writer) appendSome(out *Buffer, span *Span) {
	block, results := span.Block, span.Results
	if w.Format == records.Contest && !w.WithRoute {
		appendAnswers(out, results.Outcomes[span.From:span.To], results.Moves[span.From:span.To])
		span.From = span.To
		return
	}
	keepsRows := w.file.Table != nil && string(w.tableOutput.separator) == w.file.Table.Separator && !w.WithRoute
	hasAPINumbers := w.style.Numbering == notation.Numbering{}
	keepsObjects := w.Format == records.JSONL && hasAPINumbers
	text, ends := out.Text, out.Ends
	var noRecord records.Record
	i := span.From
	for ; i < span.To && len(text) < shareBytes; i++ {
		outcome, moves := results.Outcomes[i], results.Moves[i]
		switch form := block.FormOf(span.Offset + i); {
		case w.Format == records.Contest && hasAPINumbers:
			result := results.At(i)
			text = w.Append(text, &noRecord, &result) // it shows nothing of the record
		case form == records.PlainRow && keepsRows:
			text = appendPlainRow(text, block.TextOf(span.Offset+i), w.tableOutput.separator, outcome, moves)
		case (form == records.PlainObject || form == records.ObjectWithID) && keepsObjects:
			result := results.At(i)
			text = appendPlainObject(text, block.TextOf(span.Offset+i), form, &result)
		default:
			record, result := block.Record(span.Offset+i), results.At(i)
			text = w.Append(text, &record, &result)
		}
		ends = append(ends, len(text))
	}
	out.Text, out.Ends, span.From = text, ends, i
}

func appendAnswers(out *Buffer, outcomes []client.Outcome, moves []int64) {
	text, ends := out.Text, out.Ends
	for i, outcome := range outcomes {
		if outcome == client.Reachable && moves[i] < 10 { // most are, and the call would be most of their cost
			text = append(text, '0'+byte(moves[i]), '\n')
		} else {
			text = append(notation.AppendAnswer(text, outcome, moves[i]), '\n')
		}
		ends = append(ends, len(text))
	}
	out.Text, out.Ends = text, ends
}

func appendPlainRow(b, row []byte, separator byte, outcome client.Outcome, moves int64) []byte {
	b = append(append(b, row...), separator)
	b = append(append(b, outcome.String()...), separator)
	if outcome != client.Unreachable {
		b = strconv.AppendInt(b, moves, 10)
	}
	return append(b, separator, '\n')
}

func appendPlainObject(b, object []byte, form records.TextForm, result *client.Result) []byte {
	var id string
	if form == records.ObjectWithID {
		id = gjson.GetBytes(object, "id").Str
	}
	b = append(b, object[:len(object)-1]...)
	b = append(b, `,"result":`...)
	b = appendResult(b, id, result, notation.Style{})
	return append(b, '}', '\n')
}
