package replicas

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/serviceconfig"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	_ "github.com/knightly/knightly/gen/knightly/v1" // It registers the files of apiPackage.
)

// A channel has one service config, which both selects the balancing policy and sets each
// method's timeout, size limits and retries. gRPC does not merge two configs, and one that
// names no policy means pick_first. This file adds the policy to the configs of others.

const (
	policyChoice = `[{"` + policyName + `": {}}]`
	policyConfig = `{"loadBalancingConfig": ` + policyChoice + `}`

	apiPackage protoreflect.FullName = "knightly.v1"
)

// withPolicyByDefault returns the options for a channel that gRPC resolves with the resolver for scheme.
// The policy applies if there is no service config, or if a registered resolver gives one that names no policy.
func withPolicyByDefault(scheme string, options []grpc.DialOption) []grpc.DialOption {
	options = slices.Concat([]grpc.DialOption{grpc.WithDefaultServiceConfig(policyConfig)}, options)
	registered := resolver.Get(scheme)
	if registered == nil {
		return options
	}
	var adding resolver.Builder = policyAddingBuilder{registered}
	if overrider, ok := registered.(resolver.AuthorityOverrider); ok {
		adding = struct {
			resolver.Builder
			resolver.AuthorityOverrider
		}{adding, overrider}
	}
	return append(options, grpc.WithResolvers(adding))
}

// A policyAddingBuilder builds another's resolver, and adds the policy to each of its service configs that names none.
type policyAddingBuilder struct{ resolver.Builder }

func (b policyAddingBuilder) Build(
	target resolver.Target, channel resolver.ClientConn, options resolver.BuildOptions,
) (resolver.Resolver, error) {
	return b.Builder.Build(target, policyAddingChannel{channel}, options)
}

type policyAddingChannel struct{ resolver.ClientConn }

func (c policyAddingChannel) ParseServiceConfig(text string) *serviceconfig.ParseResult {
	return c.ClientConn.ParseServiceConfig(addPolicyIfNone(text))
}

// addPolicyIfNone leaves an invalid config as it is, for gRPC to report.
func addPolicyIfNone(config string) string {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(config), &fields); err != nil || fields == nil {
		return config
	}
	if fields["loadBalancingConfig"] != nil || fields["loadBalancingPolicy"] != nil {
		return config
	}
	fields["loadBalancingConfig"] = json.RawMessage(policyChoice)
	added, err := json.Marshal(fields)
	if err != nil {
		return config
	}
	return string(added)
}

// configWithCallersMethods returns a service config that selects the policy, and sets for each method
// of the API what the default service config among options sets. Dial options cannot be read,
// so it gives them to a channel that has no addresses, and asks that channel about each method.
func configWithCallersMethods(options []grpc.DialOption) (string, error) {
	// On a resolver's error gRPC applies the default config, but builds no balancer.
	failing := manual.NewBuilderWithScheme("knightly")
	failing.BuildCallback = func(_ resolver.Target, channel resolver.ClientConn, _ resolver.BuildOptions) {
		channel.ReportError(errNoAddresses)
	}
	options = append(slices.Clone(options), grpc.WithResolvers(failing), grpc.WithNoProxy())
	channel, err := grpc.NewClient(failing.Scheme()+":///", options...)
	if err != nil {
		return "", err
	}
	defer channel.Close()
	channel.Connect()

	var methods []methodConfig
	for _, name := range apiMethods() {
		methods = append(methods, methodConfigOf(channel, name))
	}
	text, err := json.Marshal(methods)
	return fmt.Sprintf(`{"loadBalancingConfig": %s, "methodConfig": %s}`, policyChoice, text), err
}

func apiMethods() (names []methodName) {
	protoregistry.GlobalFiles.RangeFilesByPackage(apiPackage, func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				names = append(names, methodName{string(service.FullName()), string(service.Methods().Get(j).Name())})
			}
		}
		return true
	})
	return names
}

// These types are the JSON of a service config's entry for one method.
type (
	methodConfig struct {
		Name                    []methodName `json:"name"`
		WaitForReady            *bool        `json:"waitForReady,omitempty"`
		Timeout                 string       `json:"timeout,omitempty"`
		MaxRequestMessageBytes  *int         `json:"maxRequestMessageBytes,omitempty"`
		MaxResponseMessageBytes *int         `json:"maxResponseMessageBytes,omitempty"`
		RetryPolicy             *retryPolicy `json:"retryPolicy,omitempty"`
	}
	methodName struct {
		Service string `json:"service"`
		Method  string `json:"method"`
	}
	retryPolicy struct {
		MaxAttempts          int          `json:"maxAttempts"`
		InitialBackoff       string       `json:"initialBackoff"`
		MaxBackoff           string       `json:"maxBackoff"`
		BackoffMultiplier    float64      `json:"backoffMultiplier"`
		RetryableStatusCodes []codes.Code `json:"retryableStatusCodes"`
	}
)

func methodConfigOf(channel *grpc.ClientConn, name methodName) methodConfig {
	settings := channel.GetMethodConfig("/" + name.Service + "/" + name.Method)
	config := methodConfig{
		Name:                    []methodName{name},
		WaitForReady:            settings.WaitForReady,
		MaxRequestMessageBytes:  settings.MaxReqSize,
		MaxResponseMessageBytes: settings.MaxRespSize,
	}
	if settings.Timeout != nil {
		config.Timeout = inSeconds(*settings.Timeout)
	}
	if retry := settings.RetryPolicy; retry != nil {
		config.RetryPolicy = &retryPolicy{
			MaxAttempts:          retry.MaxAttempts,
			InitialBackoff:       inSeconds(retry.InitialBackoff),
			MaxBackoff:           inSeconds(retry.MaxBackoff),
			BackoffMultiplier:    retry.BackoffMultiplier,
			RetryableStatusCodes: slices.Collect(maps.Keys(retry.RetryableStatusCodes)),
		}
	}
	return config
}

func inSeconds(duration time.Duration) string { return fmt.Sprintf("%.9fs", duration.Seconds()) }
