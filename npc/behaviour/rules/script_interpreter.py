"""Users' Python: checked without running it, and run so that an endless loop can be stopped.

Nothing here is a sandbox. A script can do whatever its user can.
"""

import ast
import statistics
import traceback
import warnings
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any

from npc.errors import PersonalityError
from passerby_base.errors import PasserbyError
from passerby_base.spelling import no_such

MAX_ITERATIONS = 100_000
"""Passes of loops, and calls, between two waits. A count, unlike a clock, repeats exactly."""
MAX_CHARACTERS = 1_000_000
_COUNTER = "__turn__"


@dataclass(frozen=True)
class Script:
    """An async function in a user's file, with the file's text."""

    file: str
    function: str
    text: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.function}"

    @cached_property
    def takes_person(self) -> bool:
        """Whether it is given someone to answer, and so cannot run without."""
        definitions = parse_script(self.file, self.text).body
        found = [node for node in definitions if isinstance(node, ast.AsyncFunctionDef)]
        arguments = [node.args for node in found if node.name == self.function][-1]
        return len(arguments.posonlyargs) + len(arguments.args) > 1 or bool(arguments.vararg)


class ScriptTimeout(BaseException):
    """Stops an endless loop. It is no Exception, so that a script's own handlers let it by."""


def check_script(script: Script) -> None:
    """Refuse a script that lacks its function, or could not be called. None of it is run."""
    tree = parse_script(script.file, script.text)
    _compiled(script.file, script.text)
    kinds = ast.FunctionDef | ast.AsyncFunctionDef
    found = {node.name: node for node in tree.body if isinstance(node, kinds)}
    if (node := found.get(script.function)) is None:
        missing = no_such(script.function, found or ["none"], "function")
        raise PersonalityError(f"{script.file}: {missing}")
    given = len(node.args.posonlyargs) + len(node.args.args)
    is_callable = given - len(node.args.defaults) <= 2 and (given >= 1 or node.args.vararg)
    if isinstance(node, ast.FunctionDef) or not is_callable:
        raise PersonalityError(
            f'{script.file}, line {node.lineno}: write it as "async def {node.name}(npc, user):".'
        )


def parse_script(file: str, text: str) -> ast.Module:
    if len(text) > MAX_CHARACTERS:
        raise PersonalityError(f"{file}: over the limit of {MAX_CHARACTERS:,} characters.")
    with _explaining(file):
        return ast.parse(text, file)


class Interpreter:
    """Runs each file's top level once, when it is first needed, and counts every iteration."""

    def __init__(self) -> None:
        self._modules: dict[str, tuple[str, dict[str, Any]]] = {}
        self._budget = 0
        self._loop_line = 0

    def reset_budget(self) -> None:
        """Allow MAX_ITERATIONS more. Call it before handing over to a script."""
        self._budget = MAX_ITERATIONS
        self._loop_line = 0

    @property
    def timed_out(self) -> bool:
        return self._budget < 0

    def function(self, script: Script) -> Callable[..., Coroutine[None, None, Any]]:
        text, module = self._modules.get(script.file, (None, {}))
        if text != script.text:
            # @dataclass looks this name up among the imported modules, so it has to be one.
            module = {"__name__": "builtins", "__file__": script.file, _COUNTER: self._count}
            exec(_compiled(script.file, script.text), module)
            self._modules[script.file] = script.text, module
        return module[script.function]

    def explain(self, script: Script, error: BaseException | None) -> tuple[int | None, str]:
        """The line at which a script failed, if that is known, and the cause."""
        frames = traceback.walk_tb(error.__traceback__ if error else None)
        lines = [line for frame, line in frames if frame.f_code.co_filename == script.file]
        last = lines[-1] if lines else None
        if self.timed_out:
            return self._loop_line or last, (
                f"it went round {MAX_ITERATIONS:,} times with no time passing. "
                'Put "await npc.wait(0.1)" in the loop.'
            )
        if isinstance(error, RecursionError):
            commonest = statistics.mode(lines) if lines else None
            return commonest, "RecursionError: it calls itself without end."
        if isinstance(error, PasserbyError):
            return last, str(error)
        cause = traceback.format_exception_only(error)[-1].strip()[:1000]
        if "event loop" in cause:
            cause += ". Wait with npc.wait, not asyncio."
        return last, cause

    def _count(self, loop_line: int = 0) -> bool:
        self._budget -= 1
        if self._budget < 0:
            raise ScriptTimeout
        self._loop_line = loop_line or self._loop_line
        return True


class _CounterInserter(ast.NodeTransformer):
    """Counts at the head of each loop, outside any `try` within it, so no handler can hide it."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, ast.While | ast.For | ast.AsyncFor):
            node.body.insert(0, ast.copy_location(ast.Expr(_counter_call(node.lineno)), node))
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.body.insert(int(ast.get_docstring(node) is not None), ast.Expr(_counter_call(0)))
        elif isinstance(node, ast.Lambda):
            node.body = ast.BoolOp(ast.And(), [_counter_call(0), node.body])
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _counter_call(node.target.lineno))
        return node


def _counter_call(loop_line: int) -> ast.Call:
    return ast.Call(ast.Name(_COUNTER, ast.Load()), [ast.Constant(loop_line)], [])


@lru_cache(64)
def _compiled(file: str, text: str) -> CodeType:
    with _explaining(file):
        tree = ast.fix_missing_locations(_CounterInserter().visit(ast.parse(text, file)))
        return compile(tree, file, "exec", dont_inherit=True)


@contextmanager
def _explaining(file: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        raise PersonalityError(f"{file}{line}: not valid Python: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise PersonalityError(f"{file}: it nests too deeply for Python to read.") from None
    except ValueError as error:
        raise PersonalityError(f"{file}: not valid Python: {error}.") from None
