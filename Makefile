GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
WORKFLOWCHECK ?= go run go.temporal.io/sdk/contrib/tools/workflowcheck@v0.6.0

VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

# Temporal's server is too slow to build a second time for the race detector. The conventions load it too.
WITHOUT_SERVER = $(shell go list ./... | grep -v -e /cmd/ -e /localtemporal -e /e2e -e /conventions)

.PHONY: build test race lint manual simulate year chaos outage bench limits compare dist

build:
	go build -o bin/ ./cmd/...

test:
	go test -timeout 30m ./...

race:
	CGO_ENABLED=1 go test -race -short -timeout 30m $(WITHOUT_SERVER)

lint:
	go vet ./...
	$(GOLANGCI_LINT) run
	$(WORKFLOWCHECK) -test=false ./workflows
	cd bench && go vet ./... && $(GOLANGCI_LINT) run

manual:
	go test ./internal/testing/conventions ./internal/testing/e2e -run 'Manual|Readme|Tutorial' -manual

simulate:
	go test ./workflows -run TestRandomHistories -histories 10000 -timeout 2h

year:
	go test ./workflows -run TestAGeneratedYear -v -deals 3400 -timeout 1h

chaos:
	go test ./internal/testing/e2e -run TestChaos -chaos -v -timeout 1h | grep -v level=

outage:
	go test ./internal/testing/e2e -run OutliveAnOutage -chaos -v -timeout 1h | grep -v level=

bench:
	go test -p 1 ./... -run '^$$' -bench . -timeout 1h | grep -v level=

limits:
	go test ./internal/testing/e2e -run '^$$' -bench Limits -benchtime 1x

compare:
	go run -C bench .

dist: $(addprefix dist-,$(PLATFORMS))
	cd dist && shasum -a 256 *.tar.gz > SHA256SUMS

dist-%: NAME = bridle-$(VERSION)-$*
dist-%:
	CGO_ENABLED=0 GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go build -trimpath \
		-ldflags '-s -X github.com/bridle/bridle/internal/frontend/cli.version=$(VERSION)' -o dist/$(NAME)/ ./cmd/...
	cp -R README.md docs dist/$(NAME)
	tar -C dist -czf dist/$(NAME).tar.gz $(NAME)
	rm -r dist/$(NAME)
