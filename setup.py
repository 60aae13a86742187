"""Compiles every module that imports `cython`. SRL_CHECKED=1 turns bounds checks on."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("SRL_CHECKED") == "1"
FLAGS = [] if os.name == "nt" else ["-O1" if CHECKED else "-O3", "-g0"]
SHARED = "srl._memoryviews"  # Cython's support code, which each kernel would otherwise compile anew
KERNELS = [
    Extension(
        ".".join(path.relative_to("src").with_suffix("").parts),
        [str(path)],
        extra_compile_args=FLAGS,
    )
    for path in sorted(Path("src").rglob("*.py"))
    if "\nimport cython\n" in path.read_text(encoding="utf-8")
]

setup(
    ext_modules=cythonize(
        [*KERNELS, Extension(SHARED, [], extra_compile_args=FLAGS)],
        shared_utility_qualified_name=SHARED,
        build_dir="build/checked" if CHECKED else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
