VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
FUZZTIME  ?= 30s
BENCH     ?= .
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

IMPORTS  := import grpc, numpy, google.protobuf
NODE_BIN := .bin/node_modules/.bin
OPENAPI  := internal/daemon/gateway/generated/knightly
PROGRAMS := ./client/cmd/knightly ./server/cmd/knightlyd
# grpcnotrace leaves out gRPC's own trace pages, and with them 2 MB of the CLI's memory.
BUILD    := CGO_ENABLED=0 go build -trimpath -tags grpcnotrace \
	-ldflags '-s -w -X github.com/knightly/knightly/internal/command.version=$(VERSION)'

.PHONY: help playground demo build test race cover lint compat generate fuzz bench soak dist probes node clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

playground: build ## Start a server with the playground, and print its URL
	bin/knightlyd --playground

demo: build ## Solve the contests' samples through a real server
	@sh docs/examples/demo.sh

build: ## Build knightly and knightlyd into bin/
	$(BUILD) -o bin/ $(PROGRAMS)

test: ## Run the tests
	@command -v nginx >/dev/null || echo 'nginx is not installed: skipping the tests behind it'
	@command -v curl >/dev/null || echo 'curl is not installed: skipping the examples that use it'
	@command -v promtool >/dev/null || echo 'promtool is not installed: skipping the check of the alert rules'
	@command -v chromium >/dev/null || echo 'chromium is not installed: skipping the tests of the playground in a browser'
	@test -x .bin/grpcurl || echo 'grpcurl is not built (make probes): skipping the tests that use it'
	@test -d .bin/node_modules || echo 'the Node packages are not installed (make node): skipping the Node clients and the browser'
	@command -v protoc >/dev/null && { python3 -c '$(IMPORTS)' || /usr/bin/python3 -c '$(IMPORTS)'; } 2>/dev/null || \
		echo 'protoc, or Python with grpcio, numpy and protobuf, is not installed: skipping the Python client'
	go test -count 1 -timeout 20m ./...

race: ## Run the tests under the race detector
	go test -race -short -timeout 20m ./...

# covdata ends no line after a package that has no statements, so grep drops such names.
cover: ## Print each package's coverage, by the tests and the programs that they run
	@set -e; counters=$$(mktemp -d); trap 'rm -rf "$$counters"' EXIT; \
	go test -count 1 -coverpkg ./... ./... -args -test.gocoverdir="$$counters" > "$$counters/log" || { cat "$$counters/log"; exit 1; }; \
	go tool covdata percent -i "$$counters" | grep -oE '[^[:space:]]+[[:space:]]+coverage: .*'

lint: .bin/golangci-lint .bin/buf .bin/node_modules ## Run go vet, golangci-lint, buf's checks, eslint and tsc
	go vet ./...
	.bin/golangci-lint run
	cd internal/tools/openapi && go vet . && '$(CURDIR)/.bin/golangci-lint' run
	cd internal/tools/xds && go vet . && '$(CURDIR)/.bin/golangci-lint' run
	.bin/buf lint
	.bin/buf format --diff --exit-code
	NODE_PATH=.bin/node_modules $(NODE_BIN)/eslint --config internal/tools/node/eslint.config.js docs internal
	rm -rf .bin/openapi && cp -R internal/test/e2e/testdata/openapi .bin/
	$(NODE_BIN)/openapi-typescript $(OPENAPI).openapi.json --output .bin/openapi/api.d.ts
	$(NODE_BIN)/tsc --project .bin/openapi
	$(NODE_BIN)/tsc --project internal/daemon/playground

compat: build .bin/buf .bin/apidiff ## Check that nothing a release promised is broken
	@bash .ci/compat

generate: .bin/buf .bin/protoc-gen-go ## Regenerate gen/, OpenAPI, and the descriptors for reflection
	.bin/buf generate
	go -C internal/tools/openapi run . '$(CURDIR)/$(OPENAPI).swagger.json' '$(CURDIR)/$(OPENAPI).openapi.json'
	.bin/buf build --as-file-descriptor-set -o server/reflection/knightly.binpb

fuzz: ## Run each fuzz target for FUZZTIME
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			echo $$target; go test $$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME); \
		done; \
	done

bench: SHELL := bash
bench: ## Run the benchmarks that match BENCH, each beside its baseline
	set -o pipefail; go test -p 1 -run '^$$' -bench '$(BENCH)' -benchtime 3s ./... | grep -Ev '^(\?|ok|PASS|goos|goarch)'

soak: ## Stream 50 M queries over replicas that keep being killed, and pause a reader behind nginx
	go test ./internal/test/e2e -run 'Survives|MayPause' -count 1 -v -timeout 30m -soak

dist: ## Pack release archives and their checksums into dist/
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=knightly_$(VERSION)_$${os}_$$arch; \
		echo $$name; GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/$$name/ $(PROGRAMS); \
		cp -R README.md docs proto dist/$$name/; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); \
		else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) knightly_* > checksums.txt

probes: .bin/grpcurl ## Build grpcurl and grpc-health-probe into .bin/

node: .bin/node_modules ## Install the packages that the tests in Node and make lint need into .bin/

.bin/node_modules: internal/tools/node/package.json
	mkdir -p .bin
	cp $< .bin/
	npm install --prefix .bin --no-audit --no-fund --no-package-lock --ignore-scripts
	@touch $@

clean: ## Remove what make built
	rm -rf bin dist .bin

# Tools are pinned in modules of their own, out of the users' dependency graph.
.bin/apidiff: internal/tools/apidiff/go.mod
.bin/buf: internal/tools/buf/go.mod
.bin/protoc-gen-go: internal/tools/plugins/go.mod
.bin/golangci-lint: internal/tools/lint/go.mod
.bin/grpcurl: internal/tools/probes/go.mod
.bin/apidiff .bin/buf .bin/protoc-gen-go .bin/golangci-lint .bin/grpcurl:
	GOBIN='$(CURDIR)/.bin' go -C $(^D) install tool
	@touch -c $@
