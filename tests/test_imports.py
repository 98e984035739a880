"""Imports point one way, so that a student can read the library from the bottom up."""

import ast

import pytest

from course_lib.support.paths import COURSE

# A module may import from its own layer and from those above it in this list.
LAYERS = [
    {"__init__", "errors", "support"},
    {"fast"},
    {"regression", "neighbors", "lle", "datasets", "geometry"},
    {"tables", "projects"},
    {"figures"},
    {"explorers", "exercises", "progress", "glossary"},
    {"launcher"},
]
FIRST_USED_IN = {"pandas": 3, "matplotlib": 4, "ipywidgets": 5, "anywidget": 5, "IPython": 5, "tools": len(LAYERS)}
LAYER_OF = {name: number for number, names in enumerate(LAYERS) for name in names}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", sorted(COURSE.glob("course_lib/**/*.py")), ids=lambda path: path.stem)
def test_imports_point_one_way(part):
    layer = LAYER_OF[part.relative_to(COURSE / "course_lib").parts[0].removesuffix(".py")]
    for name in imported(part):
        package, module, *_ = *name.split("."), ""
        assert (LAYER_OF.get(module, 0) if package == "course_lib" else FIRST_USED_IN.get(package, 0)) <= layer, name
