.PHONY: build test lint

build:
	CGO_ENABLED=0 go build -trimpath -o bin/specgate ./cmd/specgate

test:
	go vet ./...
	go test ./...

lint:
	golangci-lint run ./...
