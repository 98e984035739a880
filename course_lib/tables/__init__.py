"""Tables as people save them. Start reading at `reading.py`."""

from course_lib.tables.reading import SUFFIXES, read_table, understand
from course_lib.tables.report import Reading, Source

__all__ = ["SUFFIXES", "Reading", "Source", "read_table", "understand"]
