package server

import "time"

// Usage says how full a Server is, for monitoring.
type Usage struct {
	Streams int64 // open now, of Limits.Streams

	// The bytes in use of three parts of the memory budget. Each part has a quarter of it.
	RequestBytes, WorkBytes, CacheBytes int64

	// How many calls are waiting now to do costly work, and for how long all have waited so far.
	WaitingForProcessor, WaitingForMemory int64
	ProcessorWait, MemoryWait             time.Duration

	// Of searches and pieces' tables, so far.
	CacheHits, CacheMisses, CacheEvictions int64

	// How many pieces and boards have an index now, and the part of CacheBytes that those take.
	Indexes, IndexBytes int64

	// How many queries an index has answered so far, and how many a search has, on boards that could have an index.
	IndexedQueries, SearchedQueries int64
}

// Usage returns how full s is now.
func (s *Server) Usage() Usage {
	work, cache := s.solver.Usage()
	indexed, searched := s.solver.BoardQueries()
	return Usage{
		Streams: s.streams.Used(), RequestBytes: s.memory.Used(), WorkBytes: work.Bytes, CacheBytes: cache.Bytes,
		WaitingForProcessor: work.ForProcessor.Jobs, WaitingForMemory: work.ForMemory.Jobs,
		ProcessorWait: work.ForProcessor.Waited, MemoryWait: work.ForMemory.Waited,
		CacheHits: cache.Hits, CacheMisses: cache.Misses, CacheEvictions: cache.Evictions,
		Indexes: cache.Indexes, IndexBytes: cache.IndexBytes, IndexedQueries: indexed, SearchedQueries: searched,
	}
}
