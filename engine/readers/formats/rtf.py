"""Reads the body text of an RTF document."""

import re

from striprtf.striprtf import rtf_to_text

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.plain import heuristics, read_plain_text

_TOKEN = re.compile(r"\\([a-z]++)(-?\d++)?+ ?|\\'..|\\.|[{}]|[^\\{}]++", re.S)
_HIDING_WORDS = ("v", "deleted", "strike", "striked")
# striprtf appends the target of each hyperlink.
_LINK_TARGET = re.compile(r'\("(?:\w++:|#|www\.)[^"\n]*+"\)')


def read_rtf(data: bytes, builder: DocumentBuilder) -> None:
    # RTF is ASCII, with escapes in the code page that it declares.
    source = _remove_hidden_text(data.decode("cp1252", "replace").partition("{")[2])
    try:
        text = rtf_to_text("{" + source, errors="ignore")
    except (LookupError, ValueError) as error:
        raise ReadError(f"it is a damaged RTF file ({error}). Save it again") from error
    # Characters beyond U+FFFF are written as surrogate pairs.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    lines = _LINK_TARGET.sub("", text).splitlines()
    # striprtf ends each table cell with "|".
    cells = {line for line in lines if line.endswith("|") and heuristics.is_data_cell(line[:-1])}
    prose = builder.remove_items(cells.__contains__, lines, "table cells")
    read_plain_text("\n\n".join(line.removesuffix("|") for line in prose), builder)


def _remove_hidden_text(source: str) -> str:
    """Drop hidden, deleted and struck-out text, which striprtf keeps, from the document group."""
    parts = []
    stack: list[frozenset[str]] = [frozenset()]
    position = 0
    while stack and (match := _TOKEN.match(source, position)):
        token, word, argument, position = match[0], match[1], match[2], match.end()
        if token == "{":
            stack.append(stack[-1])
        elif token == "}":
            stack.pop()
        elif word in _HIDING_WORDS:
            stack[-1] = stack[-1] - {word} if argument == "0" else stack[-1] | {word}
        elif word == "plain":
            stack[-1] = frozenset()
        elif word == "bin":
            position += int(argument[:10]) if argument and argument.isdigit() else 0
            continue
        elif word in ("cell", "nestcell"):
            token = "\\cell\\par "
        elif stack[-1] and word != "par":
            continue
        parts.append(token)
    if stack:
        raise ReadError("it is a truncated RTF file: a group is not closed. Save it again")
    return "".join(parts)
