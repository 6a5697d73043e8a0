"""Builds the Cython kernels. Everything else is declared in pyproject.toml."""

import hashlib
import os
import runpy
import shutil
import sys
import sysconfig
from pathlib import Path

import Cython
from Cython.Build import cythonize
from Cython.Build.Dependencies import DependencyTree
from Cython.Compiler.Main import CompilationOptions, Context, default_options
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
CACHE = Path(os.environ.get("POLYENUM_KERNEL_CACHE", "build/kernels"))
SANITIZE = os.environ.get("POLYENUM_SANITIZE") == "1"
# One wheel serves Python 3.11 and later. Free-threaded Python has no stable ABI.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")
BUILD_VARIABLES = ["CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "LDSHARED", "ARCHFLAGS"]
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

if SANITIZE:
    # Python passes -fwrapv, which would hide signed overflow from UBSan.
    link_flags = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    compile_flags = ["-O1", "-g", "-fno-omit-frame-pointer", "-fno-wrapv", *link_flags]
    compile_flags.append("-DPOLYENUM_PORTABLE")  # this build also tests the fallback popcount
else:
    # The level is set here because a user's CFLAGS replaces Python's own.
    link_flags = []
    compile_flags = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0"]

constants = runpy.run_path(str(SOURCE / "polyenum/_kernels/constants.py"))
macros = [(f"POLYENUM_{name}", str(value)) for name, value in constants.items() if name.isupper()]
if STABLE_ABI:
    macros.append(("Py_LIMITED_API", "0x030B0000"))


def digest(extension):
    """Of all that decides a kernel's binary. File times are not trusted."""
    context = Context([str(SOURCE)], DIRECTIVES, options=CompilationOptions(default_options))
    parts = DependencyTree(context, quiet=True).all_dependencies(extension.sources[0])
    files = [__file__, *parts, *SOURCE.rglob("*.h")]
    settings = [os.environ.get(name) for name in BUILD_VARIABLES]
    settings += [sys.version, sysconfig.get_platform(), sysconfig.get_config_var("EXT_SUFFIX")]
    settings += [Cython.__version__, macros, compile_flags, link_flags]
    contents = sorted(Path(file).read_bytes() for file in files)
    return hashlib.sha256(repr((contents, settings)).encode()).hexdigest()[:32]


class BuildKernels(build_ext):
    """Compiles only the kernels whose digest has no binary in the cache."""

    def build_extensions(self):
        self.cached = {each.name: CACHE / each.name / digest(each) for each in self.extensions}
        for extension in self.extensions:
            if not self.cached[extension.name].exists():
                (translated,) = cythonize(
                    extension,
                    build_dir="build/cython",
                    include_path=[str(SOURCE)],
                    force=True,
                    compiler_directives=DIRECTIVES,
                )
                extension.sources = translated.sources
        super().build_extensions()

    def build_extension(self, extension):
        cached, binary = self.cached[extension.name], Path(self.get_ext_fullpath(extension.name))
        if cached.exists():
            binary.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(cached, binary)
            return
        super().build_extension(extension)
        shutil.rmtree(cached.parent, ignore_errors=True)  # one binary a kernel is kept
        cached.parent.mkdir(parents=True)
        os.replace(shutil.copy(binary, cached.with_suffix(".draft")), cached)


setup(
    ext_modules=[
        Extension(
            ".".join(source.relative_to(SOURCE).with_suffix("").parts),
            [source.as_posix()],
            include_dirs=[SOURCE.as_posix()],
            define_macros=macros,
            py_limited_api=STABLE_ABI,
            extra_compile_args=compile_flags,
            extra_link_args=link_flags,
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
