"""The package installs and runs outside the checkout, and the checkout never runs a stale build."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parent.parent
DEV = runpy.run_path(str(ROOT / "scripts" / "dev.py"))
UNSET = {"PYTHONPATH", "LD_PRELOAD", "POLYENUM_SANITIZE", "POLYENUM_VENVS", "POLYENUM_KERNEL_CACHE"}


def run(*command, cwd):
    variables = {name: value for name, value in os.environ.items() if name not in UNSET}
    result = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def checkout(tmp_path):
    """A copy of the source as it is now, with nothing built."""
    copy = tmp_path / "checkout"
    for path in [*DEV["sources"](), "README.md", "scripts/dev.py"]:
        (copy / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, copy / path)
    return copy


def check_install(requirement, checkout):
    """Install in a new environment, delete the checkout, and use the package."""
    home = checkout.parent
    venv.create(home / "venv", with_pip=True)
    programs = home / "venv" / "bin"
    run(programs / "pip", "install", requirement, cwd=home)
    shutil.rmtree(checkout)
    assert run(programs / "polyenum", "count", "14", cwd=home) == "901971\n"
    assert run(programs / "python", "-m", "polyenum", "count", "5", cwd=home) == "12\n"
    code = "import polyenum as pe; print(pe.render(pe.catalog(5), 'svg'))"
    assert "<svg" in run(programs / "python", "-c", code, cwd=home)


@pytest.mark.slow
def test_wheel_built_from_the_sdist(checkout, tmp_path):
    dist = tmp_path / "dist"
    run(sys.executable, "-m", "build", "--outdir", dist, cwd=checkout)  # the sdist, then its wheel
    (wheel,) = dist.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {"polyenum/py.typed", "polyenum/_core.pyi"} <= set(archive.namelist())
    check_install(wheel, checkout)


@pytest.mark.slow
def test_git_url(checkout):
    shutil.copy(ROOT / ".gitignore", checkout)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", cwd=checkout)
    run(*git, "add", ".", cwd=checkout)
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "-m", "Source", cwd=checkout)
    check_install(f"git+{checkout.as_uri()}", checkout)


@pytest.mark.parametrize("pattern", ["*.pyx", "*.pxd", "*.h", "__init__.py", "setup.py"])
def test_an_edit_forces_a_rebuild_whatever_the_file_time(checkout, monkeypatch, pattern):
    dev = runpy.run_path(str(checkout / "scripts" / "dev.py"))
    environment, builds, installs = dev["Environment"], [], []
    monkeypatch.delenv("POLYENUM_VENVS", raising=False)
    monkeypatch.setattr(dev["Venv"], "create", lambda self: self.path.mkdir(parents=True))
    monkeypatch.setattr(dev["Venv"], "require", lambda self, group, wanted: None)
    monkeypatch.setattr(dev["Venv"], "pip", lambda self, *arguments: installs.append(self.path))
    monkeypatch.setattr(dev["Builder"], "build", lambda self, contents: builds.append(self.path))
    environment()
    environment()
    dev["prepare"]()
    assert (len(builds), len(installs)) == (1, 2)

    path = next(checkout.rglob(pattern))
    path.write_bytes(path.read_bytes() + b"\n")
    os.utime(path, (0, 0))
    environment()
    assert (len(builds), len(installs)) == (2, 3)

    environment(variant="sanitize")
    assert builds[2] != builds[1]


@pytest.mark.parametrize(
    ("arguments", "extras"),
    [
        ("count 14", ()),
        ("draw 5 -o all.svg", ()),
        ("draw 5 -o all.PNG", ("plot",)),
        ("draw 5 --output=all.pdf", ("plot",)),
        ("draw 5 -o all.svg --text-as-paths", ("plot",)),
    ],
)
def test_run_installs_matplotlib_only_where_it_is_needed(monkeypatch, arguments, extras):
    asked = []
    monkeypatch.setattr(DEV["Environment"], "__init__", lambda self, *extras: asked.append(extras))
    monkeypatch.setattr(DEV["Environment"], "run", lambda self, *arguments, cwd: None)
    DEV["run"](*arguments.split())
    assert asked == [extras]


@pytest.fixture
def setup(checkout, monkeypatch):
    """The names in the setup.py of a copy."""
    monkeypatch.chdir(checkout)
    monkeypatch.delenv("POLYENUM_SANITIZE", raising=False)
    return runpy.run_path("setup.py")


def digest(setup, platform="win-amd64", compiler="msvc"):
    command = SimpleNamespace(
        plat_name=platform, compiler=SimpleNamespace(compiler_type=compiler, macros=[]), debug=False
    )
    extension = setup["Extension"]("_sweep", ["src/polyenum/_kernels/sweep/_sweep.pyx"])
    return setup["BuildKernels"].digest(command, extension)


def test_a_cached_kernel_serves_one_target_and_one_compiler(setup, monkeypatch):
    digests = [digest(setup), digest(setup, "win-arm64"), digest(setup, compiler="mingw32")]
    monkeypatch.setenv("ARCHFLAGS", "-arch other")
    assert len({*digests, digest(setup)}) == 4


def test_a_cached_kernel_is_outdated_only_by_the_files_that_it_uses(setup, checkout):
    uses = {"setup.py": False, "lanes.h": False, "intrinsics.h": True, "budget.pxd": True}
    for name, used in uses.items():
        before, path = digest(setup), next(checkout.rglob(name))
        path.write_bytes(path.read_bytes() + b"\n")
        assert (digest(setup) != before) == used, name


def test_no_header_includes_another():
    """The digest of a kernel would miss it."""
    for path in (ROOT / "src").rglob("*.h"):
        assert not re.search(r'#\s*include\s*("|<polyenum)', path.read_text("utf-8")), path


@pytest.mark.parametrize(
    ("compiler", "flag"), [("msvc", "/O2"), ("mingw32", "-O3"), ("unix", "-O3")]
)
def test_each_compiler_is_told_to_optimise_in_its_own_words(setup, compiler, flag):
    assert setup["flags"](compiler)[0][0] == flag


def test_a_kernel_uses_only_its_own_folder_and_the_common_one():
    """import-linter cannot read Cython."""
    package = ROOT / "src" / "polyenum"
    for path in [*package.rglob("*.pyx"), *package.rglob("*.pxd")]:
        text = path.read_text("utf-8")
        own = "square" if path.parent == package else path.parent.name
        used = set(re.findall(r"(?m)^(?:from|c?import) (polyenum\.\w+(?:\.\w+)?)", text))
        assert used <= {"polyenum._kernels.common", f"polyenum._kernels.{own}"}, path
        assert not re.search(r"(?m)^include ", text), path
