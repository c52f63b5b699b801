package console

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/knightly/knightly/internal/cli/text"
)

// SaveSVG writes a picture to a file, or for "-" to standard output.
func SaveSVG(path string, picture []byte) error {
	if path != "-" {
		return os.WriteFile(path, picture, 0o666)
	}
	_, err := os.Stdout.Write(picture)
	return err
}

// TextOutput returns where the answers go: to standard output, unless --svg has taken that.
func TextOutput(svgPath string) *os.File {
	if svgPath == "-" {
		return os.Stderr
	}
	return os.Stdout
}

// SVGName returns what a message calls the picture that goes to path.
func SVGName(path string) string {
	if path == "-" {
		return "the SVG on standard output"
	}
	return text.Printable(path)
}

// WarnIfNotSVG says so if a picture's name promises another format.
func WarnIfNotSVG(path string) {
	if extension := filepath.Ext(path); extension != "" && !strings.EqualFold(extension, ".svg") {
		fmt.Fprintf(os.Stderr, "knightly: %s will hold SVG, whatever its name; "+
			"rsvg-convert can turn that into PNG or PDF\n", text.Printable(path))
	}
}
