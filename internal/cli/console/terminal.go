// Package console knows where the program's output is going: whether to a terminal, how wide that is, and whether a
// picture has taken standard output. It also shows progress, which must stay out of pipes and files.
package console

import (
	"os"
	"strconv"

	"golang.org/x/term"

	"github.com/knightly/knightly/internal/cli/draw"
)

// IsTerminal reports whether file is a terminal.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// IsPipe reports whether file is a pipe.
func IsPipe(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// TerminalAt says how to draw on a file. COLUMNS overrides a terminal's own width.
func TerminalAt(file *os.File) (t draw.Terminal) {
	t.Coloured = IsTerminal(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		t.Width = columns
	} else if columns, _, err := term.GetSize(int(file.Fd())); err == nil {
		t.Width = columns
	}
	return t
}

func canShowProgress() bool { return IsTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" }
