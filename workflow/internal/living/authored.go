package living

import (
	"path"
	"strings"
)

// The names of the indexes, each in its own folder.
const (
	CapabilityIndex = "capabilities.md"
	DecisionIndex   = "decisions.md"
)

// Authored returns a file less what the engine writes in it: a capability doc's History table, an
// index's table, and all of an index that the engine created. Any other file comes back unchanged.
func Authored(capabilitiesDir, decisionsDir, name string, content []byte) []byte {
	switch {
	case name == path.Join(capabilitiesDir, CapabilityIndex):
		return capabilityIndex().without(content)
	case name == path.Join(decisionsDir, DecisionIndex):
		return decisionIndex().without(content)
	case IsCapability(capabilitiesDir, name):
		return history().without(content)
	}
	return content
}

// IsCapability reports whether the file at name would be a capability doc.
func IsCapability(dir, name string) bool {
	base := path.Base(name)
	if _, decision := DecisionNumber(base); decision || path.Dir(name) != path.Clean(dir) || path.Ext(base) != ".md" {
		return false
	}
	return base != CapabilityIndex && base != DecisionIndex && !strings.EqualFold(base, "README.md") && base != "index.md"
}
