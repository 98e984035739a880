"""Tables as people save them. Start reading at `reading.py`."""

from course_lib.tables.reading import read_table

__all__ = ["read_table"]
