//go:build unix

package runner

import (
	"os/exec"
	"testing"
)

const pythonLibrary = `def crash(): return absent
def load(path): return open(path).read()
def wrapped(*args, **kwargs): return load(*args, **kwargs)
`

const pytestTests = `import os, subprocess, sys, pytest, lib
@pytest.fixture
def broken(): assert False
@pytest.mark.parametrize("n", [1, 2])
def test_n(n): assert n == 1
class TestA:
    def test_crash(self): lib.crash()
    def test_name(self): lib.absent()
def test_keyword(): lib.wrapped("a", strict=True)
def test_patch(monkeypatch): monkeypatch.setattr(lib, "absent", 1)
def test_file(): lib.load("fixtures/in.txt")
def test_written(tmp_path): lib.load(tmp_path / "out.txt")
def test_setup(broken): pass
@pytest.mark.xfail
def test_known(): assert False
def test_nested():
    subprocess.run([sys.executable, "-m", "pytest", "tests/test_a.py::test_n"])
    pytest.main(["tests/test_a.py::test_n"])
`

const unittestTests = `import unittest, lib
class Db(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise unittest.SkipTest("no database")
    def test_db(self): pass
class Hook(unittest.TestCase):
    def setUp(self): assert False
    def test_it(self): pass
class A(unittest.TestCase):
    def test_ok(self): "Has a docstring."
    def test_name(self): lib.absent()
    def test_sub(self):
        for n in range(3):
            with self.subTest(n=n): self.assertEqual(n, 0)
if __name__ == "__main__": unittest.main()
`

func runPython(t *testing.T, module string, wanted map[string]string) {
	t.Helper()
	if err := exec.Command("python3", "-c", "import "+module).Run(); err != nil {
		t.Skipf("no %s: %v", module, err)
	}
	dir := t.TempDir()
	write(t, dir, "src/lib.py", pythonLibrary)
	write(t, dir, "src/sitecustomize.py", "import os; os.environ['OWN_SITE'] = 'ran'")
	write(t, dir, "tests/test_a.py", pytestTests)
	write(t, dir, "tests/test_b.py", "import absent")
	write(t, dir, "tests/test_u.py", unittestTests)
	write(t, dir, "hide", `PYTHONPATH=src exec "$@"`)
	for command, want := range wanted {
		if r := run(t, Job{Command: command, Dir: dir, Env: []string{"PYTHONPATH=" + dir + "/src"}}); verdicts(r) != want {
			t.Errorf("%s:\n got %q\nwant %q\n%s", command, verdicts(r), want, r.Output)
		}
	}
}

const pytestAccount = "fail named: tests/test_a.py::TestA::test_crash=failed tests/test_a.py::TestA::test_name=unable " +
	"tests/test_a.py::test_file=unable tests/test_a.py::test_keyword=unable tests/test_a.py::test_known=skipped " +
	"tests/test_a.py::test_n[1]=passed tests/test_a.py::test_n[2]=failed tests/test_a.py::test_nested=passed " +
	"tests/test_a.py::test_patch=unable tests/test_a.py::test_setup=unable tests/test_a.py::test_written=failed"

func TestRealPytest(t *testing.T) {
	runPython(t, "pytest", map[string]string{
		"python3 -m pytest -p no:terminal -p no:cacheprovider tests/test_a.py": pytestAccount,
		"python3 -m pytest -s tests/test_a.py -k nested":                       "pass named: tests/test_a.py::test_nested=passed",
		"python3 -m pytest tests/test_b.py":                                    "build-failed named: tests/test_b.py=unable",
		"python3 -m pytest -qq tests/test_a.py -k absent":                      "no-tests",
		"python3 -m pytest --absent":                                           "no-tests",
		"sh hide python3 -m pytest -q tests/test_a.py -k 'TestA or 1 or setup'": "fail named: " +
			"tests/test_a.py::TestA::test_crash=failed tests/test_a.py::TestA::test_name=unable " +
			"tests/test_a.py::test_n[1]=passed tests/test_a.py::test_setup=unable",
	})
}

func TestRealXdist(t *testing.T) {
	runPython(t, "xdist", map[string]string{"python3 -m pytest -qq --tb=no -n 2 tests/test_a.py": pytestAccount})
}

func TestRealUnittest(t *testing.T) {
	const all = "fail named: setUpClass (tests.test_u.Db)=skipped tests.test_u.A.test_name=unable " +
		"tests.test_u.A.test_ok=passed tests.test_u.A.test_sub=failed tests.test_u.Hook.test_it=unable"
	runPython(t, "unittest", map[string]string{
		"python3 -m unittest tests/test_u.py":                               all,
		"PYTHONPATH=$PWD/src python3 -m unittest -q tests/test_u.py -k _ok": "pass named: tests.test_u.A.test_ok=passed",
		"python3 tests/test_u.py":                                           all,
		"sh hide python3 -m unittest -v tests/test_u.py":                    all,
		"sh hide python3 -m unittest tests/test_u.py -k _ok -k db":          "pass",
		"python3 -m unittest tests.test_b":                                  "build-failed named: test_b=unable",
		"python3 -m unittest tests/test_u.py -k absent":                     "no-tests",
		`python3 -c 'import os; assert os.environ["OWN_SITE"]'`:             "pass",
	})
}
