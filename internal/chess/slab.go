package chess

// A Slab cuts short slices, such as the legs of many routes, from few allocations. Its zero value is ready to use.
type Slab[T any] struct {
	last, free []T // the last allocation, and what is left of it
}

// Take returns a slice of n values to overwrite, or nil if n is 0.
func (s *Slab[T]) Take(n int) []T {
	const largest = 256
	if n == 0 {
		return nil
	}
	if n > len(s.free) {
		s.last = make([]T, max(n, min(2*len(s.last)+2, largest)))
		s.free = s.last
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

// Reuse says that no slice that has been taken is still in use.
func (s *Slab[T]) Reuse() { s.free = s.last }
