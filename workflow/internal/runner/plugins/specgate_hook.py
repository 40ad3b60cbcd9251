# Loads specgate's plug-in when pytest, unittest or tox is imported. Every Python process of a test command runs this
# file, so it does little, suits any version, and hands over to the sitecustomize that it hides.
import os
import sys


class _Watcher(object):
    """An import hook that finds nothing itself, and calls the plug-in once a runner's module has loaded."""

    def __init__(self, folder):
        self.folder = folder
        self.waiting = set(["_pytest.config", "unittest.runner", "tox"])

    def find_spec(self, name, path=None, target=None):
        if name not in self.waiting or not os.environ.get("SPECGATE_JOURNAL"):
            return None
        self.waiting.remove(name)
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        load = getattr(getattr(spec, "loader", None), "exec_module", None)
        if load is None:
            return None

        def exec_module(module):
            del spec.loader.exec_module
            load(module)
            try:
                self.plugin()["attach"](module)
            except Exception:
                pass  # the runner's printed output is read instead

        spec.loader.exec_module = exec_module
        return spec

    def plugin(self):
        scope = {"__name__": "specgate_journal", "HERE": self.folder}
        with open(os.path.join(self.folder, "specgate_journal.py"), "rb") as source:
            exec(compile(source.read(), "<specgate>", "exec"), scope)
        return scope

    def invalidate_caches(self):
        pass


def _start():
    folder = os.path.dirname(os.path.abspath(HOOK))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError as error:
        if "sitecustomize" not in str(error):
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)
    if sys.version_info >= (3, 6):
        sys.meta_path.insert(0, _Watcher(folder))


_start()
