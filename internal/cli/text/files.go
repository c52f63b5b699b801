package text

import (
	"errors"
	"io/fs"
	"os"
)

// Open opens a file, or for "-" returns standard input. Its error leaves out the path, for the caller to add.
func Open(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err // the caller names the file
	}
	return file, err
}

// FileName returns what a message calls the file at path.
func FileName(path string) string {
	if path == "-" {
		return "stdin"
	}
	return Printable(path)
}
