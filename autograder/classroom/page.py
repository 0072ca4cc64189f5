"""report.html: one page with no script and nothing to fetch."""

from pathlib import Path

import jinja2

from autograder.cases.display import printable
from autograder.classroom.summary import Summary


def write_page(summary: Summary, path: Path) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: f"{value:.6g}" if isinstance(value, float) else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["printable"] = printable
    page = environment.get_template("page.html").stream(
        summary=summary,
        anchors={row.name: f"s{place}" for place, row in enumerate(summary.rows)},
        mistakes=sorted(summary.mistakes.items(), key=lambda entry: -len(entry[1])),
        unexplained=sorted(summary.unexplained.items(), key=lambda entry: -len(entry[1])),
    )
    page.dump(str(path), encoding="utf-8", errors="backslashreplace")
