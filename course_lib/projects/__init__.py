"""Both halves of the course, applied to a student's own table."""

from course_lib.projects.embedding import Embedding, embed_table
from course_lib.projects.fitting import Fit, fit_line
from course_lib.projects.saving import save

__all__ = ["Embedding", "Fit", "embed_table", "fit_line", "save"]
