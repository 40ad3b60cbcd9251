package mutate

import (
	"strings"
	"testing"
)

func BenchmarkALargeNewFile(b *testing.B) {
	sample := samples(b)[0]
	src := strings.Repeat(string(sample.Data), 300)
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		Spread(ofNewFile(sample.Name, src))
	}
}
