package console

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/knightly/knightly/internal/cli/notation"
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

// MostSVGs returns how many pictures --svg writes, so that it cannot fill a folder, and those of a noun in words.
func MostSVGs(path, noun string) (most uint64, words string) {
	const mostFiles = 100
	if path == "-" {
		return 1, "of the " + noun + "s"
	}
	return mostFiles, notation.Plural(mostFiles, noun)
}

// NumberedSVG returns the path of one of several pictures, which count from 1: FILE.svg, FILE-2.svg and on.
func NumberedSVG(path string, number uint64) string {
	if number == 1 || path == "-" {
		return path
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), number, extension)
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
