"""Tell code from strings and comments, in source that need not compile."""

import re

STRINGS_AND_COMMENTS = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\'|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|#[^\n]*''', re.DOTALL
)
BLOT = "~"

_TRIPLE_QUOTES = ('"""', "'''")
_BEFORE_A_DOCSTRING = re.compile(
    r"^[ \t]*(?:(?:def|class) .*|.*\)(?: *->.*)?):[ \t]*(?:#.*)?\n\s*[ \t]r?\Z", re.MULTILINE
)
_LONGEST_HEADER = 300


def masked(source: str) -> str:
    """The same length and lines, with the insides of strings and comments blotted out."""
    return STRINGS_AND_COMMENTS.sub(lambda match: _blotted(match[0]), source)


def masked_despite_errors(source: str) -> str:
    """Like `masked`, but triple quotes that were left open end with their line, and swallow no other function."""
    pieces, position = [], 0
    while match := STRINGS_AND_COMMENTS.search(source, position):
        text = match[0]
        if source.startswith(_TRIPLE_QUOTES, match.start()) and _was_left_open(text):
            end_of_line = source.find("\n", match.start())
            text = source[match.start() : end_of_line if end_of_line >= 0 else None]
        pieces += [source[position : match.start()], _blotted(text)]
        position = match.start() + len(text)
    return "".join([*pieces, source[position:]])


def _was_left_open(string: str) -> bool:
    """Either nothing closes it, or the quotes that do were meant to open the next docstring."""
    return not string.startswith(_TRIPLE_QUOTES) or bool(_BEFORE_A_DOCSTRING.search(string[-_LONGEST_HEADER:-3]))


def _blotted(text: str) -> str:
    """Its first character stays. The line breaks inside it are followed by a blot, unless the line is empty."""
    return text[0] + "\n".join(BLOT * len(line) for line in text[1:].split("\n"))
