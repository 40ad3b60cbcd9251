# Writes the verdict of each pytest and unittest test to specgate's journal. The hook sets HERE to this folder.
import json
import os
import re
import sys

with open(os.path.join(HERE, "root"), "rb") as file:
    ROOT = os.path.realpath(os.fsdecode(file.read()))
STDLIB = os.path.dirname(os.__file__)
GRAVITY = [None, "skipped", "passed", "unable", "failed"]
FALLBACK = "-o verbosity_test_cases=1"
BUILT_IN = re.compile(r"'(NoneType|bool|int|float|str|bytes|list|tuple|set|dict)' object")
HOOKS = ("setUp", "tearDown", "asyncSetUp", "asyncTearDown", "doCleanups", "setUpClass", "tearDownClass", "_pre_setup")


def attach(module):
    {"_pytest.config": attach_pytest, "unittest.runner": attach_unittest, "tox": attach_tox}[module.__name__](module)


def attach_tox(module):
    """tox clears the environment of its commands, which would lose the hook."""
    import subprocess

    start, journal = subprocess.Popen.__init__, os.environ["SPECGATE_JOURNAL"]

    def start_with_hook(self, *args, **kwargs):
        env = kwargs.get("env")
        if env and "SPECGATE_JOURNAL" in os.environ:
            path = os.pathsep.join(filter(None, [HERE, env.get("PYTHONPATH")]))
            kwargs["env"] = dict(env, PYTHONPATH=path, SPECGATE_JOURNAL=journal)
        start(self, *args, **kwargs)

    subprocess.Popen.__init__ = start_with_hook


class Journal:
    def __init__(self, runner):
        # Tests replace open, os.write and json.dumps, and empty the environment.
        self.runner, self.encode, self.pending = runner, json.JSONEncoder().encode, {}
        self.folder = os.environ["SPECGATE_JOURNAL"]
        self.file = open(os.path.join(self.folder, "python-%s.jsonl" % os.urandom(8).hex()), "ab", buffering=0)
        self.write("", "")

    def write(self, name, verdict):
        self.file.write((self.encode({"runner": self.runner, "name": name, "verdict": verdict}) + "\n").encode())

    def note(self, name, verdict):
        self.pending[name] = max(self.pending.get(name), verdict, key=GRAVITY.index)

    def settle(self, name):
        if name in self.pending:
            self.write(name, self.pending.pop(name))

    def close(self):
        for name in list(self.pending):
            self.settle(name)
        self.file.close()
        os.environ["SPECGATE_JOURNAL"] = self.folder


def hide_journal():
    """A runner that a test starts is no part of this run."""
    os.environ.pop("SPECGATE_JOURNAL", None)


def within(path, folder):
    return (path + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def relative(path):
    path = os.path.realpath(str(path))
    return (os.path.relpath(path, ROOT) if within(path, ROOT) else os.path.basename(path)).replace(os.sep, "/")


MAIN = os.path.splitext(relative(getattr(sys.modules["__main__"], "__file__", None) or "__main__"))[0].replace("/", ".")


def frames(traceback):
    while traceback is not None:
        yield traceback.tb_frame.f_code
        traceback = traceback.tb_next


def is_tooling(code):
    parts = set(code.co_filename.split(os.sep))
    if parts & {"site-packages", "dist-packages"}:
        return bool(parts & {"_pytest", "pluggy", "mock", "pytest_mock"})
    return within(code.co_filename, STDLIB) or code.co_filename.startswith(("<frozen", "<specgate>"))


def is_test(code, own_file):
    words = set(re.split("[^a-z]+", relative(code.co_filename).lower()))
    return relative(code.co_filename) == own_file or bool(words & {"test", "tests", "conftest"})


def lacks_file(error):
    """A file outside the checkout is no fixture: the code under test may have had to write it."""
    if not isinstance(error, FileNotFoundError):
        return False
    paths = [os.fsdecode(error.filename)] if isinstance(error.filename, (str, bytes, os.PathLike)) else []
    paths = paths or re.findall(r"""(?:^|[\s'"])(/[^\s'"]+)""", str(error)) or ["."]
    return any(not os.path.isabs(path) or within(os.path.realpath(path), ROOT) for path in paths)


def lacks_name(error, stack, own_file):
    """Whether a compiler would have caught it in the test. In the code under test, it is a real bug."""
    stack = [code for code in stack if not is_tooling(code) and code.co_name not in ("__getattr__", "__getattribute__")]
    in_test, text = not stack or is_test(stack[-1], own_file), str(error)
    if isinstance(error, AttributeError):
        return in_test and not BUILT_IN.match(text)
    if isinstance(error, TypeError):
        keyword = re.search(r"unexpected keyword argument ('\w+')", text)
        if keyword and any(keyword.group(1) in repr(code.co_consts) for code in stack if is_test(code, own_file)):
            return True  # passed on by a decorator
        return in_test and bool(re.search(r"\(\) (got an unexpected keyword|takes |missing )", text))
    return in_test and isinstance(error, NameError)


def judge(error, traceback, own_file):
    """Tells a test's own verdict from an error that says nothing of behaviour."""
    try:
        own_file = relative(own_file)
        if type(error).__name__ == "UnexpectedException":  # a doctest's
            _, error, traceback = error.exc_info
        stack, cause = list(frames(traceback)), error.__cause__
        unable = (
            any(isinstance(e, ImportError) for e in (error, cause))
            or any(lacks_file(e) for e in (error, cause, error.__context__))
            or isinstance(error, SyntaxError) and os.path.isfile(error.filename or "") and error.filename.endswith(".py")
            or any(code.co_name in HOOKS and (is_tooling(code) or is_test(code, own_file)) for code in stack)
            or type(error).__name__ == "Failed" and str(error).startswith(("Timeout >", "Timeout (>"))
            or type(error).__name__ == "CalledProcessError" and error.returncode == 127
            or isinstance(error, AssertionError) and re.search(r"No module named |: can't open file |: command not found", str(error))
            or lacks_name(error, stack, own_file)
        )
    except Exception:
        unable = True
    return "unable" if unable else "failed"


def attach_pytest(module):
    get_config = module.get_config

    def get_config_with_plugin(*args, **kwargs):
        config = get_config(*args, **kwargs)
        if os.path.isdir(os.environ.get("SPECGATE_JOURNAL", "")):
            config.pluginmanager.register(pytest_plugin(config, module.hookimpl), "specgate-journal")
        return config

    module.get_config = get_config_with_plugin
    options = os.environ.pop("PYTEST_ADDOPTS", "").replace(FALLBACK, "").strip()
    if options:
        os.environ["PYTEST_ADDOPTS"] = options


def pytest_plugin(config, hookimpl):
    class Plugin:
        journal, prefix = None, ""

        def pytest_sessionstart(self):
            if not hasattr(config, "workerinput"):  # xdist's workers send their reports to the controller
                self.journal = Journal("pytest")
                rootdir = os.path.realpath(str(getattr(config, "rootpath", None) or config.rootdir))
                self.prefix = relative(rootdir) + "/" if within(rootdir, ROOT) and rootdir != ROOT else ""

        @hookimpl(tryfirst=True)
        def pytest_collection(self):
            if not config.pluginmanager.has_plugin("dsession"):
                hide_journal()

        @hookimpl(hookwrapper=True)
        def pytest_runtest_makereport(self, item, call):
            report = (yield).get_result()
            if call.excinfo is not None and report.when == "call":
                own_file = getattr(item, "path", None) or item.fspath
                report.specgate_verdict = judge(call.excinfo.value, call.excinfo.tb, own_file)

        def pytest_collectreport(self, report):
            if self.journal and not report.passed:
                self.journal.note(self.prefix + (report.nodeid or "."), "unable" if report.failed else "skipped")

        def pytest_runtest_logreport(self, report):
            if not self.journal:
                return
            name = self.prefix + report.nodeid
            if report.failed:
                self.journal.note(name, getattr(report, "specgate_verdict", "failed") if report.when == "call" else "unable")
            elif report.skipped or report.passed and report.when == "call":
                self.journal.note(name, report.outcome)
            if report.when == "teardown":
                self.journal.settle(name)

        def pytest_internalerror(self):
            if self.journal:
                self.journal.write("", "unable")

        def pytest_unconfigure(self):
            if self.journal:
                self.journal.close()

    return Plugin()


def attach_unittest(module):
    run = module.TextTestRunner.run

    def run_with_journal(self, *args, **kwargs):
        if not os.path.isdir(os.environ.get("SPECGATE_JOURNAL", "")):
            return run(self, *args, **kwargs)
        journal, make_result = Journal("unittest"), self._makeResult
        self._makeResult = lambda: watch(make_result(), journal)
        hide_journal()
        try:
            return run(self, *args, **kwargs)
        finally:
            del self._makeResult
            journal.close()

    module.TextTestRunner.run = run_with_journal


def identify(test):
    """Returns a test's name and file. A subtest goes by those of its method."""
    test = getattr(test, "test_case", test) if type(test).__name__ == "_SubTest" else test
    name, file = test.id(), getattr(sys.modules.get(type(test).__module__), "__file__", None) or ""
    name = name.replace("__main__.", MAIN + ".", 1)
    return re.sub(r"^unittest\.loader\.\w+\.", "", name), file


def watch(result, journal):
    def error(test, err, *_, **__):
        if type(test).__name__ in ("_FailedTest", "_ErrorHolder"):
            return "unable"
        return judge(err[1], err[2], identify(test)[1])

    def follow(method, verdict_of):
        original = getattr(result, method, None)

        def followed(test, *args, **kwargs):
            try:
                verdict, name = verdict_of(test, *args, **kwargs), identify(test)[0]
                if verdict:
                    journal.note(name, verdict)
                else:
                    journal.settle(name)
            except Exception:
                journal.write("", "unable")
            return original(test, *args, **kwargs)

        if original:
            setattr(result, method, followed)

    follow("addSuccess", lambda *_, **__: "passed")
    follow("addSkip", lambda *_, **__: "skipped")
    follow("addExpectedFailure", lambda *_, **__: "skipped")
    follow("addUnexpectedSuccess", lambda *_, **__: "failed")
    follow("addFailure", error)
    follow("addError", error)
    follow("addSubTest", lambda test, subtest, err, *_: error(test, err) if err else "passed")
    follow("stopTest", lambda *_, **__: None)
    return result
