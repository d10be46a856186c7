"""The small edits of a function's code that would each undo one common slip."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

PRODUCT = "* and @ are mixed up. * multiplies entry by entry, and @ is the matrix product."
AXIS = "an axis is wrong or missing. axis=0 runs down the rows, and axis=1 along each row."
AVERAGE = "a sum, a mean or a median stands where another of them belongs."
EXTREME = "the largest and the smallest are mixed up."
POSITION = "a position and the value at that position are mixed up."
FUNCTION = "a function is mixed up with a similar one."
ROUNDING = "a number is rounded the wrong way, or should not be rounded."
COMPARISON = "a comparison points the wrong way, or treats equality wrongly."
SIGN = "a sign is wrong, or a subtraction is the wrong way round."
OFF_BY_ONE = "an index, a count or a range is off by one."
SQUARE = "a square or a square root is missing, extra or in the wrong place."
ABSOLUTE = "an absolute value is missing or extra."
COLUMN = "a column of shape (n, 1) stands where a flat vector belongs. Print the shapes."
TRANSPOSE = "a transpose is missing or extra."
BRACKETS = "parentheses are missing or misplaced, so the operations happen in the wrong order."
DIVISION = "multiplication and division are mixed up, or a fraction is upside down."
ORDER = "two things are in the wrong order."
EARLY = "a line is indented too far or too little, so it is on the wrong side of a loop's end."
FIRST = "the first entry, the constant's, is wrongly included or left out."
VARIABLE = "one variable stands where another belongs."
FACTOR = "a factor of 2 or of n is missing."
EXTRA = "there is a term or a factor too many."
# COLUMN comes before TRANSPOSE, since a column turned into a row may broadcast well by luck.
KINDS = (
    *(PRODUCT, AXIS, AVERAGE, EXTREME, POSITION, FUNCTION, EARLY, COMPARISON, ROUNDING, SIGN),
    *(SQUARE, OFF_BY_ONE, BRACKETS, DIVISION, ORDER, ABSOLUTE, COLUMN, TRANSPOSE, FIRST),
    *(VARIABLE, EXTRA, FACTOR),
)

# Any member of a group may have been written for any other.
SIMILAR_NAMES = {
    AVERAGE: ["sum mean median", "nanmean nanmedian"],
    EXTREME: ["min max", "argmin argmax", "minimum maximum"],
    POSITION: ["min argmin", "max argmax", "sort argsort"],
    ROUNDING: ["ceil floor round"],
    FUNCTION: [
        *("std var", "mean nanmean", "std nanstd", "sin cos", "log log10", "any all", "inv pinv"),
        *("max maximum", "min minimum", "zeros ones eye", "dot outer", "sort unique"),
        *("vstack hstack column_stack", "split array_split", "diag trace", "sign abs"),
    ],
}
SIMILAR_OPERATORS: dict[str, list[tuple[type, ...]]] = {
    PRODUCT: [(ast.Mult, ast.MatMult)],
    SIGN: [(ast.Add, ast.Sub)],
    DIVISION: [(ast.Mult, ast.Div)],
    ROUNDING: [(ast.Div, ast.FloorDiv)],
    COMPARISON: [(ast.Lt, ast.LtE, ast.Gt, ast.GtE), (ast.Eq, ast.NotEq)],
}
# What may be missing around an expression E. FIRST is the function's first argument.
WRAPPERS = {
    SIGN: ["-E"],
    SQUARE: ["E ** 2", "_np.sqrt(E)"],
    OFF_BY_ONE: ["E + 1", "E - 1"],
    ABSOLUTE: ["abs(E)"],
    COLUMN: ["E.squeeze()"],
    TRANSPOSE: ["E.T"],
    FIRST: ["E[1:]"],
    FACTOR: ["E * 2", "E / 2", "E * len(FIRST)", "E / len(FIRST)"],
}
NEEDLESS_CALLS = {"sqrt": SQUARE, "square": SQUARE, "abs": ABSOLUTE} | dict.fromkeys(
    ["round", "int", "floor", "ceil"], ROUNDING
)
ARRAY_MAKERS = {"eye", "identity", "zeros", "ones", "empty", "full", "range", "arange", "linspace"}
REDUCTIONS = {"sum", "mean", "median", "std", "var", "norm", "min", "max", "nanmean", "nanstd"}


class Edit(NamedTuple):
    kind: str
    parent: ast.AST
    field: str
    replacement: Any
    line: int


def small_edits(module: ast.Module) -> list[Edit]:
    """Every edit of the module's functions, the most specific kinds first."""
    edits: list[Edit] = []
    for function in module.body:
        nodes = list(ast.walk(function))
        names = [node.arg for node in nodes if isinstance(node, ast.arg)]
        names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        for parent in nodes:
            edits += _edits_within(parent, list(dict.fromkeys(names)))
    return sorted(edits, key=lambda edit: KINDS.index(edit.kind))


def _edits_within(parent: ast.AST, variables: list[str]) -> Iterator[Edit]:
    for field, value in ast.iter_fields(parent):
        children = value if isinstance(value, list) else [value]
        for i, child in enumerate(children):
            line = getattr(child, "lineno", getattr(parent, "lineno", 1))
            before, after = children[:i], children[i + 1 :]
            for kind, new in _alternatives(child, variables):
                if kind in (SQUARE, FACTOR) and _is_a_size(parent, child):
                    continue  # such an edit could fill the memory
                replacement = [*before, new, *after] if isinstance(value, list) else new
                yield Edit(kind, parent, field, replacement, line)
            if isinstance(child, ast.For | ast.While):
                *kept, last = child.body
                moved = [*before, _with(child, body=kept), last, *after]
                yield Edit(EARLY, parent, field, moved, last.lineno)
                if after:
                    moved = [*before, _with(child, body=[*child.body, after[0]]), *after[1:]]
                    yield Edit(EARLY, parent, field, moved, after[0].lineno)
            if field in ("args", "elts") and isinstance(child, ast.expr) and after:
                yield Edit(ORDER, parent, field, [*before, after[0], child, *after[1:]], line)


def _alternatives(node: Any, variables: list[str]) -> Iterator[tuple[str, ast.AST]]:
    for kind, groups in SIMILAR_OPERATORS.items():
        for group in groups:
            if type(node) in group:
                yield from ((kind, other()) for other in group if other is not type(node))
    if isinstance(node, ast.BitXor):
        yield SQUARE, ast.Pow()
    if isinstance(node, ast.Slice):
        yield OFF_BY_ONE, _with(node, lower=None if node.lower else ast.Constant(1))
        yield OFF_BY_ONE, _with(node, upper=None if node.upper else ast.Constant(-1))
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return
    if isinstance(node, ast.BinOp):
        yield from _other_arithmetic(node)
    elif isinstance(node, ast.Call):
        yield from _other_calls(node)
    elif isinstance(node, ast.Name) and node.id in variables:
        yield from ((VARIABLE, _with(node, id=name)) for name in variables if name != node.id)
    elif isinstance(node, ast.Subscript):
        if ast.unparse(node.slice) == "1:":
            yield FIRST, node.value
    elif not (isinstance(node, ast.Constant) and isinstance(node.value, int | float)):
        return
    for kind, wrappers in WRAPPERS.items():
        for wrapper in wrappers if variables else ():
            before, _, after = wrapper.partition("E")
            text = f"{before}({ast.unparse(node)}){after.replace('FIRST', variables[0])}"
            yield kind, ast.parse(text, mode="eval").body


def _other_arithmetic(node: ast.BinOp) -> Iterator[tuple[str, ast.AST]]:
    left, operator, right = node.left, node.op, node.right
    if kind := {ast.Sub: SIGN, ast.Div: DIVISION, ast.MatMult: ORDER}.get(type(operator)):
        yield kind, ast.BinOp(right, operator, left)
    yield SQUARE if isinstance(operator, ast.Pow) else EXTRA, left
    yield EXTRA, right
    misplaced = SQUARE if isinstance(operator, ast.Pow) else BRACKETS
    if isinstance(left, ast.BinOp):
        yield misplaced, ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right))
    if isinstance(right, ast.BinOp):
        yield BRACKETS, ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right)
    if isinstance(left, ast.Call) and left.args:
        inside = _with(left, args=[ast.BinOp(left.args[0], operator, right), *left.args[1:]])
        yield misplaced, inside


def _other_calls(node: ast.Call) -> Iterator[tuple[str, ast.AST]]:
    field = "attr" if isinstance(node.func, ast.Attribute) else "id"
    name = getattr(node.func, field, "")
    for kind, groups in SIMILAR_NAMES.items():
        for group in map(str.split, groups):
            for other in group if name in group else ():
                if field == "attr":
                    yield kind, _with(node, func=_with(node.func, attr=other))
                else:
                    yield kind, _with(node, func=ast.parse(f"_np.{other}", mode="eval").body)
    if name in REDUCTIONS:
        others = [keyword for keyword in node.keywords if keyword.arg != "axis"]
        for axis in (0, 1, None):
            yield AXIS, _with(node, keywords=[*others, ast.keyword("axis", ast.Constant(axis))])
    if node.args and name in NEEDLESS_CALLS:
        yield NEEDLESS_CALLS[name], node.args[0]
    if node.args and isinstance(inner := node.args[0], ast.BinOp):
        call = _with(node, args=[inner.left, *node.args[1:]])
        kind = SQUARE if isinstance(inner.op, ast.Pow) or name == "sqrt" else BRACKETS
        yield kind, ast.BinOp(call, inner.op, inner.right)


def _is_a_size(parent: ast.AST, child: ast.AST) -> bool:
    maker = ast.unparse(parent.func).split(".")[-1] if isinstance(parent, ast.Call) else ""
    return maker in ARRAY_MAKERS or bool(
        re.fullmatch(r"len\(\w+\)|\w+\.shape.*", ast.unparse(child))
    )


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
