"""Reads Markdown by rendering it to HTML, and reStructuredText by reducing it to Markdown."""

import re

import pyromark
from pyromark import Options

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.formats.html import extract_page_text
from engine.readers.markup import remove_rst_blocks, remove_template_code
from engine.readers.plain import heuristics, read_plain_text

_YAML_BLOCK = r"---[ \t]*\n(?=[\w#\"-]).*?\n(?:---|\.\.\.)"
_TOML_BLOCK = r"\+\+\+[ \t]*\n.*?\n\+\+\+"
_FRONT_MATTER = re.compile(rf"\A\s*+(?:{_YAML_BLOCK}|{_TOML_BLOCK})[ \t]*(?:\n|\Z)", re.S)
_DRAFT = re.compile(r"^(?:draft *[:=] *true|published *[:=] *false|status: *draft)", re.I | re.M)
# Syntax that site generators and note-taking programs add to CommonMark. Separate patterns
# are several times faster than one, because each has a literal prefix.
_EXTENSION_SYNTAX = (
    re.compile(r"\n\[\^[\w-]+\]:.*(?:\n+(?: {2}|\t).*)*+"),  # footnotes
    re.compile(r"\[\^[\w-]+\]|\[![A-Z]+\]"),  # footnote marks, and the titles of alerts
    re.compile(r"\n(?: *+>){20,}+"),  # nesting that takes the HTML parser quadratic time
    re.compile(r"!\[\[[^\[\]]*\]\]"),  # embedded files
    re.compile(r"%%(?:[^%]++|%(?!%))*+%%"),  # Obsidian comments
    re.compile(r"\n\$\$[^$]++\$\$[ \t]*$", re.M),  # displayed formulas
    re.compile(r"\n(?:import .{1,200} from ['\"].*|export (?:const|default) .*[{;])$", re.M),  # MDX
)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
_INLINE_CONTENT = re.compile(r"<(?:p|li)>(?:[^<]++|<(?!/?(?:p|li|[ou]l|pre|blockquote)\b))*+")
_TAG = re.compile(r"<[^<>]*+>")
_SOFT_BREAK = re.compile(r"(?<!/>)\n(?![^<>]{0,200}+>)")
# A heading, a table, a field, the marker of an admonition, indentation, or a footnote mark.
_RST_SYNTAX = (
    r"(?m)^(?:(?:.++\n)?([-=~^\"'`#*+.:_])\1{2,}+$|[ \t]*+(?:\+[-=]{2}|==++ ++=).*+(?:\n.+)*+"
    r"|[ \t]*+(?::[\w -]++:(?!\S).*|\.\. \w++::|#\. )?[ \t]*+)| \[[\w#*]++\]_"
)
# A role or a link, either with a target after its text.
_RST_REFERENCE = r"(?<![\w`:])(?::[\w:-]{1,30}:)?`[~!]?([^`<]++)(?:<[^<>`]++>)?`(?!`)_*+"


def read_rst(text: str, builder: DocumentBuilder) -> None:
    text = re.sub(_RST_SYNTAX, "", remove_rst_blocks(text))
    read_markdown(re.sub(_RST_REFERENCE, lambda match: match[1].rstrip(), text), builder)


def read_markdown(text: str, builder: DocumentBuilder) -> None:
    front_matter = _FRONT_MATTER.match(text)
    is_draft = "_drafts" in builder.path.parts or (front_matter and _DRAFT.search(front_matter[0]))
    if is_draft and len(builder.path.parts) > 1:
        raise ReadError("it is a draft. To read it, name that file")
    text = builder.remove_matches(_FRONT_MATTER, text, "blocks of front matter")
    text = remove_template_code(f"\n{text}")
    for pattern in _EXTENSION_SYNTAX:
        text = pattern.sub("", text)
    page = pyromark.html(_WIKI_LINK.sub(r"\1", text), options=_OPTIONS)
    page = _INLINE_CONTENT.sub(_mark_line_breaks, page)
    text = extract_page_text(page, builder, {"tables": "table"})
    read_plain_text(text, builder, from_markup=True)


def _mark_line_breaks(match: re.Match[str]) -> str:
    """Keep the lines of notes and lyrics, which have no punctuation, as separate lines."""
    text = _TAG.sub("", match[0]).rstrip()
    if heuristics.ends_with_punctuation(text) or heuristics.INNER_SENTENCE_END.search(text):
        return match[0]
    return _SOFT_BREAK.sub("<br>", match[0])
