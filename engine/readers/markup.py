"""Handles markup in a file that would otherwise be read as plain text."""

import re
lazy from html import unescape

from engine.readers.errors import ReadError

_SAMPLE_CHARS = 8192
# Each pattern is structural, so prose that mentions a tag or command does not match.
_UNSUPPORTED_MARKUP = (
    ("XML", "<", r"\A\s*+<(?:\?xml|!DOCTYPE|[\w:]++(?:[^<>]*? xmlns|(?:[^<>]*+>\s*+<\w){2}))"),
    ("LaTeX", "\\", r"^\\documentclass\b|(?:^\\(?:begin|(?:sub)*section|chapter)\*?\{(?s:.*?)){2}"),
    ("PostScript", "%!", r"\A%!PS"),
    ("vCard or iCalendar", "BEGIN:", r"\A\s*+BEGIN:V(?:CARD|CALENDAR)"),
    ("roff", ".TH", r"^\.TH .*\n(?s:.*?)^\.SH"),
    ("wiki markup", "[[", r"\A(?=(?s:.*?)(?:^==++[^=\n]++==|'''\w))(?s:.*?)\[\[[^\[\]\n]++\]\]"),
    ("BBCode", "[/", r"(?i:\[(quote|url|img)[=\] ](?s:.*?)\[/\1\])"),
)
_CODE_COMMENT = (
    r'(?sm)(```|~~~|""").*?(?:\1|\Z)|/\*.*?(?:\*/|\Z)|^[ \t]*+(?:#(?![a-z])|//|-- ).*?$'
    r"|`[^`\n]++`|\]\([^()\s]++\)"
)
# In Markdown and reStructuredText, a sentence introduces an indented example.
_EXAMPLE = r"(?m)^ {0,3}[A-Z].* [a-z]++[:.]\n(?:\n++(?: {4}|\t).*)++"
# A directive other than an admonition, a doctest, or a literal block, with its indented lines.
_RST_BLOCK = (
    r"(?m)^([ \t]*+)(?:\.\.(?! (?:note|warning|tip|important|caution|epigraph)::)(?!\S).*"
    r"|>>> .*(?:\n.+)*+|(?!\.\. )(.*:):$)(?:\n(?:\1[ \t].*|[ \t]*+$))*+"
)
_CODE_LINE = (
    r"[{}(\[]$|^[)\]}]|[\w)\]\"'] ?(?::|[-+*|])?= ?[\w\"'\[({$]|^[\w.-]++:(?: \S+){1,4};$"
    r"|[a-z_]\w\((?!e?s\))[^()]*+[()]|^[\"'][^\"']*+[\"']: |^(?:from [\w.]++ )?import [\w.{*]"
    r"|^(?:return\b[^,]*|class \w+|try|else|fi|done|end|esac|then|do)[:;]?$|\$[{(A-Za-z]"
    r"|[^\W_]_[^\W_]|\w::\w|[a-z][A-Z]\w++\??[;:]|^#(?:include|define|if|endif|pragma)|\);$"
    r"|^(?:- )?[a-z][\w-]++:(?: \S++)?$|^(?:SELECT|FROM|WHERE|INSERT|CREATE|ALTER|AS) .*[a-z(]"
)
_PROSE = r"\b(?:[a-z]++,? ){5}|^[A-Z].* [a-z]++[.!?]$|https?:|\{[{%]|</\w"
_MIN_CODE_MATCHES = 3
_TEMPLATE_CODE = (
    r"(?s)\{%-? *+(highlight|comment|capture|codeblock|code)\b.*?end\1 *+-?%\}"
    r"|\{\{[<%] *+(highlight|code|comment|mermaid)\b.*?/\2 *+[>%]\}\}"
    r"|\{%[^{}]*%\}|\{#[^{}]*#\}|\{\{(?:[<%]|(?<=\]\(..))[^{}]*\}\}"
)
# Some exports escape twice.
_ENTITY = r"&(?:amp;)?((?:[A-Za-z]{2,8}|#\d{2,7}|#x[\dA-Fa-f]{2,6});)"


def reject_unsupported_markup(text: str) -> None:
    """Raise `ReadError` if `text` is in a markup language that no reader parses."""
    sample = text[:_SAMPLE_CHARS]
    for name, literal, pattern in _UNSUPPORTED_MARKUP:
        if literal in sample and re.search(pattern, sample, re.M):
            remedy = "Convert it to plain text, Markdown, HTML, CSV or JSON"
            raise ReadError(f"it is {name}, which is not supported. {remedy}")


def reject_source_code(text: str, *, has_markup: bool) -> None:
    """Raise `ReadError` if most of `text`, apart from comments and examples, is code."""
    sample = text[: 4 * _SAMPLE_CHARS]
    if not any(map(sample.__contains__, ("=", "{", "()", ");", "):", "#!", "/*", ":\n "))):
        return
    sample = re.sub(_EXAMPLE, "", remove_rst_blocks(sample)) if has_markup else sample
    lines = list(filter(None, map(str.strip, re.sub(_CODE_COMMENT, "", sample).split("\n"))))
    # A paragraph of prose may mention a function, but it has runs of plain words.
    counts = [
        0 if re.search(_PROSE, line[:300]) else len(re.findall(_CODE_LINE, line)) for line in lines
    ]
    code_chars = sum(
        len(line) for line, n in zip(lines, counts, strict=True) if n > len(line) // 150
    )
    is_code = sum(counts) >= _MIN_CODE_MATCHES and 5 * code_chars > 2 * sum(map(len, lines))
    is_minified = len(lines) < 10 and sum(map(sample.count, "{};")) > 30 + len(sample) / 40
    if is_code or is_minified or sample.startswith(("#!/", "<?php", "/*")):
        raise ReadError("it is source code or data, not prose. Use a text with sentences")


def remove_rst_blocks(text: str) -> str:
    return re.sub(_RST_BLOCK, lambda match: f"{(match[2] or '').lstrip(':')}\n", text)


def remove_template_code(text: str) -> str:
    """Remove the tags and code blocks of Liquid, Jinja and Hugo."""
    return re.sub(_TEMPLATE_CODE, "", text) if "{" in text else text


def unescape_entities(text: str) -> str:
    """Decode HTML entities, unless `text` has more unescaped characters and so only cites them."""
    if "&" not in text:
        return text
    unescaped, entity_count = re.subn(_ENTITY, lambda match: unescape(f"&{match[1]}"), text)
    is_cited = not entity_count or sum(map(text.count, "&<")) > 2 * entity_count
    return text if is_cited else unescaped
