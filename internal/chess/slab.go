package chess

// A Slab cuts short slices, such as the legs of many routes, from few allocations. Its zero value is ready to use.
type Slab[T any] struct {
	free []T
	size int // of the last allocation
}

// Take returns a new slice of n zero values, or nil if n is 0.
func (s *Slab[T]) Take(n int) []T {
	const largest = 256
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		s.size = min(2*s.size+2, largest)
		s.free = make([]T, max(n, s.size))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}
