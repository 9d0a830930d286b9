"""What can be told about a script by reading it. None of it is run."""

import ast
import inspect
from collections.abc import Iterator

from npc.behaviour.rules.script_interpreter import Script, parse_script
from npc.scripting import Npc, User
from passerby_base.spelling import no_such

MAY_BE_AWAITED = (ast.Await, ast.Return, ast.Call, ast.List, ast.Tuple, ast.Lambda)
"""The nodes under which a call is awaited, or handed on and perhaps awaited elsewhere."""


def entry_points(file: str, text: str) -> list[Script]:
    """The functions that a rule could name."""
    return [
        Script(file, node.name, text)
        for node in parse_script(file, text).body
        if isinstance(node, ast.AsyncFunctionDef) and _parameters(node)
        if len(_parameters(node)) - len(node.args.defaults) <= 2
    ]


def texts_near(script: Script, attribute: str) -> set[str]:
    """Every text in a script that uses the attribute: any of them could end up there."""
    nodes = list(ast.walk(parse_script(script.file, script.text)))
    if not any(isinstance(node, ast.Attribute) and node.attr == attribute for node in nodes):
        return set()
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    texts = {value for value in constants if isinstance(value, str)}
    return texts | {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}


def script_warnings(script: Script) -> list[str]:
    tree = parse_script(script.file, script.text)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.AsyncFunctionDef)}
    types: dict[str, type] = {"npc": Npc, "user": User}
    if entry := functions.get(script.function):
        types |= dict(zip(_parameters(entry), (Npc, User), strict=False))
    found = {
        (getattr(node, "lineno", 0), cause)
        for parent in ast.walk(tree)
        for node in ast.iter_child_nodes(parent)
        for cause in _mistakes(node, parent, types, set(functions))
    }
    return [f"{script.file}, line {line}: {cause}" for line, cause in sorted(found)]


def _mistakes(
    node: ast.AST, parent: ast.AST, types: dict[str, type], coroutines: set[str]
) -> Iterator[str]:
    match node:
        case ast.Attribute(ast.Name(owner), name) if owner in types:
            if not hasattr(types[owner], name):
                known = [member for member in dir(types[owner]) if not member.startswith("_")]
                yield f"{owner} has {no_such(name, known, 'attribute')}"
        case ast.Call(ast.Attribute(ast.Name("time" | "asyncio" as module), "sleep")):
            harm = "freezes the whole world" if module == "time" else "cannot run here"
            yield f'{module}.sleep {harm}. Write "await npc.wait(...)".'
        case ast.Call() if isinstance(parent, MAY_BE_AWAITED):
            pass
        case ast.Call(ast.Attribute(ast.Name(owner), name)) if owner in types:
            if inspect.iscoroutinefunction(getattr(types[owner], name, None)):
                yield f'{owner}.{name}(...) does nothing without "await" in front.'
        case ast.Call(ast.Name(name)) if name in coroutines:
            yield f'{name}(...) does nothing without "await" in front.'


def _parameters(function: ast.AsyncFunctionDef) -> list[str]:
    return [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
