"""The lessons' pictures. Importing this package gives pyplot the course's style too."""

from course_lib.figures.scene import show

__all__ = ["show"]
