package daemon

import (
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/command"
)

// The terms of the formula for the most memory, in docs/operations.md.
const (
	// fixedBytes is the program itself, and the one large request that may be being decoded.
	fixedBytes = 96 << 20

	// A connection has two buffers, TLS state and three goroutines.
	connectionBytes = 192 << 10

	// A call has its headers, three goroutines, and what it may hold without a charge.
	callBytes = 96 << 10
)

// heapBytes is the budget, with half as much again for garbage that has yet to be collected.
func (c *config) heapBytes() int64 { return c.limits.MemoryBytes * 3 / 2 }

func (c *config) worstCaseBytes() int64 {
	return fixedBytes + c.heapBytes() + connectionBytes*int64(c.connections) + callBytes*int64(c.calls)
}

// fitTo lowers the limits that no flag gave, all in one proportion, until the worst case fits a container's memory.
func (c *config) fitTo(containerBytes int64, flags *pflag.FlagSet) {
	// Below this, the largest boards would be refused.
	const leastBudget = 128 << 20
	leastFor := func(flag string, given, least int64) int64 {
		if flags.Changed(flag) {
			return given
		}
		return min(given, least)
	}
	budget, connections, calls := c.limits.MemoryBytes, int64(c.connections), int64(c.calls)
	leastMemory := leastFor("memory-budget", budget, max(leastBudget, 16*int64(c.limits.MessageBytes)))
	leastConnections := leastFor("max-connections", connections, 64)
	leastCalls := leastFor("max-calls", calls, int64(c.limits.Streams)+64)

	const steps = 64
	for step := int64(steps - 1); step >= 0 && c.worstCaseBytes() > containerBytes; step-- {
		c.limits.MemoryBytes = max(leastMemory, budget/steps*step)
		c.connections = int(max(leastConnections, connections*step/steps))
		c.calls = int(max(leastCalls, calls*step/steps))
	}
}

// limitMemory fits the limits to the container, if there is one, and has the
// garbage collector keep to them, unless GOMEMLIMIT says otherwise.
func (c *config) limitMemory(flags *pflag.FlagSet, log *slog.Logger) {
	const programBytes = 32 << 20
	softLimit := c.heapBytes() + programBytes
	if limit, err := memlimit.FromCgroup(); err == nil { // otherwise there is no limit to be found
		container := int64(min(limit, 1<<62))
		c.fitTo(container, flags)
		softLimit = min(c.heapBytes()+programBytes, container/10*9)
		if worst := c.worstCaseBytes(); worst > container {
			log.Warn("at its limits the server would need more memory than its container has",
				"need", new(command.Bytes(worst)).String(), "have", new(command.Bytes(container)).String())
		}
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
}
