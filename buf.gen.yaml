version: v2
clean: true
plugins:
  - local: .bin/protoc-gen-go
    out: gen
    opt: paths=source_relative
  - local: .bin/protoc-gen-go-grpc
    out: gen
    opt: paths=source_relative
  # make generate then has internal/tools/openapi correct this description, and write version 3.
  - local: .bin/protoc-gen-openapiv2
    out: internal/daemon/gateway/generated
    opt: [generate_unbound_methods=true, allow_merge=true, merge_file_name=knightly]
    strategy: all
