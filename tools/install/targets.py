"""The machines on which the pins install with no compiler."""

from dataclasses import dataclass

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
MACOS, GLIBC = 12, 28  # The oldest systems: macOS 12, and Linux with glibc 2.28.


@dataclass(frozen=True)
class Platform:
    uv_name: str
    sys_platform: str
    machine: str
    wheel_tags: tuple[str, ...]
    pythons: tuple[str, ...] = PYTHONS

    def facts(self, python: str) -> dict[str, str]:
        """What a requirement's marker may ask about this machine."""
        return {
            "sys_platform": self.sys_platform,
            "platform_machine": self.machine,
            "platform_python_implementation": "CPython",
            "python_version": python,
            "python_full_version": f"{python}.0",
            "os_name": "nt" if self.sys_platform == "win32" else "posix",
            "platform_system": {"win32": "Windows", "darwin": "Darwin", "linux": "Linux"}[self.sys_platform],
        }

    def marker(self, python: str) -> str:
        return " and ".join(f"{name} == '{value}'" for name, value in list(self.facts(python).items())[:4])

    def uv_options(self, python: str) -> list[str]:
        return ["--python-platform", self.uv_name, "--python-version", python, "--only-binary", ":all:"]


def _macos(uv_name: str, machine: str) -> Platform:
    return Platform(f"{uv_name}-apple-darwin", "darwin", machine, (f"macosx_{MACOS}_0_{machine}",))


def _linux(machine: str) -> Platform:
    tags = (*(f"manylinux_2_{minor}_{machine}" for minor in range(GLIBC, 4, -1)), f"manylinux2014_{machine}")
    return Platform(f"{machine}-manylinux_2_{GLIBC}", "linux", machine, tags)


PLATFORMS = {
    "windows": Platform("x86_64-pc-windows-msvc", "win32", "AMD64", ("win_amd64",)),
    "windows-arm": Platform("aarch64-pc-windows-msvc", "win32", "ARM64", ("win_arm64",), ("3.12", "3.13", "3.14")),
    "macos": _macos("aarch64", "arm64"),
    "macos-intel": _macos("x86_64", "x86_64"),
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
}


def is_newer_than_the_pins(version: tuple[int, int]) -> bool:
    return version > tuple(map(int, PYTHONS[-1].split(".")))
