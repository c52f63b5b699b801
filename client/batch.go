package client

import (
	"context"
	"iter"

	"github.com/knightly/knightly/internal/calling/batch"
)

// SolveQueries answers any number of queries, in order and in bounded memory.
//
// It reads queries on another goroutine, where a panic is the producer's to
// recover, and sends them in chunks, over several streams at once. A slow
// producer is answered without waiting for a chunk to fill. What a failed stream
// leaves unanswered is sent again, to any replica, and each result is still
// yielded exactly once. A bad query has its error in Result.Err; a yielded error
// is a *BatchError, and ends the batch.
//
// After a break or a cancel, the producer's next yield returns false, and no
// goroutine outlives that. A cancel may be followed by up to 64 more results.
func (c *Client) SolveQueries(
	ctx context.Context, queries iter.Seq[Query], options ...CallOption,
) iter.Seq2[Result, error] {
	return solveUntagged(ctx, c, queries, options)
}

// SolveGames is SolveQueries for games.
func (c *Client) SolveGames(
	ctx context.Context, games iter.Seq[Game], options ...CallOption,
) iter.Seq2[Result, error] {
	return solveUntagged(ctx, c, games, options)
}

func solveUntagged[Q Game | Query](
	ctx context.Context, c *Client, questions iter.Seq[Q], options []CallOption,
) iter.Seq2[Result, error] {
	produce := func(producer *batch.Producer[[]struct{}]) error {
		collector := batch.NewCollector(producer, pack[Q])
		defer collector.Flush()
		questions(func(q Q) bool { return collector.Add(struct{}{}, q) })
		return nil
	}
	return func(yield func(Result, error) bool) {
		err := runInParts(ctx, c, options, produce, func(part Part[[]struct{}]) bool {
			for _, result := range part.Results {
				if !yield(result, nil) {
					return false
				}
			}
			return true
		})
		if err != nil {
			yield(Result{}, err)
		}
	}
}

// Tagged is a result together with the tag that its question was given.
type Tagged[T any] struct {
	Tag T
	Result
}

// SolveTagged is SolveQueries or SolveGames for a caller who needs to know which
// question a result answers. A tag can be anything, such as the question itself
// or the record that it came from, and never leaves the process.
func SolveTagged[T any, Q Game | Query](
	ctx context.Context, c *Client, questions iter.Seq2[T, Q], options ...CallOption,
) iter.Seq2[Tagged[T], error] {
	produce := func(producer *batch.Producer[[]T]) error {
		collector := batch.NewCollector(producer, pack[Q])
		defer collector.Flush()
		questions(collector.Add)
		return nil
	}
	return func(yield func(Tagged[T], error) bool) {
		err := runInParts(ctx, c, options, produce, func(part Part[[]T]) bool {
			for i, result := range part.Results {
				if !yield(Tagged[T]{part.Tag[part.First+i], result}, nil) {
					return false
				}
			}
			return true
		})
		if err != nil {
			yield(Tagged[T]{}, err)
		}
	}
}

// A Part is some consecutive results for one slice of questions.
type Part[T any] struct {
	Tag     T        // the tag given with the slice
	First   int      // the index in the slice of the question that Results[0] answers
	Results []Result // valid only until the next part
}

// SolveSlices is SolveTagged for a caller who has questions a slice at a time,
// with one tag for each slice. That is faster, and a slice is sent without
// waiting for the next. It may be reused as soon as its yield has returned.
// Each slice's results come in order, in as many parts as it takes: an empty one has none.
func SolveSlices[T any, Q Game | Query](
	ctx context.Context, c *Client, questions iter.Seq2[T, []Q], options ...CallOption,
) iter.Seq2[Part[T], error] {
	produce := func(producer *batch.Producer[T]) error {
		for tag, slice := range questions {
			packBlock := func(packer *batch.Packer, first, end int) { pack(packer, slice[first:end]) }
			if !producer.Submit(tag, len(slice), packBlock) {
				return nil
			}
		}
		return nil
	}
	return func(yield func(Part[T], error) bool) {
		consume := func(part Part[T]) bool { return yield(part, nil) }
		if err := runInParts(ctx, c, options, produce, consume); err != nil {
			yield(Part[T]{}, err)
		}
	}
}

// runInParts is runBatch for a consumer that wants a Result for each item.
func runInParts[T any](
	ctx context.Context, c *Client, options []CallOption,
	produce func(*batch.Producer[T]) error, consume func(Part[T]) bool,
) error {
	buffer := new(rowBuffer)
	return runBatch(ctx, c, options, produce, buffer, func(tag T, first int) bool {
		return consume(Part[T]{tag, first, buffer.results[:buffer.filled]})
	})
}

// runBatch calls batch.Run with c's connection and the caller's options. Its error is a *BatchError.
func runBatch[T any](
	ctx context.Context, c *Client, options []CallOption,
	produce func(*batch.Producer[T]) error, buffer batch.Buffer, consume func(tag T, first int) bool,
) error {
	call := newCallConfig(options)
	retrier := c.newRetrier(call)
	askLimits := func(ctx context.Context) (batch.Limits, error) {
		limits, err := c.askLimits(ctx, retrier)
		return batch.Limits{MessageBytes: limits.MessageBytes, ChunkItems: limits.ChunkItems}, err
	}
	config := batch.Config{
		Conn: c.conn, Retrier: retrier, Options: call.options, AskLimits: askLimits, Flush: call.flush,
	}
	if answered, err := batch.Run(ctx, config, produce, buffer, consume); err != nil {
		return &BatchError{answered, publicError(err)}
	}
	return nil
}
