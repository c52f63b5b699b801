// Knightlyd serves knightly.v1.SolverService over gRPC. Run knightlyd --help for its flags.
package main

import (
	"os"

	"github.com/knightly/knightly/internal/daemon"
)

func main() { os.Exit(daemon.Main()) }
