package repo

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	// transactionsDir, in the git directory, holds a folder for the running transaction, and those of
	// any that were killed.
	transactionsDir = "specgate-transactions"
	// ownPatience is how long to wait for another specgate, whose commit may be running hooks;
	// gitPatience for a git command, such as an editor's `git status`.
	ownPatience = time.Minute
	gitPatience = 500 * time.Millisecond
)

// transaction prepares new versions of git's files in a folder of its own, then moves them into place
// under git's lock files. It holds those for an instant, and makes them as hard links to its plan: after a
// kill, the next transaction can tell them from anyone else's, and finish the work.
type transaction struct {
	repo *Repo
	dir  string
}

// move replaces the file To with From. With no From, it only locks To.
type move struct{ From, To string }

func (r *Repo) transact(ctx context.Context, work func(*transaction) error) error {
	home := filepath.Join(r.gitDir, transactionsDir)
	if err := os.MkdirAll(home, 0o777); err != nil {
		return asCannotCommit(err)
	}
	patience, cancel := context.WithTimeout(ctx, ownPatience)
	defer cancel()
	turn := flock.New(filepath.Join(home, "turn"), flock.SetPermissions(0o666))
	if _, err := turn.TryLockContext(patience, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return cannotCommit("another specgate command is still committing", "wait for it to end, then try again")
	} else if err != nil {
		return asCannotCommit(err)
	}
	defer turn.Close()
	r.finishKilled()

	dir, err := os.MkdirTemp(home, "")
	if err != nil {
		return asCannotCommit(err)
	}
	defer os.RemoveAll(dir)
	return work(&transaction{repo: r, dir: dir})
}

// Recover finishes a commit or a new branch in the middle of which specgate was killed, and removes the
// lock files that it held. It writes nothing when there is none.
func (r *Repo) Recover() {
	home := filepath.Join(r.gitDir, transactionsDir)
	if entries, _ := os.ReadDir(home); !slices.ContainsFunc(entries, fs.DirEntry.IsDir) {
		return
	}
	turn := flock.New(filepath.Join(home, "turn"), flock.SetPermissions(0o666))
	if ours, _ := turn.TryLock(); ours {
		defer turn.Close()
		r.finishKilled()
	}
}

func (r *Repo) finishKilled() {
	home := filepath.Join(r.gitDir, transactionsDir)
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		dead := transaction{repo: r, dir: filepath.Join(home, entry.Name())}
		var moves []move
		data, _ := os.ReadFile(dead.path("plan"))
		_ = json.Unmarshal(data, &moves) // a plan that was cut short had no locks yet
		held := slices.DeleteFunc(slices.Clone(moves), func(m move) bool { return !dead.holds(m.To) })
		if len(held) == len(moves) && exists(dead.path("decided")) {
			for _, m := range moves {
				_ = m.apply() // fails for what was moved before the kill
			}
		}
		unlock(held)
		os.RemoveAll(dead.dir)
	}
}

func (t *transaction) path(name string) string { return filepath.Join(t.dir, filepath.FromSlash(name)) }

func (t *transaction) holds(target string) bool {
	plan, planErr := os.Lstat(t.path("plan"))
	lock, lockErr := os.Lstat(target + ".lock")
	return planErr == nil && lockErr == nil && os.SameFile(plan, lock)
}

// publish locks every target, asks whether they are still as they were, and makes the moves in order.
func (t *transaction) publish(moves []move, unchanged func() error) error {
	plan, err := json.Marshal(moves)
	if err != nil {
		return err
	}
	os.Remove(t.path("decided"))
	if err := os.WriteFile(t.path("plan"), plan, 0o666); err != nil {
		return err
	}
	for i, m := range moves {
		if err := t.lock(m.To); err != nil {
			unlock(moves[:i])
			return err
		}
	}
	defer unlock(moves)
	if err := unchanged(); err != nil {
		return err
	}
	if err := os.WriteFile(t.path("decided"), nil, 0o666); err != nil {
		return err
	}
	for _, m := range moves {
		if err := m.apply(); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) lock(target string) error {
	lock := target + ".lock"
	if err := os.MkdirAll(filepath.Dir(lock), 0o777); err != nil {
		return err
	}
	for deadline := time.Now().Add(gitPatience); ; time.Sleep(10 * time.Millisecond) {
		err := os.Link(t.path("plan"), lock)
		if err != nil && !errors.Is(err, fs.ErrExist) { // a file system without hard links
			var f *os.File
			if f, err = os.OpenFile(lock, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666); err == nil {
				f.Close()
			}
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if time.Now().After(deadline) {
			return cannotCommit("another git process holds "+lock, "wait for it to end; if none is running, delete that file")
		}
	}
}

func unlock(moves []move) {
	for _, m := range moves {
		os.Remove(m.To + ".lock")
	}
}

func (m move) apply() error {
	if m.From == "" {
		return nil
	}
	return os.Rename(m.From, m.To)
}
