"""Put a student's results in the workspace's `results` folder."""

from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from course_lib.errors import CourseError
from course_lib.projects import workbook
from course_lib.projects.embedding import Embedding
from course_lib.projects.files import folder, names_like, write_new
from course_lib.projects.fitting import Fit
from course_lib.support.language import for_printing, tr

_last_saved: WeakKeyDictionary[Fit | Embedding, dict[str, Path]] = WeakKeyDictionary()


def save(result: Any, name: str) -> Path:
    """Save a fit, an embedding or a DataFrame as an Excel workbook, and a figure as a PNG image.

    If the name is taken, a number is added. A result and its picture get the same number, and nothing else does.
    """
    content, suffix = _file_of(result)
    place, subject = folder("results"), getattr(result, "subject", result)
    earlier = _last_saved.setdefault(subject, {}) if isinstance(subject, Fit | Embedding) else {}
    taken = {path.stem.casefold() for path in place.glob("*")}
    free = (file for file in names_like(name, suffix) if file.removesuffix(suffix).casefold() not in taken)
    twin = [earlier[name].with_suffix(suffix).name] if name in earlier and earlier[name].exists() else []
    earlier[name] = path = write_new(place, chain(twin, free), content)
    print(for_printing(tr("Saved as {file}", file=f"results/{path.name}")))
    if suffix == ".xlsx":
        print(
            for_printing(tr("To open it in Excel, go up to results in the file list, right-click it, and download it."))
        )
    return path


def _file_of(result: Any) -> tuple[bytes, str]:
    if isinstance(result, Fit | Embedding):
        return workbook.of_result(result), ".xlsx"
    if isinstance(result, pd.DataFrame | pd.Series):
        return workbook.of_table(pd.DataFrame(result)), ".xlsx"
    if hasattr(result, "png"):  # One of the course's pictures.
        return result.png(), ".png"
    if hasattr(figure := getattr(result, "figure", None), "savefig"):  # A figure of matplotlib's, or its axes.
        figure.savefig(image := BytesIO(), format="png", dpi=200, bbox_inches="tight")  # type: ignore[union-attr]
        return image.getvalue(), ".png"
    message = tr(
        "Only a fit, an embedding, a table or a figure can be saved, and this is {kind}.", kind=type(result).__name__
    )
    raise CourseError(message)
