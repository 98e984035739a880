"""Every exercise, in the order of the course. Reading on gives the solutions away."""

from course_lib.errors import CourseError
from course_lib.exercises.bank import (
    l00_start,
    l01_line,
    l02_cost,
    l03_descent,
    l04_learning_rate,
    l05_evaluation,
    l06_dimensions,
    l07_manifolds,
    l08_weights,
    l09_embedding,
    l10_neighbors,
    l11_real_data,
)
from course_lib.exercises.exercise import Exercise
from course_lib.support.language import tr

_PART_I = l00_start, l01_line, l02_cost, l03_descent, l04_learning_rate, l05_evaluation
_PART_II = l06_dimensions, l07_manifolds, l08_weights, l09_embedding, l10_neighbors, l11_real_data

EXERCISES: dict[str, Exercise] = {
    exercise.id: exercise for lesson in _PART_I + _PART_II for exercise in lesson.EXERCISES
}


def find(name: str) -> Exercise:
    if not isinstance(name, str) or name not in EXERCISES:
        known = ", ".join(EXERCISES)
        raise CourseError(tr("There is no exercise {name}. Choose from: {known}.", name=repr(name), known=known))
    return EXERCISES[name]
