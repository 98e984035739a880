"""`python run.py lint`: ruff on all the code, lessons included, and mypy on the source."""

import subprocess
import sys

if __name__ == "__main__":
    commands = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"]]
    sys.exit(max(subprocess.call([sys.executable, "-m", *command]) for command in commands))
