"""Where built cases are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("PGMGRADE_CACHE") or platformdirs.user_cache_path("pgmgrade"))
