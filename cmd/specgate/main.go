// Command specgate walks a work item through a Markdown spec workflow, and writes the execution log
// from what it observed.
package main

import (
	"os"

	"github.com/specgate/specgate/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
