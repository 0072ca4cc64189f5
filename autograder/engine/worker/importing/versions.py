"""Find what needs a newer Python than Gradescope's, whichever Python this is."""

import re
from collections.abc import Iterator

from autograder.engine.worker.text import Text

GRADESCOPE = "3.10"

STRINGS_AND_COMMENTS = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|#[^\n]*''', re.DOTALL
)
_SYNTAX = {
    r"^[ \t]*except[ \t]*\*": "3.11",
    r"[\w\])]\[(?:[^\[\]()\n]*,)?[ \t]*\*\w|\*\w+[ \t]*:[ \t]*\*\w": "3.11",  # x[*indices]
    r"^[ \t]*(?:def|class)[ \t]+\w+[ \t]*\[|^[ \t]*type[ \t]+\w+(?:\[.*\])?[ \t]*=": "3.12",
    r"^[ \t]*except[ \t]+[\w.]+[ \t]*,|(?<![\w.])r?t[\"']": "3.14",
}
_LIBRARY = {
    "3.11": "tomllib typing.Self typing.Never typing.assert_never enum.StrEnum math.exp2 math.cbrt datetime.UTC "
    "contextlib.chdir operator.call",
    "3.12": "itertools.batched math.sumprod typing.override",
    "3.13": "math.fma copy.replace typing.TypeIs warnings.deprecated",
}
_F_STRING = re.compile(r"(?<![\w.\"'])(?:rf|fr|f)(\"\"\"|'''|\"|')", re.IGNORECASE)


def masked(source: str) -> str:
    """The same length and lines, with the insides of strings and comments blotted out."""

    def blot(match: re.Match[str]) -> str:
        return match[0][0] + re.sub(r"[^\n]", "~", match[0][1:])

    return STRINGS_AND_COMMENTS.sub(blot, source)


def newer_than_gradescope(text: Text) -> Iterator[tuple[int, str]]:
    """Each line that needs a newer version, with that version."""
    code = masked(text.source)
    yield from _newer_syntax(text.source, code)
    for version, names in _LIBRARY.items():
        for module, _, name in (each.partition(".") for each in names.split()):
            if (name or module) in code:
                use = rf"\b{module}\.{name}\b|from {module} import .*\b{name}\b" if name else rf"import {module}\b"
                yield from ((_line(code, match.start()), version) for match in re.finditer(use, code))


def needed_by(statement: str) -> str | None:
    return max((version for _, version in _newer_syntax(statement, masked(statement))), default=None)


def _newer_syntax(source: str, code: str) -> Iterator[tuple[int, str]]:
    for pattern, version in _SYNTAX.items():
        yield from ((_line(code, match.start()), version) for match in re.finditer(pattern, code, re.MULTILINE))
    for match in _F_STRING.finditer(source):
        if code[match.start()] != "~" and _is_free_form(source, match.end(), match[1]):
            yield _line(source, match.start()), "3.12"


def _is_free_form(source: str, start: int, quote: str) -> bool:
    """Whether a field of the f-string holds its own quote, a backslash or a new line."""
    depth, position = 0, start
    while position < len(source):
        character = source[position]
        ends = source.startswith(quote, position) or (character == "\n" and len(quote) == 1)
        if depth and (ends or character == "\\"):
            return "}" in source[position : position + 300]
        if ends:
            return False
        if not depth and source[position : position + 2] in ("{{", "}}", "\\\\", f"\\{quote[0]}"):
            position += 1
        elif character in "{}":
            depth = max(0, depth + (1 if character == "{" else -1))
        position += 1
    return False


def _line(source: str, position: int) -> int:
    return source.count("\n", 0, position) + 1
