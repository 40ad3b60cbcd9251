package specdocs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/specgate/specgate/specdocs"
)

// expectations returns the rows of a sample's expected.tsv, and skips the test without the sample.
func expectations(t testing.TB, sample string) (root string, rows [][]string) {
	root = filepath.Join("..", "..", "shared", sample)
	data, err := os.ReadFile(filepath.Join(root, "expected.tsv"))
	if err != nil {
		t.Skipf("no sample in %s", root)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return root, rows
}

func TestSamplesAgreeWithTheirCounts(t *testing.T) {
	for _, sample := range []string{"corpus", "inputs"} {
		root, rows := expectations(t, sample)
		for _, row := range rows {
			s, err := specdocs.Read(os.DirFS(root), row[0])
			if err != nil {
				t.Fatal(err)
			}
			done, finding := 0, "no"
			for _, task := range s.Tasks {
				if task.Status == specdocs.Done {
					done++
				}
			}
			if len(s.Findings)+len(s.Clarifications) > 0 {
				finding = "yes"
			}
			got := []string{strconv.Itoa(len(s.Tasks)), strconv.Itoa(done), strconv.Itoa(len(s.Requirements)), finding}
			for i, want := range row[1:min(len(row), 5)] {
				if want != "-" && want != got[i] {
					t.Errorf("%s: got tasks, done, requirements, finding = %v, want %v", row[0], got, row[1:])
				}
			}
		}
	}
}

// BenchmarkCorpus compares reading the-loop's folders with goldmark alone parsing their documents.
func BenchmarkCorpus(b *testing.B) {
	root, _ := expectations(b, "corpus")
	fsys := os.DirFS(root)
	dirs, _ := fs.Glob(fsys, "the-loop/docs/specs/*")
	var sources [][]byte
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			sources = sources[:0]
			for _, dir := range dirs {
				s, err := specdocs.Read(fsys, dir)
				if err != nil {
					b.Fatal(err)
				}
				for _, d := range s.Documents {
					sources = append(sources, d.Source)
				}
			}
		}
	})
	b.Run("goldmark", func(b *testing.B) {
		parser := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()
		for b.Loop() {
			for _, src := range sources {
				parser.Parse(text.NewReader(src))
			}
		}
	})
}
