"""Checked exercises, quizzes, and the record of what a student has passed."""

from course_lib.exercises.answers import answer
from course_lib.exercises.checker import Result, check
from course_lib.progress.course_map import course_map
from course_lib.progress.quiz import quiz

__all__ = ["Result", "answer", "check", "course_map", "quiz"]
