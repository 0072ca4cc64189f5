"""Read a large YAML mapping as Ruby writes it, one item at a time and with every scalar as text."""

import base64
import contextlib
import re
from collections.abc import Iterator
from typing import IO, Any

import yaml

_BETWEEN_DOCUMENTS = re.compile(rb"(?:\xef\xbb\xbf)?(?:---(?: +[!#].*)?|\.\.\.)\s*")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # the one in C is far faster, but not in every build


def items_in(stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    """Raises YAMLError unless the whole file is one mapping."""
    events = yaml.parse(_OneDocument(stream), _LOADER)  # type: ignore[arg-type]
    first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
    if not isinstance(first, yaml.MappingStartEvent):
        raise yaml.YAMLError("it does not map the submissions' folders to their students")
    values = _values(events, anchors={})
    for key in values:
        yield str(key), next(values)
    if any(isinstance(event, yaml.NodeEvent) for event in events):
        raise yaml.YAMLError("it goes on after its list of submissions")


class _OneDocument:
    """Ruby ends a document after some kinds of text, and goes straight on with the mapping."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.name = "the metadata"  # in the parser's errors

    def read(self, size: int) -> bytes:
        lines = self.stream.readlines(size)
        # A blank line takes the marker's place, so that an error still names the right line.
        return b"".join(b"\n" if _BETWEEN_DOCUMENTS.fullmatch(line) else line for line in lines)


def _values(events: Iterator[Any], anchors: dict[str, Any]) -> Iterator[Any]:
    """Up to the end of a collection. In a mapping, keys and values take turns."""
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            return
        if isinstance(event, yaml.AliasEvent):
            yield anchors.get(str(event.anchor))
            continue
        value = _value(event, events, anchors)
        if event.anchor:
            anchors[event.anchor] = value
        yield value


def _value(start: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    if isinstance(start, yaml.ScalarEvent):
        return _scalar(start)
    values = list(_values(events, anchors))
    if isinstance(start, yaml.SequenceStartEvent):
        return values
    keys = [str(key).removeprefix(":") for key in values[::2]]  # Ruby's symbols, such as :name
    return dict(zip(keys, values[1::2]))


def _scalar(event: yaml.ScalarEvent) -> str | None:
    """Text stays text, or the student ID 00123 would become 83."""
    tag = event.tag or ""
    if tag.endswith("binary"):
        with contextlib.suppress(ValueError):  # then it is shown as it stands
            return base64.b64decode(event.value).decode(errors="replace")
    if tag.endswith("BigDecimal"):
        return event.value.rpartition(":")[2]  # after its precision
    is_quoted = bool(event.style)
    if event.value in ("~", "null") and not is_quoted:
        return None
    return event.value
