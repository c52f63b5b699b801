package daemon

import "github.com/knightly/knightly/internal/command"

// flagGroups follow the common flags in the help.
var flagGroups = []command.FlagGroup{
	{Heading: "Security flags", Names: []string{"http-origins", "tls-cert", "tls-key", "tls-client-ca", "token-file"}},
	{Heading: "Limit flags", Names: []string{
		"max-message-bytes", "max-chunk-items", "max-streams", "max-connections", "max-calls", "max-idle",
		"memory-budget", "drain-timeout",
	}},
	{Heading: "Monitoring flags", Names: []string{"admin-listen", "pprof", "log-format", "log-level"}},
}
