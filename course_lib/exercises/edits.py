"""Every small change to a function.

On a student's function, one that makes it right shows where the slip is. On a solution, they test the check itself.
"""

import ast
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from course_lib.exercises.exercise import Function

Change = tuple[str, Any]  # Its kind, and the node that takes the old one's place.

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult]
COMPARISONS = [ast.Lt, ast.Gt, ast.Eq]
# Names that are easily taken for each other.
LOOKALIKES = [
    {"sum", "mean", "max", "median"},
    {"min", "max", "minimum", "maximum"},
    {"argmin", "argmax", "min", "max"},
    {"sort", "argsort"},
    {"std", "var", "mean"},
    {"sin", "cos"},
    {"eye", "ones", "zeros"},
    {"trace", "sum"},
    {"len", "sum"},
    {"eig", "eigh"},
    {"any", "all"},
    {"sqrt", "square", "abs"},
    {"column_stack", "vstack", "hstack", "array", "concatenate", "stack"},
    {"theta_0", "theta_1"},
    {"size", "shape"},
]
# What may be missing around a value, which stands for `_`.
MISSING = {
    "no_abs": ["abs(_)"],
    "sign": ["-_"],
    "no_transpose": ["_.T"],
    "no_square": ["_ ** 2"],
    "no_root": ["_ ** 0.5"],
    "no_sum": ["_.sum()", "_.sum(axis=1)", "_.sum(axis=0)"],
    "no_mean": ["_.mean()"],
    "factor": ["2 * _", "_ / 2"],
    "off_by_one": ["_ + 1", "_ - 1"],
}
_MISSING = [(kind, ast.parse(text, mode="eval").body) for kind, texts in MISSING.items() for text in texts]


@dataclass(frozen=True)
class Edit:
    kind: str
    tree: ast.FunctionDef
    holder: Any  # A node or a list, whose field or item `key` is changed.
    key: Any
    new: Any
    everywhere: tuple[Any, Any] | None = None  # If `new` is the whole body: a node, and what replaced each like it.

    @property
    def old(self) -> Any:
        return self.holder[self.key] if isinstance(self.key, int) else getattr(self.holder, self.key)

    def applied(self, around: dict[str, Any]) -> Function | None:
        """The changed function, among the names `around` the original. None if it is no longer Python."""
        names = dict(around)
        with self.in_place(), suppress(Exception), warnings.catch_warnings(action="ignore"):
            exec(compile(ast.Module([self.tree], []), "<edit>", "exec"), names)
            return names[self.tree.name]
        return None

    @contextmanager
    def in_place(self) -> Iterator[None]:
        old = self.old
        for node in self.new if isinstance(self.new, list) else [self.new]:
            ast.fix_missing_locations(node)
        self._put(self.new)
        try:
            yield
        finally:
            self._put(old)

    def _put(self, node: Any) -> None:
        if isinstance(self.key, int):
            self.holder[self.key] = node
        else:
            setattr(self.holder, self.key, node)


def edits(tree: ast.FunctionDef, model: ast.FunctionDef) -> Iterator[Edit]:
    """The likeliest slips come first. `model` is the solution, whose pieces are tried in place of others."""
    places = [place for number in range(len(tree.body)) for place in _places(tree.body, number)]
    parameters = [parameter.arg for parameter in tree.args.args]
    stored = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    names = list(dict.fromkeys([*parameters, *stored]))
    for holder in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If)):
        yield from (Edit(kind, tree, holder, "body", body) for kind, body in _line_changes(holder.body))
    constants = [node.value for node in ast.walk(model) if isinstance(node, ast.Constant)]
    changers: list[Callable[[Any, bool], Iterator[Change]]] = [
        _calls,
        _groupings,
        _operations,
        _indices,
        lambda node, is_value: _names(node, names if is_value else []),
        _removals,
        lambda node, _: _constants(node, constants, parameters),
        lambda node, is_value: _additions(node, parameters) if is_value else iter(()),
    ]
    for changes, (holder, key, node, is_value) in product(changers, places):
        yield from (Edit(kind, tree, holder, key, new) for kind, new in changes(node, is_value))

    values = [place for place in places if place[3]]
    leaves = [node for _, _, node, _ in values if isinstance(node, ast.Name | ast.Constant)]
    for text, count in Counter(map(ast.unparse, leaves)).items():  # The same slip, made more than once.
        old = next(node for node in leaves if ast.unparse(node) == text)
        for new in (ast.Name(name, ast.Load()) for name in names if count > 1 and name != text):
            yield Edit("name", tree, tree, "body", _filled(tree.body, new, text), (old, new))
    for (holder, key, _, _), piece in product(values, _pieces(model, names)):
        yield Edit("name", tree, holder, key, piece)


def rewritten_lines(tree: ast.FunctionDef, model: ast.FunctionDef) -> Iterator[Edit]:
    """Each line's whole value, replaced by that of the solution's line for the same variable.

    The new value must use every variable that the old one did. Otherwise it could hide a slip in an earlier line.
    """
    lines = [line for line in ast.walk(tree) if isinstance(line, ast.Assign | ast.AugAssign | ast.Return)]
    variables = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    variables -= {parameter.arg for parameter in tree.args.args}
    others = [line for line in ast.walk(model) if isinstance(line, ast.Assign | ast.AugAssign | ast.Return)]
    for line, other in product(lines if len(lines) > 1 else [], others):
        if type(line) is type(other) and line.value and other.value:
            used, kept = ({getattr(node, "id", "") for node in ast.walk(value)} for value in (line.value, other.value))
            if used & variables <= kept:
                yield Edit("line", tree, line, "value", other.value)


def _pieces(model: ast.FunctionDef, names: list[str]) -> list[Any]:
    """The solution's short expressions that use no other variable than these. Its whole result is not one."""
    own = {node.id for node in ast.walk(model) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    unknown = (own | {parameter.arg for parameter in model.args.args}) - set(names)
    return list(
        {
            ast.unparse(node): node
            for holder, _, node, is_value in _places(model, "body")
            if is_value and not isinstance(holder, ast.Return) and not isinstance(node, ast.Name | ast.Constant)
            if len(ast.unparse(node)) <= 30 and not unknown & {getattr(part, "id", "") for part in ast.walk(node)}
        }.values()
    )


def _places(holder: Any, key: Any, is_value: bool = True) -> Iterator[tuple[Any, Any, Any, bool]]:
    """Each node, inner ones first, with what holds it, and whether it is a value rather than a function or a module."""
    node = holder[key] if isinstance(key, int) else getattr(holder, key)
    if isinstance(node, list):
        for number in range(len(node)):
            yield from _places(node, number)
    elif isinstance(node, ast.AST) and not _is_print(node):
        for field in node._fields:
            yield from _places(node, field, field != "func")
        if isinstance(node, ast.expr | ast.stmt) and not isinstance(getattr(node, "ctx", None), ast.Store):
            is_numpy = isinstance(node, ast.Name) and node.id == "np"
            is_part = isinstance(node, ast.stmt | ast.Slice | ast.Tuple | ast.List)
            yield holder, key, node, is_value and not (is_numpy or is_part or getattr(node, "attr", "") == "linalg")


def _line_changes(lines: list[ast.stmt]) -> Iterator[Change]:
    for number, line in enumerate(lines):
        before, after = lines[:number], lines[number + 1 :]
        if isinstance(line, ast.For | ast.While):
            for cut in range(len(line.body) - 1, 0, -1):
                yield "inside_loop", [*before, _with(line, body=line.body[:cut]), *line.body[cut:], *after]
            if len(line.body) > 1:
                yield "inside_loop", [*before, line.body[0], _with(line, body=line.body[1:]), *after]
            if after:
                yield "outside_loop", [*before, _with(line, body=[*line.body, after[0]]), *after[1:]]
            if before:
                yield "outside_loop", [*before[:-1], _with(line, body=[before[-1], *line.body]), *after]
        if after:
            yield "line_order", [*before, after[0], line, *after[1:]]
        if (before or after) and not _is_print(line):
            yield "extra_line", [*before, *after]


def _calls(node: Any, is_value: bool) -> Iterator[Change]:
    if isinstance(node, ast.Attribute) and is_value:
        yield "not_called", ast.Call(node, [], [])
    if isinstance(node, ast.Call):
        others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
        if getattr(node.func, "attr", "") in ("sum", "mean", "max", "min", "std", "norm", "stack"):
            yield "axis", _with(node, keywords=others)
            for axis in (0, 1):
                yield "axis", _with(node, keywords=[*others, ast.keyword("axis", ast.Constant(axis))])
        if len(node.args) > 1:
            yield "not_a_list", _with(node, args=[ast.List(node.args, ast.Load())])
        if len(node.args) == 1 and not node.keywords:
            yield "no_times", ast.BinOp(node.func, ast.Mult(), node.args[0])
            yield "round_brackets", ast.Subscript(node.func, node.args[0], ast.Load())
    for field in ("args", "elts"):
        items = getattr(node, field, None)
        for i, j in combinations(range(len(items) if isinstance(items, list) else 0), 2):
            swapped = list(items or [])
            swapped[i], swapped[j] = swapped[j], swapped[i]
            yield "swapped", _with(node, **{field: swapped})
    if (outer := _peeled(node)) and (inner := _peeled(outer[0])):
        yield "step_order", inner[1](outer[1](inner[0]))


def _groupings(node: Any, _: bool) -> Iterator[Change]:
    if isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        if isinstance(right, ast.BinOp):
            yield "brackets", _with(right, left=_with(node, right=right.left))
        if isinstance(left, ast.BinOp):
            yield "brackets", _with(left, right=_with(node, left=left.right))
        # A square or a call that holds one side, where it should hold both.
        for side in ("left", "right"):
            if peeled := _peeled(getattr(node, side)):
                yield "brackets", peeled[1](_with(node, **{side: peeled[0]}))
    if (peeled := _peeled(node)) and isinstance(inside := peeled[0], ast.BinOp | ast.Compare):  # And the reverse.
        yield "brackets", _with(inside, left=peeled[1](inside.left))
        if isinstance(inside, ast.BinOp):
            yield "brackets", _with(inside, right=peeled[1](inside.right))


def _operations(node: Any, _: bool) -> Iterator[Change]:
    if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Add | ast.Mult | ast.Pow):
        yield "swapped", _with(node, left=node.right, right=node.left)
    if isinstance(node, ast.BinOp | ast.AugAssign):
        is_power = getattr(getattr(node, "right", None), "value", None) in (2, 0.5)  # Any other could be huge.
        yield from (
            ("operator", _with(node, op=op())) for op in [*OPERATORS, *[ast.Pow] * is_power] if op is not type(node.op)
        )
    if isinstance(node, ast.Compare):
        yield from (("operator", _with(node, ops=[op()] * len(node.ops))) for op in COMPARISONS)
    if isinstance(node, ast.BoolOp):
        yield "operator", _with(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())
    if isinstance(node, ast.Expr) and (peeled := _peeled(node.value)) and isinstance(peeled[0], ast.Name):
        yield "not_stored", ast.Assign([ast.Name(peeled[0].id, ast.Store())], node.value)
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
        yield "not_added", ast.AugAssign(node.targets[0], ast.Add(), node.value)


def _indices(node: Any, _: bool) -> Iterator[Change]:
    if isinstance(node, ast.Subscript):
        index, everything = node.slice, ast.Slice(None, None, None)
        if not isinstance(index, ast.Tuple):
            yield "rows", _with(node, slice=ast.Tuple([everything, index], ast.Load()))
        yield "square_brackets", ast.Call(node.value, getattr(index, "elts", [index]), [])
    if isinstance(node, ast.Slice):
        ends = [
            [end, *(_shifted(end or ast.Constant(0), by) for by in (1, -1)), None] for end in (node.lower, node.upper)
        ]
        yield from (("slice", _with(node, lower=lower, upper=upper)) for lower, upper in product(*ends))
    if isinstance(node, ast.List) and len(node.elts) == 1:
        yield "extra_brackets", node.elts[0]


def _names(node: Any, values: list[str]) -> Iterator[Change]:
    field = {ast.Name: "id", ast.Attribute: "attr"}.get(type(node), "")
    name = getattr(node, field, None)
    others = sorted({other for family in LOOKALIKES if name in family for other in family})
    for other in [*others, *(values if field == "id" else [])]:
        if other != name:
            yield "name", _with(node, **{field: other})


def _constants(node: Any, constants: list[Any], parameters: list[str]) -> Iterator[Change]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from (("name", ast.Constant(text)) for text in constants if isinstance(text, str))
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        numbers = [node.value + 1, node.value - 1, 0, 1, 2, 0.5, *(n for n in constants if not isinstance(n, str))]
        yield from (("number", ast.Constant(number)) for number in dict.fromkeys(numbers))
        for name in parameters:
            yield from (("fixed", ast.parse(text, mode="eval").body) for text in (name, f"len({name})"))


def _removals(node: Any, _: bool) -> Iterator[Change]:
    if peeled := _peeled(node):
        yield "extra", peeled[0]
    elif isinstance(node, ast.BinOp):
        yield from (("extra", node.left), ("extra", node.right))
    elif isinstance(node, ast.Call) and node.args:
        yield "extra", node.args[0]


def _additions(node: Any, parameters: list[str]) -> Iterator[Change]:
    if not isinstance(node, ast.Constant):
        for kind, pattern in _MISSING:
            yield kind, _filled(pattern, node)
        if isinstance(node, ast.Call | ast.BinOp) and parameters:
            yield "no_division", _filled(ast.parse(f"_ / len({parameters[0]})", mode="eval").body, node)
        if isinstance(node, ast.Name):
            yield "no_index", ast.Subscript(node, ast.Name("i", ast.Load()), ast.Load())


def _peeled(node: Any) -> tuple[Any, Callable[[Any], Any]] | None:
    """If the node does one thing to one value, as `abs(v)`, `v.sum()`, `v**2`, `-v`, `v[1:]` and `v.T` do:
    that value, and how to do the same to another.
    """
    if isinstance(node, ast.Call):
        owner = getattr(node.func, "value", None)
        if owner and ast.unparse(owner) not in ("np", "np.linalg", "math"):
            return owner, lambda other: _with(node, func=_with(node.func, value=other))
        if len(node.args) == 1:
            return node.args[0], lambda other: _with(node, args=[other])
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return node.left, lambda other: _with(node, left=other)
    if isinstance(node, ast.UnaryOp):
        return node.operand, lambda other: _with(node, operand=other)
    if isinstance(node, ast.Subscript) or getattr(node, "attr", "") == "T":
        return node.value, lambda other: _with(node, value=other)
    return None


def _filled(pattern: Any, value: Any, hole: str = "_") -> Any:
    """A copy of the pattern, with this value wherever it reads the name or number `hole`."""
    if isinstance(pattern, list):
        return [_filled(item, value, hole) for item in pattern]
    if not isinstance(pattern, ast.expr | ast.stmt) or isinstance(getattr(pattern, "ctx", None), ast.Store):
        return pattern
    if isinstance(pattern, ast.Name | ast.Constant):
        return value if str(getattr(pattern, "id", None) or getattr(pattern, "value", None)) == hole else pattern
    return _with(pattern, **{field: _filled(part, value, hole) for field, part in ast.iter_fields(pattern)})


def _shifted(end: Any, by: int) -> Any:
    if isinstance(end, ast.Constant) and isinstance(end.value, int):
        return ast.Constant(end.value + by)
    return ast.BinOp(end, ast.Add() if by > 0 else ast.Sub(), ast.Constant(1))


def _with(node: Any, **fields: Any) -> Any:
    changed = ast.AST.__new__(type(node))
    vars(changed).update(vars(node), **fields)
    return changed


def _is_print(node: Any) -> bool:
    return isinstance(node, ast.Expr) and getattr(getattr(node.value, "func", None), "id", "") == "print"
