package rpc

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/knightly/knightly/gen/knightly/v1"
)

// Methods returns every RPC of the API's services, so that no list of them need be kept by hand.
func Methods() (methods []protoreflect.MethodDescriptor) {
	api := pb.File_knightly_v1_service_proto.Package()
	protoregistry.GlobalFiles.RangeFilesByPackage(api, func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			ofService := file.Services().Get(i).Methods()
			for j := range ofService.Len() {
				methods = append(methods, ofService.Get(j))
			}
		}
		return true
	})
	return methods
}

// PathOf returns the path of a method, which is the same in gRPC and HTTP.
func PathOf(method protoreflect.MethodDescriptor) string {
	return fmt.Sprintf("/%s/%s", method.Parent().FullName(), method.Name())
}
