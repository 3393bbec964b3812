"""Handles markup in a file that would otherwise be read as plain text."""

import re
lazy from html import unescape

from engine.readers.errors import ReadError

_SAMPLE_CHARS = 8192
# Each pattern is structural, so prose that mentions a tag or command does not match.
_UNSUPPORTED_MARKUP = (
    (
        "XML",
        "<",
        r"\A\s*+<(?:\?xml|!DOCTYPE|[\w:]++[^<>]*? xmlns|[\w:]++[^<>]*+>\s*+<\w[^<>]*+>\s*+<\w)",
    ),
    ("LaTeX", "\\", r"^\\documentclass\b|(?:^\\(?:begin|(?:sub)*section|chapter)\*?\{(?s:.*?)){2}"),
    ("PostScript", "%!", r"\A%!PS"),
    ("vCard or iCalendar", "BEGIN:", r"\A\s*+BEGIN:V(?:CARD|CALENDAR)"),
    ("roff", ".TH", r"^\.TH .*\n(?s:.*?)^\.SH"),
    (
        "wiki markup",
        "[[",
        r"\A(?=(?s:.*?)(?:^==++[^=\n]++==|'''\w))(?=(?s:.*?)\[\[[^\[\]\n]++\]\])",
    ),
    ("BBCode", "[/", r"(?i:\[(quote|url|img)[=\] ](?s:.*?)\[/\1\])"),
    ("a Discord chat as text", "Guild: ", r"\A={20,}\nGuild: "),
)
_ENTITY = r"&(?:[A-Za-z]{2,8}|#\d{2,7}|#x[\dA-Fa-f]{2,6});"


def reject_unsupported_markup(text: str) -> None:
    """Raise `ReadError` if `text` is in a markup language that no reader parses."""
    sample = text[:_SAMPLE_CHARS]
    for name, literal, pattern in _UNSUPPORTED_MARKUP:
        if literal in sample and re.search(pattern, sample, re.M):
            raise ReadError(
                f"it is {name}, which is not supported. Convert it to plain text, Markdown, "
                "HTML, CSV or JSON"
            )


def unescape_entities(text: str) -> str:
    """Decode HTML entities, unless `text` has more unescaped characters and so only cites them."""
    if "&" not in text or not (entity_count := len(re.findall(_ENTITY, text))):
        return text
    if text.count("&") + text.count("<") > 2 * entity_count:
        return text
    # Some exports escape twice.
    return re.sub(_ENTITY, lambda match: unescape(match[0]), re.sub(r"&amp;(?=#?\w+;)", "&", text))
