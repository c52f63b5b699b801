// Package reflection serves gRPC reflection with the comments of Knightly's API, which the generated code
// leaves out, so that grpcurl's describe explains each field and gives an example of each RPC.
package reflection

import (
	_ "embed"
	"fmt"

	grpcreflection "google.golang.org/grpc/reflection"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	reflectionalphapb "google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

//go:embed knightly.binpb
var descriptors []byte

// Register takes the place of gRPC's own reflection.Register. The host's other services are described as they are there.
func Register(host grpcreflection.GRPCServer) error {
	resolver, err := newResolver()
	if err != nil {
		return err
	}
	options := grpcreflection.ServerOptions{Services: host, DescriptorResolver: resolver}
	reflectionpb.RegisterServerReflectionServer(host, grpcreflection.NewServerV1(options))
	reflectionalphapb.RegisterServerReflectionServer(host, grpcreflection.NewServer(options)) // Older tools ask for this one.
	return nil
}

func newResolver() (protodesc.Resolver, error) {
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(descriptors, &set); err != nil {
		return nil, fmt.Errorf("reading the embedded descriptors: %w", err)
	}
	files, err := protodesc.NewFiles(&set)
	if err != nil {
		return nil, fmt.Errorf("linking the embedded descriptors: %w", err)
	}
	return resolver{files}, nil
}

// A resolver finds the API's descriptors with their comments, and any others that
// are linked in, such as those of health and of error details.
type resolver struct{ own *protoregistry.Files }

func (r resolver) FindFileByPath(path string) (protoreflect.FileDescriptor, error) {
	if file, err := r.own.FindFileByPath(path); err == nil {
		return file, nil
	}
	return protoregistry.GlobalFiles.FindFileByPath(path)
}

func (r resolver) FindDescriptorByName(name protoreflect.FullName) (protoreflect.Descriptor, error) {
	if descriptor, err := r.own.FindDescriptorByName(name); err == nil {
		return descriptor, nil
	}
	return protoregistry.GlobalFiles.FindDescriptorByName(name)
}
