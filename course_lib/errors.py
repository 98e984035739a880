"""The one error that the course raises."""


class CourseError(ValueError):
    """Input that the course cannot use. The message names the cause, in the student's language."""

    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the message alone: the library's own lines would bury it."""
        return [str(self)]

    def _repr_html_(self) -> str:
        from course_lib.support.cards import card, paragraph  # Cards need the language, which raises this error.

        return card("wrong", paragraph(str(self)))
