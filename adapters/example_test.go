package adapters_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/specgate/specgate/adapters"
)

// echo is a toy harness, whose "model" is cat. A real one is given to the engine in
// workflow.Options.Harnesses.
type echo struct{}

func (echo) Profile() adapters.Profile {
	return adapters.Profile{Name: "echo", Program: "cat", Grade: adapters.GradeRead}
}

func (echo) Command(req adapters.Request) (adapters.Command, error) {
	return adapters.Command{Args: req.Args, Stdin: req.Brief + "\nEND\n"}, nil
}

func (echo) NewReader(adapters.Request) adapters.Reader { return &echoReader{} }

type echoReader struct{ lines []string }

func (r *echoReader) Line(line []byte) (string, error) {
	r.lines = append(r.lines, string(line))
	return "", nil
}

// End fails closed: a stream that was cut short is no answer.
func (r *echoReader) End(string) (adapters.Answer, error) {
	text, ok := strings.CutSuffix(strings.Join(r.lines, "\n"), "\nEND")
	if !ok {
		return adapters.Answer{}, errors.New("the stream has no end")
	}
	return adapters.Answer{Text: text}, nil
}

func ExampleHarness() {
	result, err := adapters.Run(context.Background(), echo{}, adapters.Request{Dir: ".", Brief: "Review this."}, adapters.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text)
	// Output: Review this.
}

func ExampleModelPolicy_Resolve() {
	fmt.Println(adapters.ModelPolicy{Model: "large"}.Resolve([]string{"small", "large[1m]"}, func(string) bool { return false }))
	// Output: large[1m] variation <nil>
}
