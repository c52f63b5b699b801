package server

import (
	"context"

	"github.com/knightly/knightly/internal/rpc"
)

// bandSquares keeps a band well under a stock client's 4 MiB, at ten bytes a square.
const bandSquares = 1 << 16

func (s *Server) mapDistances(ctx context.Context, st *stream) error {
	request, err := st.receive()
	if err != nil {
		return err
	}
	q, window, invalid := rpc.DecodeMapRequest(request)
	if invalid != nil {
		return rpc.Refusal("", invalid)
	}
	session := st.session()
	var moves []int64
	for band := range window.Bands(bandSquares) {
		if moves, err = session.Map(ctx, q, band, moves[:0]); err != nil {
			return callError("", err)
		}
		if err := st.send(rpc.EncodeBand(band, moves)); err != nil {
			return err
		}
	}
	return nil
}
