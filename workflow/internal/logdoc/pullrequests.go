package logdoc

import "github.com/specgate/specgate/workflow/internal/ledger"

func pullRequests(*ledger.State) string { return "No pull request is linked.\n" }
