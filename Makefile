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

# Installs markdownlint from npm into .cache/, and runs it over every kind of generated Markdown.
.PHONY: markdownlint
markdownlint:
	npm install --silent --no-save --no-package-lock --prefix .cache/markdownlint markdownlint-cli2@0.22.1
	SPECGATE_TEST_MARKDOWNLINT=$(CURDIR)/.cache/markdownlint/node_modules/.bin/markdownlint-cli2 go test -count=1 ./cmd/specgate -run TestScripts/living
