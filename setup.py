"""Builds the Cython kernels. Everything else is declared in pyproject.toml."""

import copy
import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import Cython
from Cython.Build.Dependencies import DependencyTree
from Cython.Compiler.Main import CompilationOptions, Context, default_options
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
CACHE = Path(os.environ.get("POLYENUM_KERNEL_CACHE", "build/kernels"))
SANITIZE = {"1": "address,undefined", "thread": "thread"}.get(os.environ.get("POLYENUM_SANITIZE"))
# One wheel serves Python 3.11 and later. Free-threaded Python has no stable ABI.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")
BUILD_VARIABLES = [
    *("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "LDSHARED", "CL", "_CL_", "LINK", "_LINK_"),
    *("ARCHFLAGS", "MACOSX_DEPLOYMENT_TARGET", "SDKROOT", "SETUPTOOLS_EXT_SUFFIX"),
]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
    "autotestdict": False,
    # No kernel has a mutable global, and each object that changes belongs to one task at a time.
    "freethreading_compatible": True,
}

constants = runpy.run_path(str(SOURCE / "polyenum/_kernels/constants.py"))
macros = [(f"POLYENUM_{name}", str(value)) for name, value in constants.items() if name.isupper()]
if STABLE_ABI:
    macros.append(("Py_LIMITED_API", "0x030B0000"))


def flags(compiler_type):
    """Those of the compiler, and those of the linker."""
    if SANITIZE:
        both = [f"-fsanitize={SANITIZE}", "-fno-sanitize-recover=all"]
        # Python passes -fwrapv, which would hide signed overflow from UBSan.
        debugging = ["-O1", "-g", "-fno-omit-frame-pointer", "-fno-wrapv"]
        return [*debugging, *both, "-DPOLYENUM_PORTABLE"], both  # this also tests the fallbacks
    # The level is set here because a user's CFLAGS replaces Python's own.
    return ["/O2"] if compiler_type == "msvc" else ["-O3", "-g0"], []


def contents(source):
    """Of a kernel's source, the units that it uses, and the headers that they name."""
    context = Context([str(SOURCE)], DIRECTIVES, options=CompilationOptions(default_options))
    units = DependencyTree(context, quiet=True).all_dependencies(source)
    texts = [Path(unit).read_bytes() for unit in units]
    headers = [path for path in SOURCE.rglob("*.h") if path.name.encode() in b"".join(texts)]
    return sorted(texts + [path.read_bytes() for path in headers])


class BuildKernels(build_ext):
    """Translates and compiles, side by side, the kernels that have no binary in the cache."""

    def digest(self, extension):
        """Of all that decides a kernel's binary. File times are not trusted."""
        settings = [
            [os.environ.get(name) for name in BUILD_VARIABLES],
            [sys.version, sysconfig.get_config_var("EXT_SUFFIX"), Cython.__version__, DIRECTIVES],
            [self.plat_name, self.compiler.compiler_type, self.compiler.macros, bool(self.debug)],
            [extension.define_macros, extension.extra_compile_args, extension.extra_link_args],
        ]
        everything = repr((contents(extension.sources[0]), settings))
        return hashlib.sha256(everything.encode()).hexdigest()[:32]

    def build_extensions(self):
        self.cached = {}
        for each in self.extensions:
            each.extra_compile_args, each.extra_link_args = flags(self.compiler.compiler_type)
            self.cached[each.name] = CACHE / each.name / self.digest(each)
        super().build_extensions()

    def build_extension(self, extension):
        cached, binary = self.cached[extension.name], Path(self.get_ext_fullpath(extension.name))
        if cached.exists():
            binary.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(cached, binary)
            return
        super().build_extension(translated(extension))
        shutil.rmtree(cached.parent, ignore_errors=True)  # one binary a kernel is kept
        cached.parent.mkdir(parents=True)
        os.replace(shutil.copy(binary, cached.with_suffix(".draft")), cached)


def translated(extension):
    """The extension with its source in C. Cython gets a process, since the caller is a thread."""
    target = Path("build/cython", f"{extension.name}.c")
    target.parent.mkdir(parents=True, exist_ok=True)
    options = [f"-X{name}={value}" for name, value in DIRECTIVES.items()]
    options += ["-I", SOURCE, "-o", target]
    subprocess.run([sys.executable, "-m", "cython", *options, *extension.sources], check=True)
    extension = copy.copy(extension)
    extension.sources = [target.as_posix()]
    return extension


if __name__ == "__main__":
    setup(
        ext_modules=[
            Extension(
                ".".join(source.relative_to(SOURCE).with_suffix("").parts),
                [source.as_posix()],
                include_dirs=[SOURCE.as_posix()],
                define_macros=macros,
                py_limited_api=STABLE_ABI,
            )
            for source in sorted(SOURCE.rglob("*.pyx"))
        ],
        cmdclass={"build_ext": BuildKernels},
        # Forced, so that the digest alone decides what is reused.
        options={
            "build_ext": {"parallel": os.cpu_count(), "force": True},
            "bdist_wheel": {"py_limited_api": "cp311"} if STABLE_ABI else {},
        },
    )
