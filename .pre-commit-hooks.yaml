- id: specgate
  name: specgate
  description: Check the spec folders that a commit touches, and their logs against their ledgers.
  entry: specgate check --in-progress
  language: golang
  files: (\.md|ledger\.jsonl)$
  require_serial: true
