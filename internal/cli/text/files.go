package text

import (
	"errors"
	"io/fs"
	"os"
)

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

func FileName(path string) string {
	if path == "-" {
		return "stdin"
	}
	return Printable(path)
}
