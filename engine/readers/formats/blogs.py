"""Reads the published posts of an RSS or Atom feed, which WordPress and Blogger also export."""

import re
from xml.etree import ElementTree

from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.formats.html import extract_page_text
from engine.readers.formats.json_values import Record
from engine.readers.formats.records import RecordFormat, read_records
from engine.readers.plain import layout

# WordPress's shortcodes, and what its feeds append to a post or cut from it.
_GENERATED_TEXT = re.compile(
    r"\[(caption|code|sourcecode|embed)\b(?s:(?!\[/?\1).)*+\[/\1\]|\[/[a-z_-]++\]|\[gallery\]"
    r"|\[[a-z_-]++ [^\[\]=]*+=[^\[\]]*+\]|<p>The post <a .{0,1000}?appeared .{0,500}?</p>"
    r"|(?:^|(?<=[.!?>]))[^.!?<>]{0,1000}\[(?:…|\.\.\.|&#8230;|&hellip;)\]"
)
_CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")


def read_article(page: str, builder: DocumentBuilder) -> None:
    # WordPress stores the paragraphs of its classic editor as blank lines.
    page = _GENERATED_TEXT.sub("", page if "<p" in page else page.replace("\n\n", "<p>"))
    builder.add_paragraphs(layout.split_paragraphs(extract_page_text(page, builder, {})))


_ITEM = RecordFormat(
    "",
    "encoded content description summary",
    "creator name",
    skip_rules={
        "drafts": "status!=|publish|inherit|private|LIVE; draft=yes",
        "private posts": "status=private; post_password",
        "comments and settings": "post_type!=|post|page; type!=|POST|PAGE; kind!=|post|page",
    },
    read_text=read_article,
)


def read_feed(text: str, builder: DocumentBuilder) -> None:
    try:
        root = ElementTree.fromstring(_CONTROL_CHARACTER.sub("", text.lstrip()))
    except ElementTree.ParseError as error:
        raise ReadError(f"it is a damaged feed ({error}). Download or export it again") from error
    items = root.findall(".//{*}item") or root.findall("{*}entry")
    read_records(_ITEM, root, list(map(_convert_item, items)), builder)


def _convert_item(item: ElementTree.Element) -> Record:
    """Return the first value of each child of `item`, by its name without the namespace."""
    record: Record = {}
    for child in (*item, *item.iterfind("{*}author/*"), *item.iterfind("{*}control/*")):
        namespace, _, name = child.tag.rpartition("}")
        if "/kind#" in child.get("term", ""):
            record["kind"] = child.get("term", "").rpartition("#")[2]
        elif child.get("type") == "xhtml":
            markup = ElementTree.tostring(child, "unicode")
            record[name] = re.sub(r"(</?)\w++:", r"\1", markup)
        elif not re.search("excerpt|mrss|itunes", namespace):
            record.setdefault(name, (child.text or "").strip())
    return record
