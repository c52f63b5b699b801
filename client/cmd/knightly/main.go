// Knightly answers chess-movement questions exactly. Run knightly --help for its commands.
package main

import (
	"os"

	"github.com/knightly/knightly/internal/cli"
)

func main() { os.Exit(cli.Main()) }
