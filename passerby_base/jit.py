"""numba's `njit`, with the compiled code kept in our cache.

numba's own cache misses a change to any file but the function's own, raises if the disk is full,
and hands a damaged file to LLVM, which ends the process. It offers no public way to bring another,
so this module uses private names, and `pyproject.toml` bounds numba's version.
"""

import pickle
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import llvmlite
import numba
import numpy as np
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.extending import is_jitted, register_jitable

from passerby_base.cache.entries import Cache
from passerby_base.cache.sources import fingerprint, is_ours

VERSIONS = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
Function = TypeVar("Function", bound=Callable[..., Any])


def jitable(function: Function) -> Function:
    """A function that compiled code may call, and that stays plain Python for everyone else."""
    return register_jitable(function)


def njit(function: Callable[..., Any] | None = None, *, cache: bool = False, **options: Any) -> Any:
    """The same as `numba.njit`, except that it takes no signatures."""
    if function is None:
        return partial(njit, cache=cache, **options)
    if not (cache and is_ours(function.__module__)):  # we could not tell when the others change
        return numba.njit(function, cache=cache, **options)
    dispatcher = numba.njit(function, **options)
    if is_jitted(dispatcher):  # NUMBA_DISABLE_JIT leaves the function as it is
        dispatcher._cache = _FunctionCache(function)
    return dispatcher


class _FunctionCache(caching.Cache):  # type: ignore[misc]
    """One entry, with a function's machine code for each signature and processor so far."""

    def __init__(self, function: Callable[..., Any]) -> None:
        folder = f"{function.__module__}-{fingerprint(function.__module__, *VERSIONS)}"
        self._entries = Cache("compiled")
        self._entry = f"{folder}/{function.__name__}-{function.__code__.co_firstlineno}.nbi"
        self._name = repr(function)
        self._py_func = function
        self._cache_path = str(self._entries.folder / folder)

    def flush(self) -> None:
        self._entries.write(self._entry, serialize.dumps({}))

    def _load_overload(self, signature: Any, context: Any) -> Any:
        code = self._overloads().get(self._index_key(signature, context.codegen()))
        return CompileResult._rebuild(context, *pickle.loads(code)) if code else None

    def _save_overload(self, signature: Any, result: Any) -> None:
        if result.lifted or result.library.has_dynamic_globals:  # it holds this process's addresses
            return
        overloads = self._overloads()
        overloads[self._index_key(signature, result.codegen)] = serialize.dumps(result._reduce())
        self._entries.write(self._entry, serialize.dumps(overloads))

    def _overloads(self) -> dict[Any, bytes]:
        content = self._entries.read(self._entry)
        try:
            return pickle.loads(content) if content else {}
        except (ImportError, AttributeError):  # a signature names a class of some other program's
            return {}
