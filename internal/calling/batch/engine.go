// Package batch answers any number of questions over SolveBatch, in order, in
// bounded memory, and exactly once each whatever becomes of the servers.
//
// A question, with the answer that it gets, is an item. Items travel in two kinds of group.
// A block is consecutive items, and is the unit of order and of memory. A chunk is the items
// of one block that go in one request, and is the unit of sending and of trying again.
//
// [Run] moves them through three stages, which work at the same time:
//
//   - The producer is the caller's function. Through a [Producer] it waits for a place in
//     the window, and gives a block to the [Packer], which divides it into chunks.
//   - The sender gets each chunk answered, on a stream that it borrows from the stream pool.
//     After a failure it asks again for just the answers that are missing.
//   - The consumer is the goroutine that called Run. It gathers each block's answers
//     in a [Buffer], in the order of the questions, and then frees the block's place.
package batch

import (
	"context"
	"errors"
	"sync"

	"google.golang.org/grpc"

	"github.com/knightly/knightly/internal/calling/replicas"
	"github.com/knightly/knightly/internal/calling/retry"
	"github.com/knightly/knightly/internal/chess"
)

// A Config says where a batch is sent, and how.
type Config struct {
	Conn    grpc.ClientConnInterface
	Retrier *retry.Retrier
	Options chess.Options

	// AskLimits asks the service for its limits. A batch calls it at most once.
	AskLimits func(context.Context) (Limits, error)

	// Flush is called by the consumer whenever it is about to wait for more answers.
	Flush func()
}

// Run answers the questions that produce submits. Each block has a tag of type T, which stays in the process.
//
// Run calls produce on a new goroutine. It calls consume on the caller's goroutine whenever buffer holds
// the next answers, with their tag, and the index of the first among the items that have that tag. If
// consume returns false, the batch ends with no error. If produce returns an error, the batch ends with
// it, after the answers to the earlier blocks.
//
// Run returns the number of answers that were consumed. By then its streams
// have ended, but produce may still be running until it next tries to submit.
func Run[T any](
	ctx context.Context, config Config,
	produce func(*Producer[T]) error, buffer Buffer, consume func(tag T, first int) bool,
) (consumed int64, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stopWatchingClient := context.AfterFunc(config.Retrier.Lifetime(), func() { cancel(replicas.ErrClosed) })
	defer stopWatchingClient()

	packer := newPacker(config.Options, func() (Limits, error) { return config.AskLimits(ctx) })
	if !config.Retrier.ServiceHasAnswered() {
		packer.learnLimits() // This shows a wrong address before any question is read.
	}
	if packer.limitsErr != nil {
		return 0, packer.limitsErr
	}
	sender := newSender(ctx, config)
	producer := newProducer[T](ctx, packer, sender.streams)

	go producer.run(produce, cancel)
	var sending sync.WaitGroup
	sending.Go(func() { sender.sendAll(producer.unsent) })
	defer sending.Wait()
	defer cancel(nil)

	consumer := consumer[T]{ctx: ctx, buffer: buffer, consume: consume, flush: config.Flush}
	err = consumer.readAll(producer.unread, producer.window)
	if errors.Is(err, errConsumerLeft) {
		err = nil
	}
	return consumer.consumed, err
}
