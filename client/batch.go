package client

import (
	"context"
	"iter"

	"github.com/knightly/knightly/internal/chess"
)

// SolveQueries answers any number of queries, in order and in bounded memory.
//
// It reads queries on another goroutine, where a panic is the producer's to
// recover, and sends them in chunks, over several
// streams at once. A slow producer is answered without waiting for a chunk to
// fill. A chunk whose stream fails is sent again, to any replica, and each
// result is still yielded exactly once. A bad query has its error in Result.Err;
// a yielded error is a *BatchError, and ends the batch.
//
// After a break or a cancel, the producer's next yield returns false, and no
// goroutine outlives that. A cancel may be followed by up to 64 more results.
func (c *Client) SolveQueries(ctx context.Context, queries iter.Seq[Query], options ...CallOption) iter.Seq2[Result, error] {
	return untagged(ctx, c, chess.Query, options, func(b *batch[struct{}]) {
		queries(func(q Query) bool { b.item.setQuery(&q); return b.add(struct{}{}) })
	})
}

// SolveGames is SolveQueries for games.
func (c *Client) SolveGames(ctx context.Context, games iter.Seq[Game], options ...CallOption) iter.Seq2[Result, error] {
	return untagged(ctx, c, chess.Game, options, func(b *batch[struct{}]) {
		games(func(g Game) bool { b.item.setGame(&g); return b.add(struct{}{}) })
	})
}

// Tagged is a result together with the tag that its question was given.
type Tagged[T any] struct {
	Tag T
	Result
}

// SolveTagged is SolveQueries or SolveGames for a caller who needs to know which
// question a result answers. A tag can be anything, such as the question itself
// or the record that it came from, and never leaves the process.
func SolveTagged[T any, Q Game | Query](ctx context.Context, c *Client, questions iter.Seq2[T, Q], options ...CallOption) iter.Seq2[Tagged[T], error] {
	var kind chess.Kind
	var produce func(*batch[T])
	switch questions := any(questions).(type) {
	case iter.Seq2[T, Game]:
		kind, produce = chess.Game, func(b *batch[T]) {
			questions(func(tag T, g Game) bool { b.item.setGame(&g); return b.add(tag) })
		}
	case iter.Seq2[T, Query]:
		kind, produce = chess.Query, func(b *batch[T]) {
			questions(func(tag T, q Query) bool { b.item.setQuery(&q); return b.add(tag) })
		}
	}
	return func(yield func(Tagged[T], error) bool) {
		err := run(ctx, c, kind, options, produce, func(ch *chunk[T], first, end int, detailed *Result) bool {
			for i := first; i < end; i++ {
				answer := ch.answers.At(i)
				if !yield(Tagged[T]{ch.tags[i], Result{Outcome: Outcome(answer.Outcome), Moves: answer.Moves}}, nil) {
					return false
				}
			}
			return detailed == nil || yield(Tagged[T]{ch.tags[end], *detailed}, nil)
		})
		if err != nil {
			yield(Tagged[T]{}, err)
		}
	}
}

func untagged(ctx context.Context, c *Client, kind chess.Kind, options []CallOption, produce func(*batch[struct{}])) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		err := run(ctx, c, kind, options, produce, func(ch *chunk[struct{}], first, end int, detailed *Result) bool {
			for i := first; i < end; i++ {
				answer := ch.answers.At(i)
				if !yield(Result{Outcome: Outcome(answer.Outcome), Moves: answer.Moves}, nil) {
					return false
				}
			}
			return detailed == nil || yield(*detailed, nil)
		})
		if err != nil {
			yield(Result{}, err)
		}
	}
}
