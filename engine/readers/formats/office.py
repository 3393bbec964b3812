"""Reads the body paragraphs of Word and OpenDocument texts, with tracked changes accepted."""

import re
from collections.abc import Callable, Container
from xml.etree.ElementTree import Element

from engine.readers.archive import ZipArchive
from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.plain import heuristics, read_plain_text

type _ContentLister = Callable[[Element], list[Element | str]]
"""Returns the text and the visible children of a paragraph, or of an element within one."""

_SKIPPED_STYLES = {
    "headings": r"heading(?: ?\d|_20_\w+)?|title|subtitle|toc ?heading",
    "contents entries": r"toc ?\d|table ?of ?figures",
    "captions and notes": r".*caption|illustration|figure",
    "code blocks": r"(?:source ?)?code|html ?preformatted|preformatted_20_text",
}
_CHARACTERS_BY_TAG = {"s": " ", "tab": " ", "noBreakHyphen": "-"}
_CHARACTERS_BY_TAG |= dict.fromkeys(("br", "cr", "line-break"), "\n")

_DOCX_STYLES_PATH, _DOCX_BODY_LEVEL = "word/styles.xml", "9"
_DOCX_RUN_TAG = re.compile(r"p|r|ins|moveTo|hyperlink|smartTag|fldSimple|sdt|sdtContent")
_ODT_MANIFEST_PATH = "META-INF/manifest.xml"
_ODT_LABELS = {"h": "headings", "tracked-changes": "deletions", "table-header-rows": "table cells"}
_ODT_CONTENTS_TAG = re.compile(r"table-of-content|bibliography|\w+-index")
_ODT_SKIPPED_TAG = re.compile(r"annotation|note|frame|custom-shape|g|ruby-text|hidden-.*|script")


def read_docx(archive: ZipArchive, builder: DocumentBuilder) -> None:
    has_styles = _DOCX_STYLES_PATH in archive.members
    styles = archive.parse_xml(_DOCX_STYLES_PATH).findall("{*}style") if has_styles else []
    # Word localizes style ids ("berschrift1"), but not their names.
    names = {_get_value(s, "styleId"): _get_value(s.find("{*}name"), "val") for s in styles}
    hidden_styles = {_get_value(style, "styleId") for style in styles if _is_docx_hidden(style)}

    def get_skip_label(element: Element) -> str | None:
        level = _get_value(element.find("{*}pPr/{*}outlineLvl"), "val") or _DOCX_BODY_LEVEL
        style = _get_value(element.find("{*}pPr/{*}pStyle"), "val")
        return "headings" if level != _DOCX_BODY_LEVEL else _match_style(names.get(style) or style)

    def list_content(element: Element) -> list[Element | str]:
        if (tag := _get_tag(element)) == "t":
            return [element.text or ""]
        is_visible = _DOCX_RUN_TAG.fullmatch(tag) and not _is_docx_hidden(element, hidden_styles)
        return list(element) if is_visible else []

    _read_body(archive.parse_xml("word/document.xml"), get_skip_label, list_content, builder)


def _is_docx_hidden(element: Element, hidden_styles: Container[str] = ()) -> bool:
    """Return whether the run, paragraph or style `element` is hidden or struck out."""
    for item in [*child for child in element if _get_tag(child) in ("rPr", "pPr")]:
        tag, value = _get_tag(item), _get_value(item, "val")
        is_hiding = tag in ("vanish", "strike", "dstrike") and value not in ("0", "false", "off")
        if is_hiding or (tag in ("rStyle", "pStyle") and value in hidden_styles):
            return True
    return False


def read_odt(archive: ZipArchive, builder: DocumentBuilder) -> None:
    has_manifest = _ODT_MANIFEST_PATH in archive.members
    if has_manifest and b"encryption-data" in archive.read_member(_ODT_MANIFEST_PATH):
        raise ReadError("it needs a password. Save a copy without one")
    content = archive.parse_xml("content.xml")
    if (body := content.find("{*}body/{*}text")) is None:
        raise ReadError("it is an unsupported office file. Save it as ODT, DOCX, CSV or text")
    styles = content.findall(".//{*}style")
    if "styles.xml" in archive.members:
        styles += archive.parse_xml("styles.xml").findall("{*}styles/{*}style")
    parents = {_get_value(s, "name"): _get_value(s, "parent-style-name") for s in styles}
    hidden_styles = {_get_value(s, "name") for s in styles if any(map(_is_odt_hidden, s))}

    def get_skip_label(element: Element) -> str | None:
        tag, style = _get_tag(element), _get_value(element, "style-name")
        if tag == "p":
            return _match_style(style) or _match_style(parents.get(style, ""))
        if _ODT_SKIPPED_TAG.fullmatch(tag) or _is_odt_hidden(element):
            return "hidden text and frames"
        return "contents entries" if _ODT_CONTENTS_TAG.fullmatch(tag) else _ODT_LABELS.get(tag)

    def list_content(element: Element) -> list[Element | str]:
        is_hidden = _get_value(element, "style-name") in hidden_styles
        if is_hidden or _ODT_SKIPPED_TAG.fullmatch(_get_tag(element)):
            return []
        items = [element.text or "", *[*(child, child.tail or "") for child in element]]
        return [re.sub(r"[ \t\n\r]+", " ", e) if isinstance(e, str) else e for e in items]

    _read_body(body, get_skip_label, list_content, builder)


def _is_odt_hidden(element: Element) -> bool:
    is_struck = _get_value(element, "text-line-through-style") not in ("", "none")
    return is_struck or _get_value(element, "display") == "none"


def _read_body(
    body: Element,
    get_skip_label: Callable[[Element], str | None],
    list_content: _ContentLister,
    builder: DocumentBuilder,
) -> None:
    texts, stack = [], [(body, False)]
    while stack:
        element, in_table = stack.pop()
        if label := get_skip_label(element):
            builder.count_skipped(label)
        elif (tag := _get_tag(element)) != "p":
            stack += [(child, in_table or tag in ("tbl", "table")) for child in reversed(element)]
        elif heuristics.is_data_cell(text := _extract_text(element, list_content)) and in_table:
            builder.count_skipped("table cells")
        else:
            texts.append(text)
    read_plain_text("\n\n".join(filter(str.strip, texts)), builder)


def _extract_text(paragraph: Element, list_content: _ContentLister) -> str:
    parts, stack = [], list_content(paragraph)[::-1]
    while stack:
        item = stack.pop()
        if isinstance(item, str) or _get_tag(item) in _CHARACTERS_BY_TAG:
            parts.append(item if isinstance(item, str) else _CHARACTERS_BY_TAG[_get_tag(item)])
        else:
            stack += reversed(list_content(item))
    return "".join(parts)


def _get_tag(element: Element) -> str:
    """Return the tag without its namespace, which differs between versions."""
    return element.tag.rpartition("}")[2]


def _get_value(element: Element | None, attribute: str) -> str:
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == attribute), "")


def _match_style(name: str) -> str | None:
    labels = (key for key, pattern in _SKIPPED_STYLES.items() if re.fullmatch(pattern, name, re.I))
    return next(labels, None) if name else None
