// Knightlyd serves the services of knightly.v1 over gRPC. Run knightlyd --help for its flags.
package main

import (
	"os"

	"github.com/knightly/knightly/internal/daemon"
)

func main() { os.Exit(daemon.Main()) }
