package repo

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/adler32"
	"math"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

// Each target first holds its seeds against git. No iteration starts git.

func FuzzIndex(f *testing.F) {
	for _, hash := range []string{"sha1", "sha256"} {
		git := repotest.New(f, "--object-format="+hash)
		for _, name := range []string{"a.txt", "a/b/c", "a/b/d", "a/e..f", "a0", "z"} {
			git.Write(name, name)
		}
		git.Commit("Start")
		seed := func(args ...string) {
			git.Git(args...)
			wantIndexAsGit(f, git)
			f.Add([]byte(git.Read(".git/index")), hash == "sha256")
		}
		seed("update-index", "--index-version=2")
		plain := git.Read(".git/index")
		f.Add([]byte(strings.Replace(plain, "a/b/d", "zzzzz", 1)), hash == "sha256") // out of order
		f.Add([]byte(strings.Replace(plain, "a/b/d", "a/b/c", 1)), hash == "sha256") // a path twice
		f.Add([]byte(strings.Replace(plain, "a.txt", "../up", 1)), hash == "sha256") // outside the checkout
		f.Add([]byte(strings.Replace(plain, "a.txt", "a.tx/", 1)), hash == "sha256") // a file with no name
		// A flag of the second word makes it version 3.
		seed("update-index", "--skip-worktree", "z")
		seed("update-index", "--index-version=4")

		id := git.Git("rev-parse", "HEAD:z")
		stages := fmt.Sprintf("100644 %[1]s 1\tboth\n100755 %[1]s 2\tboth\n120000 %[1]s 0\tlatin\xe9\n", id)
		_, err := openSeed(f, git).run(f.Context(), call{args: []string{"update-index", "--index-info"}, stdin: stages})
		must(f, err)
		seed("update-index", "--index-version=3")
		seed("update-index", "--split-index")
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte, sha256 bool) {
		r := &Repo{gitDir: dir, format: format{idSize: 20}}
		if sha256 {
			r.format.idSize = 32
		}
		if _, err := decodeIndex(string(data), r.format.idSize); errors.Is(err, errors.ErrUnsupported) {
			return // git would take over
		}
		put(t, filepath.Join(dir, "index"), data)
		var got index
		var err error
		// In version 4, each entry of 64 bytes can repeat the path before it.
		wantAllocation(t, 1<<20+8*len(data)+len(data)*len(data)/64, func() { got, err = r.readIndex() })
		wantHint(t, err)
		for i, entry := range got.files {
			if i > 0 && got.files[i-1].path >= entry.path {
				t.Fatalf("%q follows %q", entry.path, got.files[i-1].path)
			}
			if _, name := path.Split(entry.path); name == "" || strings.HasPrefix(path.Clean(entry.path)+"/", "../") {
				t.Fatalf("%q is no file inside the checkout", entry.path)
			}
			if len(entry.id) != r.format.idSize || entry.stat != "" && len(entry.stat) != 40 {
				t.Fatalf("%q has the id %q and the stat data %q", entry.path, entry.id, entry.stat)
			}
		}
		// Splitting the list into folders, as a scan does, loses no file.
		differences, err := (&Tree{repo: r, files: got.files}).compare("")
		if err != nil || len(differences) != len(got.files) {
			t.Fatalf("%d of %d files differ from nothing: %v", len(differences), len(got.files), err)
		}
	})
}

func wantIndexAsGit(f *testing.F, git *repotest.Repo) {
	f.Helper()
	read, err := openSeed(f, git).readIndex()
	must(f, err)
	var got, want []string
	for _, e := range read.files {
		got = append(got, fmt.Sprintf("%s %o %s %t %t", e.path, e.mode, e.id, e.unmerged, e.skipWorktree))
	}
	for _, line := range splitNUL(git.Git("ls-files", "-z", "-t", "--stage")) {
		e := strings.Fields(line) // tag, mode, id, stage, path
		if e[3] <= "1" {
			want = append(want, fmt.Sprintf("%s %s %s %t %t", e[4], e[1], e[2], e[0] == "M", e[0] == "S"))
		}
	}
	if !slices.Equal(got, want) {
		f.Fatalf("the index:\n got: %q\nwant: %q", got, want)
	}
}

// FuzzPack reads all that a pack index lists. Then it takes content as a loose object's file, as a tree
// and as a commit, since no mutation of a packed object would keep its id.
func FuzzPack(f *testing.F) {
	git := repotest.New(f)
	for i := range 3 {
		git.Write("src/text", strings.Repeat("a line that stays\n", 8+i)+fmt.Sprintln("version", i))
		git.Commit("Edit")
	}
	head := git.Git("rev-parse", "HEAD")
	commit := git.Git("cat-file", "commit", head) + "\n"
	loose := git.Read(".git/objects/" + head[:2] + "/" + head[2:])
	wantObjectsAsGit(f, git)
	for _, seed := range []struct {
		delta          plumbing.ObjectType
		level, content string
	}{
		{plumbing.OFSDeltaObject, "0", commit},
		{plumbing.REFDeltaObject, "0", git.Git("cat-file", "tree", "HEAD:")},
		{plumbing.OFSDeltaObject, "9", loose},
	} {
		offsets := fmt.Sprint("repack.useDeltaBaseOffset=", seed.delta == plumbing.OFSDeltaObject)
		git.Git("-c", offsets, "-c", "pack.compression="+seed.level, "repack", "-adFq")
		if !slices.Contains(wantObjectsAsGit(f, git), seed.delta) {
			f.Fatalf("git made no %s", seed.delta)
		}
		stem := ".git/objects/pack/" + strings.TrimSuffix(filepath.Base(onlyPack(f, git)), ".pack")
		f.Add([]byte(git.Read(stem+".idx")), []byte(git.Read(stem+".pack")), []byte(seed.content))
	}
	addDamagedObjects(f, commit)

	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, index, data, content []byte) {
		r := &Repo{format: format{idSize: 20}}
		r.objects = newObjectStore(dir, 20, func(oid) (gitObject, error) { return gitObject{}, damaged("it") })
		defer r.Close()
		put(t, filepath.Join(dir, "pack", "p.idx"), index)
		put(t, filepath.Join(dir, "pack", "p.pack"), resealed(data))
		put(t, filepath.Join(dir, head[:2], head[2:]), resealed(content))
		looseID, _ := r.parseID(head)
		for _, id := range append(listedIDs(index), looseID) {
			// Deflate expands by 1032 at most, and buffers grow by doubling.
			wantAllocation(t, 4<<20+4096*(len(data)+len(content)), func() { wantObject(t, r, id) })
		}
		wantParsed(t, r, content)
		wantSortedTree(t, r, content)
	})
}

// addDamagedObjects adds the faults that there have been.
func addDamagedObjects(f *testing.F, commit string) {
	id := oid(strings.Repeat("\x01", 20))
	add := func(entry string) {
		index := "\xfftOc\x00\x00\x00\x02" + "\x00\x00\x00\x00" + strings.Repeat("\x00\x00\x00\x01", 255) +
			string(id) + "crc." + "\x00\x00\x00\x0c"
		f.Add([]byte(index), []byte("PACK\x00\x00\x00\x02\x00\x00\x00\x01"+entry), []byte{})
	}
	zeros := deflated(strings.Repeat("\x00", 1<<15))
	add("\xb0\x80\x80\x80\x20" + deflated("x"))          // claims a gigabyte
	add("\xb0\x80\x80\x80\x80\x20" + deflated("x"))      // claims more than is ever loaded
	add("\xe0\x80\x10" + "\x00" + zeros)                 // is its own base, by offset
	add("\xf0\x80\x10" + string(id) + zeros)             // is its own base, by id
	add("\x31" + deflated("x"))                          // is another object
	add("\xac\x01" + deflated("40000 a\x00"+string(id))) // is a tree that holds itself
	f.Add([]byte{}, []byte{}, []byte(deflated("blob 1073741824\x00x")))
	for _, name := range []string{"a", "c/", ".."} { // out of order, or no name for a file
		f.Add([]byte{}, []byte{}, []byte("100644 b\x00"+string(id)+"100644 "+name+"\x00"+string(id)))
	}
	for _, key := range []string{"tree", "parent"} { // after the committer, git passes over these
		f.Add([]byte{}, []byte{}, []byte(strings.Replace(commit, "\n\n", "\n"+key+" "+id.String()+"\n\n", 1)))
	}
}

// wantObjectsAsGit returns the forms in which the objects are packed.
func wantObjectsAsGit(f *testing.F, git *repotest.Repo) (forms []plumbing.ObjectType) {
	f.Helper()
	r := openSeed(f, git)
	defer r.Close()
	r.objects.fallback = nil
	var got strings.Builder
	for _, name := range strings.Fields(git.Git("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")) {
		id, _ := r.parseID(name)
		object, err := r.objects.read(id, noLimit)
		must(f, err)
		fmt.Fprintf(&got, "%s %s %d\n%s\n", name, object.kind, len(object.data), object.data)
		for _, p := range r.objects.packs {
			offset, _ := p.find(id)
			entry, err := r.objects.readEntry(packPosition{p, offset}, noLimit)
			must(f, err)
			forms = append(forms, entry.kind)
		}
	}
	if want := git.Git("cat-file", "--batch-all-objects", "--batch") + "\n"; got.String() != want {
		f.Fatalf("the objects:\n got: %q\nwant: %q", got.String(), want)
	}
	return forms
}

func onlyPack(f *testing.F, git *repotest.Repo) string {
	f.Helper()
	packs, err := filepath.Glob(git.Path(".git/objects/pack/*.pack"))
	if len(packs) != 1 {
		f.Fatalf("want one pack, got %q: %v", packs, err)
	}
	return packs[0]
}

// listedIDs returns the first ids of a pack index, whatever its counts say.
func listedIDs(index []byte) (ids []oid) {
	for at := 1032; at+20 <= len(index) && len(ids) < 12; at += 20 {
		ids = append(ids, oid(index[at:at+20]))
	}
	return ids
}

// resealed mends the checksums of uncompressed zlib streams, so that a mutation inside one gets read.
func resealed(data []byte) []byte {
	data = bytes.Clone(data)
	for rest := data; ; {
		_, rest, _ = bytes.Cut(rest, []byte("\x78\x01\x01"))
		if len(rest) < 4 {
			return data
		}
		if end := 4 + int(binary.LittleEndian.Uint16(rest)); end+4 <= len(rest) {
			binary.BigEndian.PutUint32(rest[end:], adler32.Checksum(rest[4:end]))
		}
	}
}

func deflated(text string) string {
	var out strings.Builder
	w := zlib.NewWriter(&out)
	fmt.Fprint(w, text)
	w.Close()
	return out.String()
}

// wantObject requires the very object that was asked for, within the limit, or an error with a hint.
func wantObject(t *testing.T, r *Repo, id oid) {
	t.Helper()
	for _, limit := range []int{100, math.MaxInt32} {
		object, err := r.objects.read(id, limit)
		if wantHint(t, err); err != nil {
			continue
		}
		sum := sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", object.kind, len(object.data), object.data))
		if oid(sum[:]) != id || len(object.data) > limit {
			t.Fatalf("asked for %s within %d bytes, got the %s %q", id, limit, object.kind, object.data)
		}
	}
}

func wantParsed(t *testing.T, r *Repo, content []byte) {
	t.Helper()
	for _, kind := range []plumbing.ObjectType{plumbing.TreeObject, plumbing.CommitObject, plumbing.BlobObject} {
		r.objects.byID["id"] = gitObject{kind: kind, data: content}
		entries, err := r.readTree("id")
		if wantHint(t, err); err == nil && kind != plumbing.TreeObject {
			t.Fatalf("a %s was read as a tree", kind)
		}
		rest, found := string(content), false
		for _, entry := range entries {
			if path.Base(path.Join("folder", entry.name)) != entry.name {
				t.Fatalf("%q is no name for a file", entry.name)
			}
			if _, rest, found = strings.Cut(rest, " "+entry.name+"\x00"+string(entry.id)); !found {
				t.Fatalf("the tree does not hold %+v", entry)
			}
		}
		if err == nil && rest != "" {
			t.Fatalf("%q of the tree went unread", rest)
		}

		c, err := r.readCommit("id")
		if wantHint(t, err); err != nil {
			continue
		}
		// Git takes the tree from the first line, and the parents from those right after it.
		start := "tree " + c.tree.String()
		for _, parent := range c.parents {
			start += "\nparent " + parent.String()
		}
		if kind != plumbing.CommitObject || !strings.HasPrefix(strings.ToLower(string(content)), start) {
			t.Fatalf("the %s %q was read as %q", kind, content, start)
		}
	}
}

func wantSortedTree(t *testing.T, r *Repo, content []byte) {
	t.Helper()
	root, commit := r.hashObject("tree", content), oid(strings.Repeat("c", 20))
	r.objects.byID[root] = gitObject{kind: plumbing.TreeObject, data: content}
	r.objects.byID[commit] = gitObject{kind: plumbing.CommitObject, data: []byte("tree " + root.String())}
	tree, err := r.TreeAt(commit.String())
	if wantHint(t, err); err == nil && !slices.IsSorted(tree.Paths()) {
		t.Fatalf("the paths are out of order: %q", tree.Paths())
	}
}

// FuzzRefs sets HEAD, the branch main and packed-refs, and asks for HEAD and for one name.
func FuzzRefs(f *testing.F) {
	git := repotest.New(f)
	first := git.Commit("First")
	git.Git("tag", "--annotate", "--message=Tag", "v1")
	git.Git("update-ref", "refs/remotes/origin/main", first)
	git.Git("pack-refs", "--all")
	git.Commit("Second")
	seed := func(name string, args ...string) {
		git.Git(args...)
		wantRefsAsGit(f, git)
		f.Add(git.Read(".git/HEAD"), readLine(git.Path(".git/refs/heads/main")), git.Read(".git/packed-refs"), name)
	}
	seed("refs/tags/v1", "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
	seed("refs/heads/main", "checkout", "--quiet", "--detach", first)
	// Git allows these names. Unicode's spaces are letters to it.
	for _, branch := range []string{"main\u00a0", "topic/@"} {
		seed("refs/heads/"+branch, "checkout", "--quiet", "-b", branch)
	}
	seed("refs/heads/-x", "update-ref", "refs/heads/-x", first)
	seed("refs/heads/main", "pack-refs", "--all")
	git.Git("symbolic-ref", "HEAD", "refs/heads/main")
	seed("refs/heads/main", "symbolic-ref", "refs/heads/main", "refs/heads/topic/@") // HEAD names an alias

	const onMain = "ref: refs/heads/main\n"
	f.Add(onMain, onMain, "", "refs/../../outside")                   // a loop
	f.Add("ref: refs/heads/../../../outside\n", "", "", "../outside") // no branch, so not an unborn one
	f.Add("ref: ..\\HEAD\n", "", "", "..\\HEAD")                      // outside, on Windows
	f.Add("ref: refs/heads/main \n", first, "", "HEAD")               // the space is no part of the name
	f.Add(onMain, "", first+" refs/heads/ma", "refs/heads/main")      // cut short

	// No input can hold this id by chance, and only files outside the git directory do.
	dir := f.TempDir()
	outside := sha1.Sum([]byte(dir))
	for _, name := range []string{"outside", "HEAD"} {
		put(f, filepath.Join(dir, name), fmt.Appendf(nil, "%x\n", outside))
	}
	gitDir := filepath.Join(dir, ".git")
	r := &Repo{gitDir: gitDir, commonDir: gitDir, format: format{idSize: 20}}
	f.Fuzz(func(t *testing.T, headFile, main, packed, name string) {
		put(t, filepath.Join(gitDir, "HEAD"), []byte(headFile))
		put(t, filepath.Join(gitDir, "packed-refs"), []byte(packed))
		put(t, filepath.Join(gitDir, "refs", "heads", "main"), []byte(main))
		if main == "" {
			must(t, os.Remove(filepath.Join(gitDir, "refs", "heads", "main")))
		}
		stored := strings.ToLower(headFile + main + packed)
		for _, name := range []string{name, "HEAD", "refs/heads/main"} {
			id, err := r.ref(name)
			if wantHint(t, err); id == oid(outside[:]) || !strings.Contains(stored, id.String()) {
				t.Fatalf("%q is %s, which is nowhere in the git directory", name, id)
			}
			if id != "" && !wellFormed(name) {
				t.Fatalf("%q is no name, and yet is %s", name, id)
			}
		}
		wantHead(t, r, headFile, packed)
	})
}

// wantHead requires what a commit relies on: it moves the branch, and has no parent after ErrNoCommits.
func wantHead(t *testing.T, r *Repo, headFile, packed string) {
	t.Helper()
	head, err := r.Head()
	wantHint(t, err)
	unborn := errors.Is(err, ErrNoCommits)
	if unborn && packed != "" && !strings.HasSuffix(packed, "\n") {
		t.Fatal("a branch passes for unborn though packed-refs is cut short")
	}
	if err != nil && !unborn || head.Branch == "" {
		return
	}
	id, _ := r.ref("refs/heads/" + head.Branch)
	if !wellFormed("refs/heads/"+head.Branch) || id.String() != head.Commit {
		t.Fatalf("%q was read as %+v, and that branch is at %q", headFile, head, id)
	}
}

// wellFormed follows the manual of git-check-ref-format, with --allow-onelevel.
func wellFormed(name string) bool {
	badPart := func(part string) bool { return part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") }
	badRune := func(c rune) bool { return c <= ' ' || strings.ContainsRune("\x7f~^:?*[\\", c) }
	return !slices.ContainsFunc(strings.Split(name, "/"), badPart) && !strings.ContainsFunc(name, badRune) &&
		!strings.Contains(name, "..") && !strings.Contains(name, "@{") && !strings.HasSuffix(name, ".") && name != "@"
}

func wantRefsAsGit(f *testing.F, git *repotest.Repo) {
	f.Helper()
	r := openSeed(f, git)
	for line := range strings.SplitSeq(git.Git("show-ref", "--head"), "\n") {
		want, name, _ := strings.Cut(line, " ")
		if got, err := r.ref(name); got.String() != want {
			f.Errorf("%q is %q, want %s: %v", name, got, want, err)
		}
	}
	head, err := r.Head()
	if want := git.Git("branch", "--show-current"); head.Branch != want {
		f.Errorf("the branch is %q, want %q: %v", head.Branch, want, err)
	}
}

func openSeed(f *testing.F, git *repotest.Repo) *Repo {
	f.Helper()
	r, err := Open(git.Dir)
	must(f, err)
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// put makes a new file, since ext4 flushes one that is overwritten.
func put(t testing.TB, file string, data []byte) {
	t.Helper()
	must(t, cmp.Or(os.RemoveAll(file), os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o666)))
}

func wantHint(t *testing.T, err error) {
	t.Helper()
	if err != nil && refusal.From(err).Hint == "" {
		t.Fatalf("the error %q has no hint", err)
	}
}

func wantAllocation(t *testing.T, atMost int, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	if got := after.TotalAlloc - before.TotalAlloc; got > uint64(atMost) {
		t.Fatalf("allocated %d bytes, want at most %d", got, atMost)
	}
}
