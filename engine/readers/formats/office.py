"""The parts that the DOCX and ODT readers share."""

import re
from collections.abc import Callable, Iterable, Mapping
from xml.etree.ElementTree import Element

from engine.readers.builder import DocumentBuilder
from engine.readers.plain import heuristics, read_plain_text


def read_paragraphs(
    paragraphs: Iterable[tuple[Element, bool]],
    extract_text: Callable[[Element], str],
    get_skip_label: Callable[[Element], str | None],
    builder: DocumentBuilder,
) -> None:
    """Each item of `paragraphs` is an element, and whether it is in a table."""
    texts = []
    for paragraph, in_table in builder.track_progress(list(paragraphs)):
        text = extract_text(paragraph)
        if not text.strip():
            continue
        if label := get_skip_label(paragraph):
            builder.count_skipped(label)
        elif in_table and heuristics.is_data_cell(text):
            builder.count_skipped("table cells")
        else:
            texts.append(text)
    read_plain_text("\n\n".join(texts), builder)


def get_local_name(name: str) -> str:
    """Return a tag or attribute name without its namespace, which differs between versions."""
    return name.rpartition("}")[2]


def get_attribute(element: Element | None, name: str) -> str:
    """Return the attribute with the local name `name`, or ""."""
    items = () if element is None else element.items()
    return next((value for key, value in items if get_local_name(key) == name), "")


def match_style(style_name: str, patterns: Mapping[str, re.Pattern[str]]) -> str | None:
    """Return the key of the first of `patterns` that matches `style_name`."""
    return next((label for label in patterns if patterns[label].fullmatch(style_name)), None)
