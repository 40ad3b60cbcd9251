package proc_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/specgate/specgate/adapters/proc"
)

func ExampleRun() {
	exit, err := proc.Run(context.Background(), proc.Command{Argv: []string{"sh", "-c", "echo broken; exit 3"}, Stdout: os.Stdout, Timeout: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(exit.Code, exit.OK())
	// Output:
	// broken
	// 3 false
}
