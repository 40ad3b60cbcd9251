package repo

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

// maxNamePart leaves room for ".lock" in a file name.
const maxNamePart = 250

// ValidBranch reports whether git would take name for a branch.
func ValidBranch(name string) error {
	tooLong := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return len(part) > maxNamePart })
	if name == "HEAD" || tooLong || plumbing.NewBranchReferenceName(name).Validate() != nil {
		return refusal.New(refusal.Usage, "use letters, digits and dashes, as in fix-login", "%q is not a valid branch name", name)
	}
	return nil
}

// CanCreateBranch reports whether name is valid, unused, and in no other branch's way.
func (r *Repo) CanCreateBranch(name string) error {
	if err := ValidBranch(name); err != nil {
		return err
	}
	out, err := r.git("for-each-ref", "--format=%(refname:lstrip=2)", headsPrefix)
	if err != nil {
		return err
	}
	for other := range strings.SplitSeq(out, "\n") {
		a, b := name+"/", other+"/"
		if r.format.ignoreCase {
			a, b = strings.ToLower(a), strings.ToLower(b)
		}
		if a == b {
			return refusal.New(refusal.Usage, "switch to it, or choose another name", "the branch %q already exists", other)
		}
		if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
			return refusal.New(refusal.Usage, "choose another name, or rename that branch",
				"git cannot have a branch %q beside the branch %q", name, other)
		}
	}
	return nil
}

// CreateBranch makes a branch at HEAD and switches to it, touching neither the index nor any file.
func (r *Repo) CreateBranch(ctx context.Context, name string) error {
	if err := cmp.Or(ValidBranch(name), r.requireIdle()); err != nil {
		return err
	}
	return r.transact(ctx, func(t *transaction) error {
		head, err := r.Head()
		if err := cmp.Or(err, r.CanCreateBranch(name)); err != nil {
			return err
		}
		return asCannotCommit(t.createBranch(name, head))
	})
}

func (t *transaction) createBranch(name string, head Head) error {
	r, ref := t.repo, plumbing.NewBranchReferenceName(name)
	created := "branch: Created from HEAD"
	switched := "checkout: moving from " + cmp.Or(head.Branch, head.Commit) + " to " + name
	if !r.suitsGoGit() {
		if _, err := r.git("update-ref", "-m", created, ref.String(), head.Commit, ""); err != nil {
			return err
		}
		_, err := r.git("symbolic-ref", "-m", switched, "HEAD", ref.String())
		return err
	}
	moves, err := t.writeRefs(
		plumbing.NewHashReference(ref, plumbing.NewHash(head.Commit)),
		plumbing.NewSymbolicReference(plumbing.HEAD, ref),
	)
	if err != nil {
		return err
	}
	err = t.publish(moves, func() error {
		if _, taken := r.storedRef(ref.String()); taken {
			return errMoved
		}
		os.Remove(r.refFile(ref.String())) // deleted branches may have left an empty folder
		return r.stillAt(head)
	})
	if err != nil {
		return err
	}
	who, err := r.signature("GIT_COMMITTER_IDENT")
	if err != nil {
		who = fmt.Sprintf("unknown <> %d +0000", time.Now().Unix())
	}
	r.appendReflog(ref.String(), plumbing.ZeroHash.String(), head.Commit, who, created)
	r.appendReflog("HEAD", head.Commit, head.Commit, who, switched)
	return nil
}

// suitsGoGit reports whether the files that go-git writes are those that git would write here.
func (r *Repo) suitsGoGit() bool {
	return r.format.idSize == sha1.Size && !r.format.reftable && r.ConfigValue("core.sharedRepository") == ""
}

// writeRefs has go-git write refs in the transaction's folder. It would write the real ones in place and
// without git's locks, so that a kill could leave one empty.
func (t *transaction) writeRefs(refs ...*plumbing.Reference) ([]move, error) {
	staging := dotgit.New(osfs.New(t.dir))
	var moves []move
	for _, ref := range refs {
		if err := staging.SetRef(ref, nil); err != nil {
			return nil, err
		}
		name := ref.Name().String()
		moves = append(moves, move{From: t.path(name), To: t.repo.refFile(name)})
	}
	return moves, nil
}

func (r *Repo) stillAt(head Head) error {
	if now, err := r.Head(); err != nil || now != head {
		return errMoved
	}
	return nil
}

// appendReflog keeps `git reflog` and `git switch -` working. The ref has moved by now, so a failure
// here is not one of the operation.
func (r *Repo) appendReflog(ref, from, to, who, message string) {
	file := filepath.Join(r.commonDir, "logs", filepath.FromSlash(ref))
	if ref == "HEAD" {
		file = filepath.Join(r.gitDir, "logs", ref)
	}
	if !r.enabled("core.logAllRefUpdates", true) || os.MkdirAll(filepath.Dir(file), 0o777) != nil {
		return
	}
	if f, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		fmt.Fprintf(f, "%s %s %s\t%s\n", from, to, who, message)
		f.Close()
	}
}
