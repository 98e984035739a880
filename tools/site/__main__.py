"""`python run.py site [04 10 ...]`: build the course's website into `_site/`."""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.support.paths import COURSE
from tools import editions
from tools.site.building import build


def main() -> None:
    parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
    parser.add_argument("lessons", nargs="*", help="draw slider frames for these lessons only (default: all)")
    parser.add_argument("--source", default="", metavar="URL", help="where readers can download the course")
    arguments = parser.parse_args()
    for start in arguments.lessons:
        if not any(name.startswith(start) for name in editions.names()):
            parser.error(f"no lesson {start}; there are {', '.join(editions.names())}")
    if arguments.source and not arguments.source.startswith(("https://", "http://")):
        parser.error("--source must start with https:// or http://")

    site = COURSE / "_site"
    with TemporaryDirectory() as fresh:  # A build that fails leaves the last site as it was.
        build(Path(fresh, "site"), tuple(arguments.lessons) or ("",), arguments.source)
        if site.exists():
            shutil.rmtree(site)
        shutil.move(Path(fresh, "site"), site)
    print(f"Built. Open {(site / 'index.html').as_uri()}")


if __name__ == "__main__":
    main()
