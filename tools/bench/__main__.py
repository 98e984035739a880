import argparse
import os
import platform
import sys

from tools.bench import __doc__ as description
from tools.bench import algorithms, course, hub, sliders

PARTS = {
    "lle": algorithms.lle_rows,
    "descent": algorithms.descent_rows,
    "sliders": sliders.rows,
    "lessons": course.lesson_rows,
    "checks": course.check_rows,
    "tables": course.table_rows,
    "start": course.start_rows,
    "authoring": course.authoring_rows,
    "hub": hub.rows,
}

parser = argparse.ArgumentParser(prog="python run.py bench", description=description)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")

sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
print("| What | Khutwa | Peer or floor | Ratio | Target |\n|---|---|---|---|---|")
for part in chosen:
    for row in PARTS[part]():
        print(row, flush=True)
