"""Install this checkout in an environment of its own, then run one job there.

    python3 scripts/dev.py run ARGS        polyenum ARGS
    python3 scripts/dev.py python ARGS     Python, with polyenum installed
    python3 scripts/dev.py test ARGS       pytest ARGS, in two processes unless ARGS has -n
    python3 scripts/dev.py sanitize ARGS   pytest ARGS under AddressSanitizer and UBSan
    python3 scripts/dev.py races ARGS      pytest ARGS under ThreadSanitizer
    python3 scripts/dev.py oldest ARGS     pytest ARGS with the oldest declared dependencies
    python3 scripts/dev.py lint            ruff, cython-lint, import-linter, mypy and stubtest
    python3 scripts/dev.py docs ARGS       build the manual into site/; any warning fails
    python3 scripts/dev.py bench ARGS      the benchmarks beside their targets
    python3 scripts/dev.py asv ARGS        asv ARGS
    python3 scripts/dev.py prepare         set up for test, oldest, lint and docs, all at once

The package is rebuilt whenever its source has changed. Environments live in .venvs/, or in
the directory that POLYENUM_VENVS names.
"""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import tomllib
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD_FILES = ["pyproject.toml", "setup.py", "MANIFEST.in"]
BUILD_VARIABLES = ["CC", "CFLAGS", "CPPFLAGS", "LDFLAGS"]
# A file's tests stay in one process, since they share clusters and cached results.
PYTEST = ["pytest", "-n", "2", "--dist", "loadfile"]
VARIANTS = {"plain": "0", "sanitize": "1", "races": "thread"}  # as POLYENUM_SANITIZE
BUILDING = threading.Lock()


def is_source(path):
    built = path.suffix in {".so", ".pyd", ".pyc"} or path.parent.suffix == ".egg-info"
    return path.is_file() and not built


def sources():
    """The files that decide what gets installed, relative to the checkout."""
    package = [path.relative_to(ROOT) for path in (ROOT / "src").rglob("*") if is_source(path)]
    return sorted([*map(Path, BUILD_FILES), *package])


def fingerprint(contents):
    """A digest of the source and the compiler settings. File times are not trusted."""
    settings = [os.environ.get(name) for name in BUILD_VARIABLES]
    return hashlib.sha256(repr((contents, settings)).encode()).hexdigest()


def at_oldest(requirement):
    """The requirement, held to the first release series that it allows."""
    return re.sub(r">=([\d.]+)$", r"==\1.*", requirement)


def declared(table):
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))[table]


class Venv:
    """A virtual environment, in which each step of setting up is done only when it is outdated."""

    def __init__(self, name):
        home = Path(os.environ.get("POLYENUM_VENVS", ROOT / ".venvs")).resolve()
        self.path = home / f"{name}-{sys.implementation.cache_tag}"
        self.python = self.path / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self.variables = dict(os.environ)
        self.variables.pop("PYTHONPATH", None)  # it could put another build first
        self.variables.pop("PYTHONDONTWRITEBYTECODE", None)  # `require` leaves that to imports
        self.variables["PATH"] = os.pathsep.join([str(self.python.parent), *os.get_exec_path()])
        self.refresh("venv", f"{self.path} {sys.executable}", self.create)

    def refresh(self, name, state, action, *arguments):
        """Do `action`, unless it last ran to its end in the same `state`."""
        stamp = self.path / f"{name}.stamp"
        if stamp.exists() and stamp.read_text("utf-8") == state:
            return
        print(f"Setting up {self.path.name}: {name}", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        action(*arguments)
        stamp.write_text(state, "utf-8")

    def create(self):
        venv.create(self.path, clear=True, symlinks=os.name != "nt", with_pip=True)

    def pip(self, *arguments):
        self.run("pip", "--quiet", "--disable-pip-version-check", *arguments, stdout=sys.stderr)

    def require(self, group, wanted):
        # Most modules of a dependency are never imported, and compiling them all is slow.
        self.refresh(group, repr(wanted), self.pip, "install", "--no-compile", *wanted)

    def run(self, module, *arguments, cwd=ROOT, **options):
        self.call("-m", module, *arguments, cwd=cwd, **options)

    def call(self, *arguments, **options):
        """Run the environment's Python, and exit with its status if it fails."""
        process = subprocess.Popen([self.python, *arguments], env=self.variables, **options)
        while process.returncode is None:
            try:
                process.wait()
            except KeyboardInterrupt:
                continue  # the child got the Ctrl-C too, and decides what it means
        if process.returncode:
            sys.exit(process.returncode if process.returncode > 0 else 128 - process.returncode)


class Builder(Venv):
    """Keeps a wheel of the source as it is now, which environments share."""

    def __init__(self, variant):
        super().__init__(f"build-{variant}")
        self.variables["POLYENUM_SANITIZE"] = VARIANTS[variant]
        self.variables["POLYENUM_KERNEL_CACHE"] = str(self.path / "kernels")
        self.require("tools", declared("build-system")["requires"])
        contents = {path: (ROOT / path).read_bytes() for path in sources()}
        self.fingerprint, self.wheels = fingerprint(contents), self.path / "wheels"
        self.refresh("wheel", self.fingerprint, self.build, contents)

    def build(self, contents):
        shutil.rmtree(self.wheels, ignore_errors=True)
        # Building a copy leaves no binary in the checkout. setup.py reuses unchanged kernels.
        with tempfile.TemporaryDirectory() as copy:
            for path, content in contents.items():
                Path(copy, path).parent.mkdir(parents=True, exist_ok=True)
                Path(copy, path).write_bytes(content)
            shutil.copy(ROOT / "README.md", copy)
            self.pip("wheel", "--no-deps", "--no-build-isolation", "-w", self.wheels, copy)


class Environment(Venv):
    """Holds the package and its dependencies, which are fetched while the wheel is built."""

    def __init__(self, *extras, variant="plain", oldest=False):
        def build():
            with BUILDING:
                return Builder(variant)

        with ThreadPoolExecutor() as pool:
            building = pool.submit(build)
            super().__init__("oldest" if oldest else variant)
            project = declared("project")
            groups = {"runtime": project["dependencies"], **project["optional-dependencies"]}
            for group in ("runtime", *extras):
                self.require(group, [at_oldest(each) if oldest else each for each in groups[group]])
        building.result()
        with BUILDING:  # after an edit, another thread may replace the wheel
            builder = Builder(variant)
            install = ["install", "--no-deps", "--force-reinstall", *builder.wheels.glob("*.whl")]
            self.refresh("package", builder.fingerprint, self.pip, *install)


def prepare():
    with ThreadPoolExecutor() as pool:
        oldest = pool.submit(Environment, "test", oldest=True)
        Environment("test", "lint", "docs")
        oldest.result()


def run(*arguments):
    plots = any(re.search(r"(?i)\.(png|pdf)$|^--text", argument) for argument in arguments)
    Environment(*["plot"] * plots).run("polyenum", *arguments, cwd=None)


def compiler_library(name):
    """The path of one of the C compiler's libraries, or None."""
    command = [*shlex.split(os.environ.get("CC", "cc")), f"-print-file-name={name}"]
    path = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    return path if os.path.isabs(path) else None


def sanitize(variant, library, *arguments):
    runtime = compiler_library(library)
    if runtime is None:
        sys.exit(f"The sanitizers need GCC and its {library}, on Linux.")
    environment = Environment("test", variant=variant)
    environment.variables.update(
        # ASan must find the C++ runtime at start, or it aborts when an extension throws.
        LD_PRELOAD=" ".join(filter(None, [runtime, compiler_library("libstdc++.so")])),
        # CPython leaks on purpose at exit, and a failed allocation should be a MemoryError.
        ASAN_OPTIONS="detect_leaks=0:allocator_may_return_null=1",
        TSAN_OPTIONS="allocator_may_return_null=1",
        UBSAN_OPTIONS="print_stacktrace=1",
        PYTHONMALLOC="malloc",
    )
    environment.run("pytest", "--capture=sys", *arguments)  # or a crash would print nothing


def lint():
    environment = Environment("test", "lint")
    kernels = [path for path in sources() if path.suffix in {".pyx", ".pxd"}]
    modules = [".".join(pyx.with_suffix("").parts[1:]) for pyx in kernels if pyx.suffix == ".pyx"]
    for command in (
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["cython_lint.cython_lint", *kernels],
        ["mypy"],
        ["mypy.stubtest", *modules],
    ):
        print("Checking:", *command[:2], file=sys.stderr)
        environment.run(*command)
    print("Checking: the layers", file=sys.stderr)
    script = "from importlinter.cli import lint_imports_command as main; main()"
    environment.call("-c", script, "--no-cache", cwd=ROOT)


JOBS = {
    "run": run,
    "python": lambda *arguments: Environment("plot").call(*arguments),
    "test": lambda *arguments: Environment("test").run(*PYTEST, *arguments),
    "sanitize": lambda *arguments: sanitize("sanitize", "libasan.so", *arguments),
    "races": lambda *arguments: sanitize("races", "libtsan.so", *arguments),
    "oldest": lambda *arguments: Environment("test", oldest=True).run(*PYTEST, *arguments),
    "lint": lint,
    "docs": lambda *arguments: Environment("docs").run("mkdocs", "build", "--strict", *arguments),
    "bench": lambda *arguments: Environment("dask").run("benchmarks.report", *arguments),
    "asv": lambda *arguments: Environment("bench").run("asv", *arguments),
    "prepare": prepare,
}

if __name__ == "__main__":
    job, *arguments = sys.argv[1:] or [None]
    if job not in JOBS or (job in {"lint", "prepare"} and arguments):
        print(__doc__, file=sys.stderr)
        sys.exit(0 if job in {"-h", "--help"} else 2)
    JOBS[job](*arguments)
