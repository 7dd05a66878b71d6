"""A condition in Python's syntax, computed by Arrow. Nothing in it is ever run as Python."""

import ast
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cotext.errors import CotextError
from cotext.release.filters.functions import FUNCTIONS, OF_BOTH_SIDES

_LONGEST_QUOTE = 80
_COMPARISONS: dict[type, str] = {
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
}
_ARITHMETIC: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
}
_NEGATIONS = (ast.NotEq, ast.IsNot, ast.NotIn)
_SYNTAX = (
    *(ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.USub, ast.BinOp, *_ARITHMETIC),
    *(ast.Compare, *_COMPARISONS, ast.Is, ast.IsNot, ast.In, ast.NotIn, ast.Call, ast.Constant),
    *(ast.Name, ast.Attribute, ast.Subscript, ast.List, ast.Tuple, ast.Set, ast.Load),
)
_ADVICE = "write a condition such as: year >= 2020 and section in ['RES', 'CON']"


class Expression:
    def __init__(self, text: str) -> None:
        try:
            # In brackets it may span lines. Two kinds show that it does not close them itself.
            ast.parse(f"[{text}\n]", mode="eval")
            self._tree = ast.parse(f"({text}\n)" if text.strip() else "", mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise CotextError(f"{_quoted(text)} is not an expression; {_ADVICE}") from None
        nodes = list(ast.walk(self._tree))
        for node in nodes:
            parts = [*ast.iter_child_nodes(node), node]
            if not all(isinstance(part, _SYNTAX) for part in parts):
                raise _error(node, f"is not allowed; {_ADVICE}")
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        for call in calls:
            if getattr(call.func, "id", None) not in FUNCTIONS:
                raise _error(call.func, f"is not one of the functions {', '.join(FUNCTIONS)}")
        functions = {call.func for call in calls}
        self.names = {n.id for n in nodes if isinstance(n, ast.Name) and n not in functions}
        # A language after a dot or in brackets, as in heading.en or translation["is"].
        self.languages = {n.attr for n in nodes if isinstance(n, ast.Attribute)} | {
            str(getattr(n.slice, "value", "")) for n in nodes if isinstance(n, ast.Subscript)
        }
        self.reads_pair = any(not call.args for call in calls)

    def require_names(self, known: Collection[str]) -> None:
        if unknown := sorted((self.names | self.languages) - set(known)):
            close = get_close_matches(unknown[0], known, 1)
            advice = f"did you mean {close[0]}?" if close else "text goes in quotes"
            raise CotextError(
                f"no column or language is called {unknown[0]!r} ({advice}); "
                f"there are: {', '.join(sorted(known))}"
            )

    def evaluate(
        self, columns: Mapping[str, pa.Array], pair: Sequence[pa.Array], rows: int
    ) -> pa.BooleanArray | None:
        """True, false or null for each row, as in SQL. None if it does not apply to these columns.

        A condition on what `columns` lack counts as met.
        """
        try:
            result = _Evaluation(columns, pair, rows).condition(self._tree, if_absent=True)
        except RecursionError:
            raise CotextError("the expression is nested too deeply") from None
        return None if result is True else result


class _AbsentError(Exception):
    """A column that this config lacks."""


@dataclass(frozen=True, slots=True)
class _Evaluation:
    columns: Mapping[str, pa.Array]
    pair: Sequence[pa.Array]
    rows: int

    def condition(self, node: ast.expr, if_absent: bool) -> Any:
        """An array, or else `if_absent`, which is whichever value would let a row pass."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                inner = self.condition(operand, not if_absent)
                return not inner if isinstance(inner, bool) else pc.invert(inner)
            case ast.BoolOp(operator, operands):
                results = [self.condition(operand, if_absent) for operand in operands]
                arrays = [each for each in results if not isinstance(each, bool)]
                is_or = isinstance(operator, ast.Or)
                if not arrays or (len(arrays) < len(results) and is_or == if_absent):
                    return if_absent
                return reduce(pc.or_kleene if is_or else pc.and_kleene, arrays)
        try:
            result = self._array(node)
        except _AbsentError:
            return if_absent
        if result.type != pa.bool_():
            raise _error(node, f"is not true or false; {_ADVICE}")
        return result

    def _array(self, node: ast.expr) -> pa.Array:
        value = self._value(node)
        return pa.repeat(value, self.rows) if isinstance(value, pa.Scalar) else value

    def _value(self, node: ast.expr) -> pa.Array | pa.Scalar:
        try:
            return self._computed(node)
        except pa.ArrowInvalid as error:
            raise _error(node, f"cannot be computed: {error}") from None
        except (pa.ArrowException, TypeError, OverflowError, UnicodeError):
            raise _error(node, "has values of the wrong type, or too many or too few") from None

    def _computed(self, node: ast.expr) -> pa.Array | pa.Scalar:
        match node:
            case ast.Constant(str() | int() | float() as value):
                return pa.scalar(value)
            case ast.Name(name):
                if name not in self.columns:
                    raise _AbsentError
                return self.columns[name]
            case ast.Attribute(parent, key) | ast.Subscript(parent, ast.Constant(str() as key)):
                return self._field(node, self._array(parent), key)
            case ast.UnaryOp(ast.USub(), operand):
                return pc.negate(self._value(operand))
            case ast.BinOp(left, operator, right):
                # Adding 0.0 makes floats of integers, and refuses text.
                operands = [pc.add(self._value(side), 0.0) for side in (left, right)]
                return pc.call_function(_ARITHMETIC[type(operator)], operands)
            case ast.Compare(left, operators, others):
                steps = zip(operators, pairwise([left, *others]), strict=True)
                return reduce(pc.and_kleene, [self._compared(op, *sides) for op, sides in steps])
            case ast.Call(ast.Name("matches"), [texts, ast.Constant(str() as pattern)]):
                return FUNCTIONS["matches"](self._array(texts), pattern)
            case ast.Call(ast.Name(name), []) if name in OF_BOTH_SIDES:
                if not self.pair:
                    raise _AbsentError
                return FUNCTIONS[name](*self.pair)
            case ast.Call(ast.Name(name), arguments):
                return FUNCTIONS[name](*map(self._array, arguments))
        raise _error(node, f"cannot stand here; {_ADVICE}")

    def _field(self, node: ast.expr, parent: pa.Array, lang: str) -> pa.Array:
        if not pa.types.is_struct(parent.type):
            if not ast.unparse(node).startswith("heading"):
                raise _error(node, "is not allowed: only translation and heading have languages")
            if lang in self.columns:  # a monolingual row's heading is plain text
                return parent
        elif lang in parent.type.names:
            return pc.struct_field(parent, lang)
        raise _AbsentError

    def _compared(self, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> pa.Array:
        values = self._array(left)
        match operator, right:
            case ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq(), ast.Constant(None):
                found = values.is_null()
            case ast.In() | ast.NotIn(), ast.List(items) | ast.Tuple(items) | ast.Set(items):
                found = self._among(values, items)
            case ast.In() | ast.NotIn(), _:
                found = self._contains(self._array(right), left)
            case ast.Is() | ast.IsNot(), _:
                raise _error(right, "cannot follow `is`, which is for None; use ==")
            case _:
                sides = [values, self._value(right)]
                if any(side.type == pa.float32() for side in sides):
                    # The stored 0.9 is below the double 0.9, and should pass `score >= 0.9`.
                    sides = [pc.add(side, 0.0).cast(pa.float32(), safe=False) for side in sides]
                return pc.call_function(_COMPARISONS[type(operator)], sides)
        return pc.invert(found) if isinstance(operator, _NEGATIONS) else found

    def _among(self, values: pa.Array, items: Sequence[ast.expr]) -> pa.Array:
        choices = [None if ast.unparse(item) == "None" else self._value(item) for item in items]
        if any(isinstance(choice, pa.Array) for choice in choices):
            raise TypeError
        listed = pa.array([None if each is None else each.as_py() for each in choices], values.type)
        found = pc.is_in(values, listed)
        return found if listed.null_count else pc.if_else(values.is_null(), None, found)

    def _contains(self, values: pa.Array, item: ast.expr) -> pa.Array:
        if not (isinstance(item, ast.Constant) and isinstance(item.value, str)):
            raise _error(item, "must be text in quotes, or be followed by a list such as [1, 2]")
        if not pa.types.is_list(values.type):
            return pc.match_substring(values, item.value)
        found = np.zeros(len(values), bool)
        owners = pc.list_parent_indices(values).filter(pc.equal(values.flatten(), item.value))
        found[owners.to_numpy()] = True
        return pa.array(found, mask=np.asarray(values.is_null()))


def _error(node: ast.AST, cause: str) -> CotextError:
    try:
        return CotextError(f"{_quoted(ast.unparse(node))} {cause}")
    except RecursionError:
        return CotextError("the expression is nested too deeply")


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"`{text[:_LONGEST_QUOTE]}{'...' * (len(text) > _LONGEST_QUOTE)}`"
