"""Compiling with numba: the decorators, and where compiled code is kept.

Importing this package is cheap: numba loads when the first decorator runs.
"""

import hashlib
import platform
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

KERNEL_PACKAGES = ("kernels", "games", "players", "matches")
# numpy's error model drops the zero check from divisions, which would stop them vectorising.
OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# Inner functions never allocate, so they can do without numba's reference counting.
INNER_OPTIONS = OPTIONS | {"_nrt": False, "no_cpython_wrapper": True}


@cache
def kernel_version() -> str:
    """A digest of everything that decides how a game is played."""
    digest = hashlib.sha256(version("numba").encode())
    for package in KERNEL_PACKAGES:
        for source in sorted((Path(__file__).parent.parent / package).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


@cache
def processor_kind() -> str:
    """The processor that kernels are compiled for. Another kind may round differently."""
    from llvmlite.binding import get_host_cpu_name

    return f"{platform.machine()} {get_host_cpu_name()}"


def cache_folder() -> Path:
    """numba misses edits to a cached function's callees, so each version gets its own folder."""
    return user_cache_path("evoarena") / "kernels" / kernel_version()


def kernel(function: Function, folder: Path | None = None) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    import numba

    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder or cache_folder())
    try:
        return _compiled(function, cache=True, **OPTIONS)
    finally:
        config.CACHE_DIR = usual


def routine(function: Function) -> Function:
    """Compile a function that only compiled code calls. It may not allocate."""
    return _compiled(function, **INNER_OPTIONS)


def inline(function: Function) -> Function:
    """A `routine` that is small or hot enough to be copied into each caller."""
    return _compiled(function, forceinline=True, **INNER_OPTIONS)


def formula(function: Function) -> Function:
    """Arithmetic that Python runs as it stands, and compiled code takes `inline`."""
    from numba.extending import register_jitable

    return cast(Function, register_jitable(forceinline=True, **INNER_OPTIONS)(function))


def macro(function: Function) -> Function:
    """Paste a function into its callers before they are typed.

    For one that returns a record, which would be copied; and for a step on the way to the search, which LLVM
    would otherwise optimise whole once more.
    """
    return _compiled(function, inline="always")


def _compiled(function: Function, **options: Any) -> Function:
    import numba

    return cast(Function, numba.njit(**options)(function))
