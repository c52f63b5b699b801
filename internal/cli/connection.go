package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/text"
	"github.com/knightly/knightly/internal/command"
	"github.com/knightly/knightly/internal/rpc/secrets"
	"github.com/knightly/knightly/server"
)

const environmentHelp = "Each connection flag can also be set as KNIGHTLY_<FLAG>."

// A connection is the flags that say which service to call, and how.
type connection struct {
	flags  *pflag.FlagSet
	opened io.Closer

	server                    string
	tls, insecureToken        bool
	ca, cert, key, serverName string
	token, tokenFile          string
	patience                  time.Duration
}

func (c *connection) register(cmd *cobra.Command) {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags = false
	f.StringVar(&c.server, "server", "",
		"call knightlyd at `ADDR[,ADDR...]` instead of solving in process; an ADDR is HOST:PORT or unix://PATH")
	f.BoolVar(&c.tls, "tls", false, "connect over TLS; any --tls-* flag implies it")
	f.StringVar(&c.ca, "tls-ca", "", "trust the authorities in this PEM `file`, not the system's")
	f.StringVar(&c.cert, "tls-cert", "", "PEM `file` of a client certificate")
	f.StringVar(&c.key, "tls-key", "", "PEM `file` of its private key")
	f.StringVar(&c.serverName, "tls-server-name", "", "expect this `name` in the server's certificate")
	f.StringVar(&c.token, "token", "", "bearer `token`; safer as KNIGHTLY_TOKEN or in --token-file")
	f.StringVar(&c.tokenFile, "token-file", "", "send the first bearer token in this `file`")
	f.BoolVar(&c.insecureToken, "insecure-token", false, "let the token go in clear text beyond loopback")
	f.DurationVar(&c.patience, "patience", client.DefaultPatience,
		"how long to keep trying while no server shows a sign of life")
	c.flags = f
	cmd.Flags().AddFlagSet(f)
	cliflag.Complete(cmd, "server")
}

// open returns a client, which is of a server in this process unless --server names another.
func (c *connection) open() (service *client.Client, err error) {
	var given string // a flag from the command line; found first, as FromEnvironment also marks flags changed
	c.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != "server" {
			given = flag.Name
		}
	})
	if err := command.FromEnvironment(c.flags); err != nil {
		return nil, err
	}
	if c.server == "" && given != "" {
		return nil, fmt.Errorf("--%s needs --server", given)
	}
	if c.server == "" {
		return c.embedded()
	}

	options, err := c.dialOptions()
	if err != nil {
		return nil, err
	}
	targets, err := serverTargets(c.server, c.wantsTLS())
	if err != nil {
		return nil, err
	}
	service, err = client.Dial(targets, options...)
	if errors.Is(err, client.ErrInsecureToken) {
		return nil, fmt.Errorf("%w; add --tls, or --insecure-token", err)
	} else if err != nil {
		return nil, fmt.Errorf("--server: %w", err)
	}
	c.opened = service
	return service, nil
}

func (c *connection) embedded() (*client.Client, error) {
	service, err := server.New(server.Config{})
	if err != nil {
		return nil, exit.Failure(err)
	}
	conn, err := service.Connect()
	if err != nil {
		return nil, exit.Failure(err)
	}
	c.opened = conn
	return client.New(conn), nil
}

// close ends what open made. By then every answer is in, so an error would mean nothing.
func (c *connection) close() { _ = c.opened.Close() }

func (c *connection) wantsTLS() bool { return c.tls || c.ca+c.cert+c.key+c.serverName != "" }

func (c *connection) dialOptions() ([]client.DialOption, error) {
	if c.token == "" && c.tokenFile != "" {
		tokens, err := secrets.Tokens(c.tokenFile)
		if err != nil {
			return nil, fmt.Errorf("--token-file: %w", err)
		}
		c.token = tokens[0].Secret
	}
	options := []client.DialOption{client.WithToken(c.token)}
	if c.insecureToken {
		options = append(options, client.WithInsecureToken())
	}
	if !c.wantsTLS() {
		return options, nil
	}

	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: c.serverName}
	if c.ca != "" {
		var err error
		config.RootCAs, err = secrets.Authorities(c.ca)
		if err != nil {
			return nil, fmt.Errorf("--tls-ca: %w", err)
		}
	}
	if (c.cert == "") != (c.key == "") {
		return nil, errors.New("--tls-cert and --tls-key go together")
	} else if c.cert != "" {
		pair, err := secrets.KeyPair(c.cert, c.key)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return append(options, client.WithTLS(config)), nil
}

func (c *connection) callOptions() []client.CallOption {
	if c.flags.Changed("patience") {
		return []client.CallOption{client.WithPatience(c.patience)}
	}
	return nil
}

// explain names the server in the error of a call.
func (c *connection) explain(err error) error {
	if batch, ok := errors.AsType[*client.BatchError](err); ok {
		err = batch.Err
	}
	s, fromServer := status.FromError(err)
	if !fromServer || c.server == "" || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("server %s: %s: %s", c.server, s.Code(), text.Printable(s.Message()))
}
