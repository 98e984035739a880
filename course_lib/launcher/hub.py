"""What JupyterHub starts for each student, as that student: prepare their workspace, then serve it."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.launcher.server import environment_for, options_for
from course_lib.launcher.workspace import prepare


def main() -> None:
    from jupyterhub.singleuser import main as serve

    folder = Path(os.environ.get("KHUTWA_WORKSPACE") or "~/my-course").expanduser()
    prepare(folder)
    os.environ.update(environment_for(folder), JUPYTERHUB_ROOT_DIR=str(folder))
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", "/lab/tree/start.ipynb")
    # The students share the cores. A thread for every core in every kernel would only make them queue.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Kernels that start together can pick the same free port, and then one of them dies. So they use socket
    # files in its place, in a private folder whose path is short enough for a socket.
    with TemporaryDirectory(prefix="khutwa-") as runtime:
        os.environ["JUPYTER_RUNTIME_DIR"] = runtime
        sys.argv += [*options_for(folder), "--KernelManager.transport=ipc"]
        serve()


if __name__ == "__main__":
    main()
