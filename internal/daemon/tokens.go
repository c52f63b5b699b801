package daemon

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"log/slog"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/rpc/secrets"
)

// tokens is the bearer tokens that a file has now.
type tokens struct{ known *reloader[[]knownToken] }

// A knownToken is kept as a digest, so that the time to check one depends on no token's content or length.
type knownToken struct {
	digest [sha256.Size]byte
	name   string
}

func newTokens(path string, log *slog.Logger) (*tokens, error) {
	serving := false
	reloading, err := newReloader(log, []string{path}, func() (known []knownToken, err error) {
		listed, err := secrets.Tokens(path)
		if serving && errors.Is(err, secrets.ErrNoToken) {
			return nil, nil // taking out the last token revokes it
		}
		for _, token := range listed {
			known = append(known, knownToken{sha256.Sum256([]byte(token.Secret)), token.Name})
		}
		return known, err
	})
	serving = true
	return &tokens{reloading}, err
}

// nameOf checks a call's token, and returns its name, which may be empty.
func (t *tokens) nameOf(ctx context.Context) (name string, err error) {
	token, err := auth.AuthFromMD(ctx, "bearer")
	if err != nil {
		return "", status.Error(codes.Unauthenticated, "a bearer token is required")
	}
	given, found := sha256.Sum256([]byte(token)), false
	for _, known := range t.known.current() {
		if subtle.ConstantTimeCompare(given[:], known.digest[:]) == 1 {
			name, found = known.name, true
		}
	}
	if !found {
		return "", status.Error(codes.Unauthenticated, "the bearer token is not valid")
	}
	return name, nil
}

// check is an auth.AuthFunc.
func (t *tokens) check(ctx context.Context) (context.Context, error) {
	_, err := t.nameOf(ctx)
	return ctx, err
}

// nameCaller names a caller by its token's name, or else by its certificate or its connection.
func (d *daemon) nameCaller(ctx context.Context) string {
	if d.tokens != nil {
		if name, _ := d.tokens.nameOf(ctx); name != "" {
			return "token " + name
		}
	}
	return rpc.PeerName(ctx)
}
