package repo

import (
	"os"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

// A hard link to each lock, taken while it is held, lets the test put back what a kill would have left.
func TestRecoverAfterAKill(t *testing.T) {
	for name, tc := range map[string]struct {
		lost      []string // what the kill came too early for
		theirLock bool
		want      string
	}{
		"while locking":             {lost: []string{"decided", "b.lock"}, want: "old old"},
		"before deciding":           {lost: []string{"decided"}, want: "old old"},
		"after deciding":            {want: "new new"},
		"and the user took a lock":  {theirLock: true, want: "old old"},
		"and the user removed them": {lost: []string{"a.lock", "b.lock"}, want: "old old"},
	} {
		t.Run(name, func(t *testing.T) {
			g := repotest.New(t)
			r, err := Open(g.Dir)
			if err != nil {
				t.Fatal(err)
			}
			dir := ".git/" + transactionsDir + "/killed/"
			var moves []move
			for _, name := range []string{"a", "b"} {
				g.Write(".git/"+name, "old")
				g.Write(dir+name, "new")
				moves = append(moves, move{From: g.Path(dir + name), To: g.Path(".git/" + name)})
			}
			killed := transaction{repo: r, dir: g.Path(dir)}
			_ = killed.publish(moves, func() error {
				for _, m := range moves {
					_ = os.Link(m.To+".lock", m.To+".kept")
				}
				return errMoved
			})
			for _, m := range moves {
				if err := os.Rename(m.To+".kept", m.To+".lock"); err != nil {
					t.Fatal(err)
				}
			}
			g.Write(dir+"decided", "")
			for _, name := range tc.lost {
				g.Remove(dir + name)
				g.Remove(".git/" + name)
			}
			if tc.theirLock {
				g.Remove(".git/b.lock")
				g.Write(".git/b.lock", g.Read(dir+"plan"))
			}

			r.Recover()
			if got := strings.Join([]string{g.Read(".git/a"), g.Read(".git/b")}, " "); got != tc.want {
				t.Errorf("files are %q, want %q", got, tc.want)
			}
			if exists(g.Path(".git/a.lock")) || exists(g.Path(".git/b.lock")) != tc.theirLock || exists(g.Path(dir)) {
				t.Error("Recover must remove what the killed run left, and nothing else")
			}
		})
	}
}
