package command

import (
	"os"
	"runtime/debug"
)

// TightenHeap has the heap grow by a fifth between collections, not double,
// unless GOGC says otherwise. Batches make little garbage, so it costs them
// little, and a long run then peaks where a short one does.
func TightenHeap() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(20)
	}
}
