// Package secrets reads the files that hold tokens and certificates.
// Its errors never repeat their content.
package secrets

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
)

// ErrNoToken is the error of a file that can be read, but has no token.
var ErrNoToken = errors.New("has no token")

// IsToken reports whether text can go in an authorization header.
func IsToken(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// A Token is one line of a token file.
type Token struct {
	Secret string
	Name   string // of its holder; may be empty
}

// Tokens reads a file that has one token a line, and at least one. A second word
// on a line is the token's name. Blank lines, and those that start with #, are skipped.
func Tokens(path string) ([]Token, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var tokens []Token
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n") {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || words[0][0] == '#':
		case len(words) > 2 || !IsToken(words[0]):
			return nil, fmt.Errorf("%s:%d: a line must be a token in printable ASCII, and maybe a one-word name", path, i+1)
		case len(words) == 1:
			tokens = append(tokens, Token{Secret: words[0]})
		case strings.EqualFold(words[0], "bearer"):
			return nil, fmt.Errorf("%s:%d: the token goes first, without the word Bearer", path, i+1)
		default:
			tokens = append(tokens, Token{words[0], words[1]})
		}
	}
	if len(tokens) == 0 {
		return nil, fmt.Errorf("%s %w", path, ErrNoToken)
	}
	return tokens, nil
}

// Authorities reads a file of PEM certificates.
func Authorities(path string) (*x509.CertPool, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(content) {
		return nil, fmt.Errorf("%s has no PEM certificate", path)
	}
	return pool, nil
}

// KeyPair reads a PEM certificate and its private key.
func KeyPair(certificatePath, keyPath string) (tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(certificatePath, keyPath)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate %s with key %s: %w", certificatePath, keyPath, err)
	}
	return pair, nil
}
