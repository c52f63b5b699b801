package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/knightly/knightly/internal/cli/text"
)

// saveSVG writes a picture to a file, or for "-" to standard output.
func saveSVG(path string, picture []byte) error {
	if path != "-" {
		return os.WriteFile(path, picture, 0o666)
	}
	_, err := os.Stdout.Write(picture)
	return err
}

// textOutput returns where the answers go: to standard output, unless --svg has taken that.
func textOutput(svgPath string) *os.File {
	if svgPath == "-" {
		return os.Stderr
	}
	return os.Stdout
}

func svgName(path string) string {
	if path == "-" {
		return "the SVG on standard output"
	}
	return text.Printable(path)
}

// warnIfNotSVG says so if a picture's name promises another format.
func warnIfNotSVG(path string) {
	if extension := filepath.Ext(path); extension != "" && !strings.EqualFold(extension, ".svg") {
		fmt.Fprintf(os.Stderr, "knightly: %s will hold SVG, whatever its name; rsvg-convert can turn that into PNG or PDF\n", text.Printable(path))
	}
}
