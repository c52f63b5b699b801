package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

// listen listens on a host and port, or on a socket given as unix://PATH.
func listen(ctx context.Context, address string) (net.Listener, error) {
	path, isSocket := strings.CutPrefix(address, "unix://")
	if !isSocket && strings.Contains(address, "/") {
		return nil, fmt.Errorf("cannot listen on %q: write HOST:PORT or unix://PATH", address)
	}
	if !isSocket {
		return new(net.ListenConfig).Listen(ctx, "tcp", address)
	}
	if path == "" {
		return nil, errors.New("unix:// needs a path, as in unix:///run/knightly.sock")
	}
	removeIfDead(ctx, path)
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", path)
	return socketListener{listener}, err
}

// removeIfDead removes a socket that a killed server has left. It touches no other file, and no socket that is in use.
func removeIfDead(ctx context.Context, path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSocket {
		return
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err == nil {
		_ = conn.Close()
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		_ = os.Remove(path) // if it stays, listening will say so
	}
}

// A socketListener numbers its connections, which would otherwise all have one address and so be one caller.
type socketListener struct{ net.Listener }

var socketConnections atomic.Int64

func (l socketListener) Addr() net.Addr {
	return &net.UnixAddr{Net: "unix", Name: "unix://" + l.Listener.Addr().String()}
}

func (l socketListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return numberedConn{conn.(*net.UnixConn), &net.UnixAddr{Net: "unix", Name: "unix:" + strconv.FormatInt(socketConnections.Add(1), 10)}}, nil
}

type numberedConn struct {
	*net.UnixConn
	remote net.Addr
}

func (c numberedConn) RemoteAddr() net.Addr { return c.remote }
