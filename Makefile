.PHONY: build test lint

build:
	CGO_ENABLED=0 go build -trimpath -o bin/specgate ./cmd/specgate

test:
	go vet ./...
	go test ./...

lint:
	golangci-lint run ./...

# Installs four harnesses from npm into .cache/, and runs them against a stand-in model. Linux only.
.PHONY: conformance
conformance:
	go test -tags conformance -count=1 -timeout 60m -v ./cmd/internal/conformance

.PHONY: rules fuzz
rules:
	go test ./workflow -run TestRuleReferenceIsCurrent -write-rules

fuzz:
	for target in FuzzParse FuzzRead FuzzEdit; do go test ./specdocs -run '^$$' -fuzz $$target -fuzztime 5m || exit 1; done
