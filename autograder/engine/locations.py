"""Where the project's own files are, in a checkout and in an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parent
REFERENCE = PROJECT / "reference"
FAST_REFERENCE = REFERENCE / "fast"
TEMPLATES = PROJECT / "student_template"
ASSIGNMENTS = PACKAGE / "assignments"
STARTER = PACKAGE / "starter"  # what `pgmgrade new` copies


def built_in_names() -> list[str]:
    return sorted(checks.parent.name.replace("_", "-") for checks in ASSIGNMENTS.glob("*/checks.py"))
