package living

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// Trees are the three states of the repository that tell whose a decision is.
type Trees struct {
	// Head is the branch as it is now, Fork the commit that it grew from, and Base the base's tip.
	Head, Fork, Base fs.FS
}

// Claim is a work item's word that it made a decision.
type Claim struct {
	Path, Item string
}

// Collision is a number that both the branch and the base have given out.
type Collision struct {
	// Ours has no Source if a rebase or a merge has dropped the record, or left conflict markers in it.
	Ours, Theirs Decision
}

// Collisions finds the branch's records whose number the base uses for another decision. It does so
// before a rebase and after it, whichever side of the conflict was kept. Changed names the files that
// differ between Fork and Head.
func Collisions(trees Trees, dir string, changed []string, claims []Claim) ([]Collision, error) {
	ours, err := branchRecords(trees, dir, changed, claims)
	if err != nil || len(ours) == 0 {
		return nil, err
	}
	names, err := DecisionFiles(trees.Base, dir)
	if err != nil {
		return nil, err
	}
	var found []Collision
	for _, our := range ours {
		for _, name := range names {
			if number, _ := DecisionNumber(name); number != our.Number {
				continue
			}
			their, err := readDecision(trees.Base, name)
			if err != nil {
				return nil, err
			}
			if !our.Same(their) {
				found = append(found, Collision{our, their})
				break
			}
		}
	}
	return found, nil
}

// branchRecords returns the records that the branch made, as opposed to those that it only edited.
func branchRecords(trees Trees, dir string, changed []string, claims []Claim) ([]Decision, error) {
	present, err := DecisionFiles(trees.Head, dir)
	if err != nil {
		return nil, err
	}
	var ours []Decision
	for _, name := range present {
		claim := slices.IndexFunc(claims, func(c Claim) bool { return c.Path == name })
		if claim < 0 && !slices.Contains(changed, name) {
			continue
		}
		now, err := readDecision(trees.Head, name)
		if err != nil {
			return nil, err
		}
		was, err := readDecision(trees.Fork, name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			ours = append(ours, now)
		case err != nil:
			return nil, err
		case claim >= 0 && was.Item != claims[claim].Item && (now.Same(was) || Conflicted(now.Source)):
			ours = append(ours, Decision{Number: now.Number, Path: name, Item: claims[claim].Item})
		case !now.Same(was) && now.Item != was.Item && (claim >= 0 || now.Item != "" && was.Item != ""):
			ours = append(ours, now)
		}
	}
	return ours, nil
}

// Same reports whether two records are versions of one decision.
func (d Decision) Same(other Decision) bool {
	if d.Item != "" && other.Item != "" {
		return d.Item == other.Item
	}
	return d.Title != "" && strings.EqualFold(d.Title, other.Title)
}

// Conflicted reports whether a file holds git's conflict markers.
func Conflicted(src []byte) bool {
	return (bytes.HasPrefix(src, []byte("<<<<<<< ")) || bytes.Contains(src, []byte("\n<<<<<<< "))) &&
		bytes.Contains(src, []byte("\n>>>>>>> "))
}

func readDecision(fsys fs.FS, name string) (Decision, error) {
	src, err := fs.ReadFile(fsys, name)
	return ParseDecision(name, src), err
}
