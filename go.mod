module github.com/specgate/specgate

go 1.26.0

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7 // indirect
	github.com/google/jsonschema-go v0.4.4 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/crypto v0.62.0 // indirect
	mvdan.cc/sh/v3 v3.15.0 // indirect
)
