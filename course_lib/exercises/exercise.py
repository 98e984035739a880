"""How an exercise is declared: a solution, inputs to try, and the mistakes that students really make."""

import ast
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Function = Callable[..., Any]


def same_numbers(got: Any, expected: Any) -> bool:
    """Equal but for rounding, whether held in lists, tuples or arrays. An expected `...` matches anything."""
    if expected is ...:
        return True
    try:
        if isinstance(expected, tuple):
            return len(got) == len(expected) and all(map(same_numbers, got, expected))
        got, expected = np.asarray(got, dtype=complex), np.asarray(expected, dtype=complex)  # `2J` is complex.
    except (TypeError, ValueError, OverflowError):
        return False
    if got.shape != expected.shape and not got.size == expected.size == 1:
        return False
    # An answer that was rounded on purpose, to two decimals or more, is held to its last digit.
    slack = next((0.51 / 10**n for n in range(2, 9) if np.array_equal(got, got.round(n))), 1e-9)
    return bool(np.allclose(got, expected, rtol=1e-5, atol=slack))


def is_numeric(value: Any) -> bool:
    return value is not ... and same_numbers(value, value) and not np.iscomplexobj(value)


@dataclass(frozen=True)
class Mistake:
    """A function that goes wrong in one known way, and what to tell a student whose function agrees with it.

    Where the wrong result is not predictable, the function returns `...`, whole or as a part.
    """

    id: str
    message: str
    function: Function
    accepted: bool = False  # Another convention rather than an error: it passes, with the message.


@dataclass(frozen=True)
class Exercise:
    solution: Function
    probes: Sequence[tuple]  # Arguments to try, smallest first.
    hints: tuple[str, str]
    mistakes: Sequence[Mistake]
    same: Callable[[Any, Any], bool] = same_numbers
    call: Callable[..., Any] = lambda function, *arguments: function(*arguments)

    @property
    def id(self) -> str:
        return self.solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    def solution_text(self) -> str:
        """The solution as a student would write it, without type annotations."""
        source = inspect.getsource(self.solution)
        definition = ast.parse(source).body[0]
        assert isinstance(definition, ast.FunctionDef)
        body = source.splitlines()[definition.body[0].lineno - 1 :]
        return "\n".join([f"def {self.id}({', '.join(self.parameters)}):", *body])


def floats(*values: Any) -> np.ndarray:
    return np.array(values, dtype=float)
