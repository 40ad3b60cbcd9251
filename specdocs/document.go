package specdocs

// Document is one Markdown file of a spec.
type Document struct {
	Path   string
	Source []byte
}
