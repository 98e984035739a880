"""What can be told from a function's text. Where Python has not kept the text, the answers are cautious."""

import ast
import inspect
import symtable
from textwrap import dedent
from types import CodeType
from typing import Any


def definition(function: Any) -> ast.FunctionDef | None:
    """The function's syntax tree, with the line numbers of its cell."""
    try:
        lines, first = inspect.getsourcelines(function)
        tree = ast.parse(dedent("".join(lines))).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    is_it = isinstance(tree, ast.FunctionDef) and tree.name == getattr(function, "__name__", None)
    return ast.increment_lineno(tree, first - 1) if is_it else None  # type: ignore[return-value]


def is_blank(function: Any) -> bool:
    """Whether the function does nothing at all, or still has a `...` in place of a value."""
    if not inspect.isfunction(function):
        return False
    if not (tree := definition(function)):  # Compare it with what this same Python makes of a blank.
        bodies = ("pass", "...", '"Doc."', "return ...")
        blanks = [compile(f"def f(): {body}", "", "exec").co_consts[0] for body in bodies]
        return _compiled(function.__code__) in map(_compiled, blanks)
    lines = [line for line in tree.body if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))]
    nodes = [node for line in lines for node in ast.walk(line)]
    indices = {part for node in nodes if isinstance(node, ast.Subscript) for part in ast.walk(node.slice)}
    has_dots = any(isinstance(node, ast.Constant) and node.value is ... for node in nodes if node not in indices)
    return has_dots or all(ast.unparse(line) in ("pass", "return", "return None") for line in lines)


def outer_names(function: Any) -> list[str]:
    """The names that a function takes from the notebook around it."""
    if not inspect.isfunction(function):
        return []
    if not (tree := definition(function)):
        return [name for name in _all_names(function.__code__) if name in function.__globals__]
    tables, names = [symtable.symtable(ast.unparse(tree), "", "exec")], []
    for table in tables:
        tables += table.get_children()
        names += [name.get_name() for name in table.get_symbols() if name.is_global() and name.is_referenced()]
    return [name for name in dict.fromkeys(names) if name in function.__globals__]


def unused_parameters(function: Any) -> list[str]:
    """Those whose value is never read, or is replaced by the first line that names them."""
    if not (tree := definition(function)):
        return []
    unused = []
    for name in (parameter.arg for parameter in tree.args.args):
        uses = ([node for node in ast.walk(line) if getattr(node, "id", "") == name] for line in tree.body)
        line, first = next(((line, found) for line, found in zip(tree.body, uses, strict=True) if found), (None, []))
        if line is None or (isinstance(line, ast.Assign) and all(isinstance(use.ctx, ast.Store) for use in first)):  # type: ignore[attr-defined]
            unused.append(name)
    return unused


def _compiled(code: CodeType) -> tuple:
    return code.co_code, [value for value in code.co_consts if not isinstance(value, str)]


def _all_names(code: CodeType) -> list[str]:
    inner = (name for value in code.co_consts if inspect.iscode(value) for name in _all_names(value))
    return [*code.co_names, *inner]
