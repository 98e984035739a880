"""`run.py` with the real pip and uv, on a small course whose packages come from a mirror on this machine."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest
from uv import find_uv_bin

from course_lib.support.paths import COURSE
from tools import pack, pin
from tools.install import failures
from tools.install.environment import LONGEST_PATH
from tools.install.installers import uv_settings
from tools.install.targets import PLATFORMS


def wheel(folder, name, version, tag="py3-none-any", program=None):
    folder.mkdir(parents=True, exist_ok=True)
    about = f"{name}-{version}.dist-info"
    with ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as files:
        files.writestr(f"{name}_module.py", f"version = {version}")
        files.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        files.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        if program:
            entry = ZipInfo(f"{name}-{version}.data/scripts/{program.name}")
            entry.external_attr = 0o100755 << 16
            files.writestr(entry, program.read_bytes())
        files.writestr(f"{about}/RECORD", "".join(f"{name},,\n" for name in [*files.namelist(), f"{about}/RECORD"]))


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    wheel(folder / "uv", "uv", 1, program=Path(find_uv_bin()))
    for name, version in [("pip", 1), ("slides", 1), ("needed", 1), ("needed", 2), ("needed", 4), ("needed", 5)]:
        wheel(folder / name, name, version)
    wheel(folder / "needed", "needed", 3, "cp27-cp27m-win32")
    return folder


@pytest.fixture(scope="module")
def mirror(packages):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=packages)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def unreachable():
    with socket.socket() as reserved:  # Bound, but not listening.
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/"


class Clone:
    def __init__(self, folder, index):
        self.folder, self.index = folder, index
        shutil.copytree(COURSE / "tools" / "install", folder / "tools" / "install")
        shutil.copy(COURSE / "run.py", folder)
        launcher = "import sys, needed_module as m; print('started', m.version, *sys.argv[1:])"
        for name, text in {
            "tools/__init__.py": "",
            "course_lib/__init__.py": "",
            "course_lib/launcher.py": launcher,
            "pyproject.toml": "",
            "requirements.txt": "needed==1",
            "requirements/installer.txt": "pip==1\nuv==1",
            "requirements/teach.txt": "slides==1",
        }.items():
            self.write(name, text)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def run(self, *words, start=("run.py",)):
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHONPATH"))}
        environment |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": self.index}
        done = subprocess.run([sys.executable, *start, *words], cwd=self.folder, env=environment, capture_output=True)
        return (done.stdout + done.stderr).decode("utf-8", errors="replace").strip().splitlines()

    def installed(self, pattern):
        return next(self.folder.glob(f".venv/**/site-packages/{pattern}"), None)


@pytest.fixture
def clone(tmp_path, mirror):
    return Clone(tmp_path / "دورة خطوة", mirror)


def test_installs_once_from_pips_mirror_on_one_line_and_follows_the_pins(clone, unreachable):
    progress, started = clone.run("--lang", "ar")
    assert progress.startswith("Installing")
    assert started == "started 1 --lang ar"
    assert clone.installed("needed-1.dist-info/INSTALLER").read_text(encoding="utf-8") == "uv"
    assert not clone.installed("slides_module.py")
    assert clone.run("present")[-1] == "started 1 present"
    assert clone.installed("slides_module.py")

    clone.write("requirements.txt", "needed==2")
    assert clone.run()[-1] == "started 2"
    clone.index = unreachable
    assert clone.run("present") == ["started 2 present"]


def test_a_half_written_package_is_not_taken_for_a_whole_one(clone):
    clone.run()
    clone.write("requirements.txt", "needed==1\nlost==1")
    assert "lost==1" in "".join(clone.run())
    clone.installed("needed_module.py").unlink()
    clone.write("requirements.txt", "needed==1")
    assert clone.run()[-1] == "started 1"


def test_a_mirror_without_uv_is_enough(clone):
    clone.write("requirements/installer.txt", "pip==1\nuv==2")
    assert clone.run()[-1] == "started 1"


def test_a_python_newer_than_the_pins_takes_the_nearest_wheel_or_is_called_too_new(clone):
    clone.write("requirements.txt", "needed==3")
    assert "A package was not found" in "".join(clone.run())
    targets = (COURSE / "tools/install/targets.py").read_text(encoding="utf-8")
    clone.write("tools/install/targets.py", f'{targets}\nPYTHONS = ("3.9", "3.10")')
    assert clone.run()[-1] == "started 4"
    clone.write("requirements.txt", "needed==6")
    assert "too new" in clone.run()[1]


def test_with_no_network_it_says_so_or_installs_from_the_wheels_beside_it(clone, unreachable, packages):
    clone.index = unreachable
    assert clone.run()[1:] == list(failures.NO_NETWORK)
    clone.write("wheels/packed-for.txt", "macos, Python 3.12")
    assert clone.run()[1].endswith("It was packed for: macos, Python 3.12")
    for file in packages.glob("*/*.whl"):
        shutil.copy(file, clone.folder / "wheels")
    assert clone.run()[-1] == "started 1"


@pytest.mark.parametrize("absent", [["venv"], ["pip", "ensurepip"]])
def test_a_python_without_venv_is_named(clone, absent):
    code = f"import runpy, sys; sys.modules.update(dict.fromkeys({absent})); runpy.run_path('run.py', None, '__main__')"
    assert clone.run(start=("-c", code))[1:] == list(failures.NO_VENV)


def test_an_old_python_is_named(clone):
    code = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('run.py', None, '__main__')"
    english, arabic = clone.run(start=("-c", code))
    assert "3.9, which is too old" in english
    assert "3.9 من بايثون قديم" in arabic


@pytest.mark.skipif(os.name == "nt", reason="Windows has its limit only where long paths are switched off")
def test_a_folder_too_deep_for_the_longest_file_is_named(tmp_path, mirror):
    folder = tmp_path
    while len(bytes(folder)) < os.pathconf(tmp_path, "PC_PATH_MAX") - LONGEST_PATH:
        folder /= "deep" * 10
    assert Clone(folder, mirror).run()[1] == failures.LONG_PATH[0]


def test_no_pinned_file_is_deeper_than_the_installer_allows_for():
    files = [str(file) for package in metadata.distributions() for file in package.files or []]
    deepest = max((file for file in files if not file.endswith(".pyc")), key=len)
    assert len(f"Lib/site-packages/{deepest}") <= LONGEST_PATH


@pytest.mark.parametrize(
    "report",
    [
        "ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device",
        "error: Failed to download `scipy`\n  cause: failed to write: لا توجد مساحة كافية على القرص. (os error 112)",
    ],
)
def test_a_full_disk_is_named_in_whatever_language_the_system_speaks(report):
    error = subprocess.CalledProcessError(1, "install", report)
    assert str(failures.diagnosed(error, (3, 12), None)).splitlines() == list(failures.FULL_DISK)


def test_uv_is_told_pips_settings_by_pips_order_and_shown_no_password():
    options, variables = uv_settings(
        ":env:.proxy='http://p'\nglobal.index-url='http://old'\ninstall.index-url='http://me:secret@new'\n"
        "global.proxy='http://q'\nglobal.find-links='\\none\\ntwo'\ndownload.no-index='true'\n"
    )
    assert variables == {"UV_INDEX_URL": "http://me:secret@new", "HTTP_PROXY": "http://p", "HTTPS_PROXY": "http://p"}
    assert options[2:] == ["--find-links=one", "--find-links=two"]


def test_pins_that_lack_a_wheel_somewhere_are_refused(tmp_path):
    for name, platform in PLATFORMS.items():
        wheel(tmp_path, "whole", 1, f"cp311-abi3-{platform.wheel_tags[0]}")
        if name != "macos-intel":
            wheel(tmp_path, "partial", 1, f"cp311-abi3-{platform.wheel_tags[0]}")
    local = ["--no-index", "--find-links", tmp_path]
    pin.require_wheels(tmp_path, ["whole==1"], *local)
    with pytest.raises(SystemExit, match=r"on: (macos-intel with Python 3\.1\d[,.] ?){5}$"):
        pin.require_wheels(tmp_path, ["partial==1"], *local)


@pytest.mark.parametrize("python", ["3.11", "3.15"])
def test_a_stick_gets_the_pins_of_its_own_platform_and_what_builds_the_course(python):
    windows, mac = (
        [line.split("==")[0] for line in pack.pins_for(PLATFORMS[name], python)] for name in ("windows", "macos")
    )
    assert len(windows) == len(set(windows))
    assert {"pywinpty", "colorama"} <= set(windows) - set(mac)
    assert {"appnope", "pexpect"} <= set(mac) - set(windows)
    assert {"hatchling", "editables", "uv", "voila", "numpy"} <= set(windows) & set(mac)
