"""The build hook that fills a wheel."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Bundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory()
        build_data["shared_data"] = self._files(
            "share/jupyter/labextensions/khutwa", "**/*.*", under="jupyter/labextension"
        )
        if version == "editable":
            # Python before 3.13 reads a .pth file in the locale's encoding, so on Windows a plain
            # path with Arabic letters would be garbled. Escapes are safe in every encoding.
            link = Path(self.scratch.name, "khutwa.pth")
            link.write_text(f"import sys; sys.path.append({self.root!a})\n", encoding="ascii")
            build_data["force_include_editable"] = {str(link): link.name}
        else:
            course = self._files(
                "course_lib/bundled", "data/*.*", "locales/*/*.*", "notebooks/*.ipynb", "notebooks/[!.]*/*.*"
            )
            build_data["force_include"] = {"course_lib": "course_lib"} | course

    def _files(self, target: str, *patterns: str, under: str = "") -> dict[str, str]:
        """Where each matching file goes, keeping its path below `under`."""
        base = Path(self.root, under)
        files = (file for pattern in patterns for file in base.glob(pattern))
        return {str(file): f"{target}/{file.relative_to(base).as_posix()}" for file in files}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
