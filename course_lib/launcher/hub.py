"""What JupyterHub starts for each student, as that student: prepare their workspace, then serve it."""

import os
from pathlib import Path

from course_lib.launcher.workspace import prepare


def main() -> None:
    from jupyterhub.singleuser import main as serve

    folder = Path(os.environ.get("KHUTWA_WORKSPACE") or "~/my-course").expanduser()
    prepare(folder)
    os.environ.update(KHUTWA_WORKSPACE=str(folder), JUPYTERHUB_ROOT_DIR=str(folder))
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", "/lab/tree/start.ipynb")
    # The students share the cores. A thread for every core in every kernel would only make them queue.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    serve()


if __name__ == "__main__":
    main()
