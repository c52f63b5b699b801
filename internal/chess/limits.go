package chess

// The limits that are the same on every server.
const (
	// MaxCoordinate bounds the size of coordinates and board sides. An offset
	// then stays within ±2·10^18, and the sum of four such within int64.
	MaxCoordinate int64 = 1e18

	// MaxSearchSquares bounds the area of a board that is searched whole, and of a map.
	MaxSearchSquares = 2048 * 2048

	// MaxPursuitSide bounds the sides of a game that is played out line by line.
	MaxPursuitSide = 512

	// MaxRouteSteps bounds the steps written out in a route, so that
	// the route fits one response.
	MaxRouteSteps = 40_000

	// MaxListSquares bounds a survey's starts, and its targets, so that an answer for each start fits one response.
	MaxListSquares = 1 << 17

	// MaxMatrixDistances bounds the pairs of a matrix.
	MaxMatrixDistances = 1 << 24

	// MaxTourStops bounds the stops of a tour in the best order, whose work and memory double with each.
	MaxTourStops = 16

	// MaxOrderedTourStops bounds the stops of a tour in the order given.
	MaxOrderedTourStops = 4096

	// MaxPieceBytes bounds the text that names a piece.
	MaxPieceBytes = 256
)
