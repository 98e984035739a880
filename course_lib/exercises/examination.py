"""Try a function on an exercise's inputs, from the smallest to the largest."""

import math
from dataclasses import dataclass
from typing import Any

from course_lib.exercises.attempt import Attempt, attempt
from course_lib.exercises.exercise import SMALL, Exercise, Function, Mistake
from course_lib.exercises.watch import TooSlow

MOST_STEPS = 60_000  # A right answer in loops within loops is spared the inputs that would take it longer.

_expected: dict[tuple[str, int], Any] = {}


@dataclass(frozen=True)
class Examination:
    exercise: Exercise
    function: Function
    attempts: list[Attempt]
    expected: list[Any]
    failed: list[int]

    @property
    def loops(self) -> bool:
        """Whether it runs more lines on more rows."""
        drawn = self.attempts[len(self.exercise.probes) :]
        return bool(drawn) and drawn[-1].steps - drawn[0].steps >= SMALL[-1] - SMALL[0]

    def makes(self, mistake: Mistake) -> bool:
        """Whether the function does what the mistaken one does, on every input."""
        for own in self.attempts:
            wrong = attempt(self.exercise, mistake.function, own.arguments, watched=False)
            if wrong.error:
                if type(wrong.error) is not type(own.error):
                    return False
            elif not own.gives(wrong.value, mistake.same or self.exercise.same):
                return False
        return True


def examine(exercise: Exercise, function: Function, thorough: bool = True) -> Examination:
    """Once it has failed, only a `thorough` one goes on, through the small inputs. They are enough to say why."""
    found = Examination(exercise, function, [], [], [])
    steps: dict[int, int] = {}
    for number, (size, arguments) in enumerate(exercise.trials):
        if found.failed and (size > SMALL[-1] or not thorough):
            break
        if len(steps) > 2 and _steps_at(size, steps) > MOST_STEPS:
            break
        found.attempts.append(own := attempt(exercise, function, arguments))
        found.expected.append(wanted := expected(exercise, number))
        steps[size] = own.steps
        if not own.gives(wanted, exercise.same):
            found.failed.append(number)
        if isinstance(own.error, TooSlow):
            break
    return found


def expected(exercise: Exercise, number: int) -> Any:
    """The solution's result on one of the exercise's trials."""
    if (exercise.id, number) not in _expected:
        _expected[exercise.id, number] = exercise.call(exercise.solution, *exercise.trials[number][1])
    return _expected[exercise.id, number]


def _steps_at(size: int, steps: dict[int, int]) -> float:
    """A forecast, from how the steps grew between the last two sizes."""
    (earlier, few), (last, many) = list(steps.items())[-2:]
    power = math.log(max(many, 1) / max(few, 1)) / math.log(last / earlier)
    return many * (size / last) ** power
