GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
WORKFLOWCHECK ?= go run go.temporal.io/sdk/contrib/tools/workflowcheck@v0.6.0

# Temporal's server is too slow to build a second time for the race detector.
WITHOUT_SERVER = $(shell go list ./... | grep -v -e /cmd/ -e /localtemporal -e /e2e)

.PHONY: build test race lint chaos bench

build:
	go build -o bin/ ./cmd/...

test:
	go test ./...

race:
	go test -race -short $(WITHOUT_SERVER)

lint:
	go vet ./...
	$(GOLANGCI_LINT) run
	$(WORKFLOWCHECK) -test=false ./workflows

chaos:
	go test ./internal/e2e -run TestChaos -chaos -v -timeout 1h | grep -v level=

bench:
	go test ./... -run '^$$' -bench . -timeout 1h | grep -v level=
