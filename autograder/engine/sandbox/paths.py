"""Which files a worker needs to read, and which of the project's it must not."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.engine.locations import PACKAGE, REFERENCE

_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime /usr/share/zoneinfo /usr/share/fonts
    /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/fs/cgroup
"""
_SITE_NAMES = ("site-packages", "dist-packages")


def library_path() -> list[str]:
    """sys.path without the script's folder, the working folder or a checkout."""
    standard = [Path(sysconfig.get_path("stdlib")), Path(os.__file__).parent]
    return [
        entry
        for entry in sys.path
        if Path(entry).name in (*_SITE_NAMES, "DLLs", "lib-dynload")
        or Path(entry) in standard
        or (entry and Path(entry, "numpy", "__init__.py").is_file())
    ]


def users_path() -> list[str]:
    """sys.path without the folders that hold this package or a submission, unless libraries live there too."""
    own = {Path.cwd(), PACKAGE.parent}
    return [entry for entry in sys.path if entry in library_path() or Path(entry).resolve() not in own]


def project_secrets() -> list[Path]:
    """This copy of the project, and any other that is installed beside the libraries."""
    libs = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix, "/usr", "/usr/local")]
    sites = [*map(Path, library_path()), *(site for lib in libs for site in lib.glob("python3*/*-packages"))]
    return [path for path in (PACKAGE, REFERENCE, *(site / PACKAGE.name for site in sites)) if path.exists()]


def readable(secrets: Iterable[Path]) -> list[str]:
    """Python, its libraries and the system's, less the secrets wherever they lie among these."""
    roots = [*_SYSTEM.split(), *library_path(), f"{sys.prefix}/lib", f"{sys.base_prefix}/lib"]
    hidden = {path.resolve() for path in secrets}
    above = {parent for path in hidden for parent in path.parents}
    seen: set[Path] = set()

    def around_secrets(path: Path) -> Iterator[str]:
        if path in seen or path in hidden or not path.exists():
            return
        seen.add(path)
        if path not in above:
            yield str(path)
            return
        yield f"{path}/"  # imports list the folder
        for child in path.iterdir():
            if not child.is_symlink():  # a rule for a link would open up its target
                yield from around_secrets(child)

    return [allowed for root in roots for allowed in around_secrets(Path(root).resolve())]
