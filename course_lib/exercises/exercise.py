"""How an exercise is declared: a solution, inputs to try, and the mistakes that students really make."""

import ast
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np

from course_lib.exercises.comparing import same_numbers

Function = Callable[..., Any]
Random = np.random.Generator
Same = Callable[[Any, Any], bool]

SMALL = (3, 4, 5, 6, 7, 9, 12, 17, 30)


@dataclass(frozen=True)
class Mistake:
    """A function that goes wrong in one known way, and what to tell a student whose function agrees with it.

    Where the wrong result is not predictable, the function returns `...`, whole or as a part.
    """

    id: str
    message: str
    function: Function
    accepted: bool = False  # Another convention rather than an error: it passes, with the message.
    same: Same | None = None  # If not the exercise's own.


@dataclass(frozen=True)
class Exercise:
    solution: Function
    probes: Sequence[tuple]  # Arguments that a student can work through by hand, smallest first.
    draw: Callable[[Random, int], tuple]  # Random arguments of a given size, of the kind that the lessons pass.
    hints: tuple[str, str]
    mistakes: Sequence[Mistake]
    sizes: Sequence[int] = SMALL  # Those that are drawn. They rise to the size of the lesson's own data.
    same: Same = same_numbers
    call: Callable[..., Any] = lambda function, *arguments: function(*arguments)
    effort: int = 0  # If one call is slow even on a probe: about how many microseconds it takes.
    loops: bool = True  # Whether a loop is allowed.
    twins: Sequence[str] = ()  # The library's functions that do this very job under another name.

    @cached_property
    def trials(self) -> list[tuple[int, tuple]]:
        """Every input that a function is judged on, with its size. A probe's size is given as 0."""
        random = np.random.default_rng(crc32(self.id.encode("utf-8")))
        return [*((0, probe) for probe in self.probes), *((size, self.draw(random, size)) for size in self.sizes)]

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
