"""Khutwa for a class, on one Linux server: `jupyterhub -f jupyterhub_config.py`, as root. See docs/instructors.md."""

import sys

c = get_config()  # noqa: F821

# Students sign in with their accounts on this machine, and only members of these groups may.
c.JupyterHub.authenticator_class = "pam"
c.Authenticator.allow_all = False
c.Authenticator.allow_existing_users = False  # So that leaving the group ends the right to sign in.
c.PAMAuthenticator.allowed_groups = {"khutwa", "khutwa-teachers"}
c.PAMAuthenticator.admin_groups = {"khutwa-teachers"}

# Passwords must not cross a network in the clear, so the hub listens on this machine only.
# Put an HTTPS server in front of it.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# Each student's server runs under their own account, in ~/my-course, which nobody else may read.
c.Spawner.cmd = [sys.executable, "-m", "course_lib.launcher.hub"]
c.Spawner.args = [
    "--LabApp.extension_manager=readonly",
    # A lesson that was left open gives its memory back after an hour, and an unused server an hour later.
    "--MappingKernelManager.cull_idle_timeout=3600",
    "--MappingKernelManager.cull_connected=True",
    "--ServerApp.shutdown_no_activity_timeout=3600",
]
c.LocalProcessSpawner.popen_kwargs = {"umask": 0o077}

# A whole class arrives in the same minute.
c.Spawner.http_timeout = c.Spawner.start_timeout = 300
