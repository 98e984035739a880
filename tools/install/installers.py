"""pip fetches uv, and uv installs the rest, several times as fast. Both use the mirror that is set for pip."""

import ast
import os
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tools.install.failures import FULL_DISK, NO_WHEEL, cause_of

# pip's settings, and the variables that tell uv the same. A command line would show a mirror's password to others.
VARIABLES = {
    "UV_INDEX_URL": "index-url",
    "UV_EXTRA_INDEX_URL": "extra-index-url",
    "UV_INSECURE_HOST": "trusted-host",
    "UV_KEYRING_PROVIDER": "keyring-provider",
    "SSL_CERT_FILE": "cert",
    "SSL_CLIENT_CERT": "client-cert",
    "HTTP_PROXY": "proxy",
    "HTTPS_PROXY": "proxy",
}


def run(*command: str | Path, **variables: str) -> str:
    """Run quietly. The error, if there is one, holds all that was printed."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    environment |= {"PYTHONIOENCODING": "utf-8", "PIP_DISABLE_PIP_VERSION_CHECK": "1", **variables}
    return subprocess.check_output(
        command, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, env=environment, encoding="utf-8", errors="replace"
    )


@dataclass
class Installer:
    python: Path  # That of the environment to fill.
    pip: list[str | Path]
    uv_pin: str
    wheels: Path | None  # A folder to try before the network.
    afresh: bool  # Whether to distrust what is already installed.
    has_uv: bool = False

    @property
    def cache(self) -> Path:
        """Inside the environment, so that nothing is left elsewhere and files are linked, not copied."""
        return self.python.parents[1] / "cache"

    def install(self, pins: list[str], nearest: bool) -> None:
        """With `nearest`, a pin that has no wheel gives way to the next version that has."""
        self.cache.mkdir(exist_ok=True)
        wanted = self.cache / "pins.txt"
        lines = [pin.replace("==", ">=", 1) for pin in pins] if nearest else pins
        wanted.write_text("\n".join(lines), encoding="utf-8")
        if self.wheels:
            try:
                return self._install(wanted, nearest, ["--no-index", "--find-links", self.wheels])
            except subprocess.CalledProcessError as error:  # They may be for another machine, or lack an extra.
                if cause_of(error) != NO_WHEEL:
                    raise
        self._install(wanted, nearest, [])

    def install_project(self, folder: Path) -> None:
        options: list[str | Path] = ["--no-index", "--no-deps", "--no-build-isolation", "--editable", folder]
        if self.has_uv:
            self._uv("--reinstall", *options)
        else:
            self._pip(*options)

    def _install(self, wanted: Path, nearest: bool, local: list[str | Path]) -> None:
        options: list[str | Path] = ["--only-binary", ":all:", "--requirement", wanted]
        try:
            self._pip("--only-binary", ":all:", "--no-compile", *local, self.uv_pin)
        except subprocess.CalledProcessError as error:
            if cause_of(error) != NO_WHEEL:
                raise
            return self._pip(*local, *options)  # A mirror may lack uv.
        source, variables = (local, {}) if local else uv_settings(run(*self.pip, "config", "list"))
        how = ["--resolution", "lowest-direct"] if nearest else ["--no-deps"]
        try:
            self._uv(*["--reinstall"] * self.afresh, *how, *source, *options, **variables)
            self.has_uv = True
        except (subprocess.CalledProcessError, OSError) as error:
            if cause_of(error) == FULL_DISK:
                raise
            self._pip(*local, *options)  # A mirror may want a sign-in that only pip knows, or a lab may forbid uv.

    def _pip(self, *options: str | Path) -> None:
        usual = ["--no-user", "--no-input", "--no-cache-dir", "--retries", "2", *["--ignore-installed"] * self.afresh]
        run(*self.pip, "install", *usual, *options)

    def _uv(self, *options: str | Path, **variables: str) -> None:
        usual: list[str | Path] = ["--no-config", "--system-certs", "--cache-dir", self.cache, "--python", self.python]
        run(self.python.with_stem("uv"), "pip", "install", *usual, *options, **variables)


def uv_settings(pip_config: str) -> tuple[list[str | Path], dict[str, str]]:
    """The options and variables that send uv where pip would go, from what `pip config list` prints."""
    settings = {}
    for section in ("global.", "install.", ":env:."):  # Each overrides the one before.
        for name, _, value in (line.partition("=") for line in pip_config.splitlines() if line.startswith(section)):
            with suppress(SyntaxError, ValueError):
                settings[name.removeprefix(section)] = ast.literal_eval(value)
    options: list[str | Path] = ["--index-strategy", "unsafe-best-match"]  # As pip: any index may have a version.
    options += [f"--find-links={place}" for place in settings.get("find-links", "").split()]
    options += ["--no-index"] * (settings.get("no-index", "").lower() in ("1", "true", "yes", "on"))
    return options, {
        variable: " ".join(settings[name].split()) for variable, name in VARIABLES.items() if name in settings
    }
