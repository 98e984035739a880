"""The library behind Khutwa's lessons. Start reading at `regression.py`, then `lle.py`."""

from course_lib.errors import CourseError
from course_lib.support.language import set_language

__all__ = ["CourseError", "set_language"]
