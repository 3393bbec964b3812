"""Removes the licence, front matter and back matter of a Project Gutenberg book."""

import re
from itertools import pairwise

from engine.readers.builder import DocumentBuilder
from engine.readers.plain import annotations, headings, heuristics

_PROJECT_NAME = r"(?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
_START_MARKER = re.compile(
    rf"\*\*\* ?START OF {_PROJECT_NAME}(?:[^*]{{0,300}}\*\*\*|.*)|\*END\*? ?THE SMALL PRINT.*", re.I
)
_END_MARKER = re.compile(rf"\n[ \t]*+(?:\*\*\* ?)?END OF {_PROJECT_NAME}", re.I)
_MAX_HEADER_CHARS = 30_000
_MAX_LICENCE_CHARS = 60_000

_BACK_MATTER = re.compile(
    r"\n\n[ \t]*+(?:THE END\.?[ \t]*\n|\[?(?i:transcriber['’]?s? notes?|typographical errors))"
)
_FOOTNOTE_MARK = re.compile(r"\[(?:\d{1,4}|[A-Z])\]|\{\d{1,4}[a-z]?\}")
_FOOTNOTE = re.compile(rf"\n\n[ \t]*+(?:{_FOOTNOTE_MARK.pattern}) (?:.++|\n(?![ \t]*\n))*+")
_SYNOPSIS_DASH = re.compile(r"[.?!](?:—|--)")
_CREDIT = re.compile(
    r"\n\n\s*+\[?(?:(?:this )?e-?(?:text|book) (?:was )?)?"
    r"(?:(?:produced|prepared|transcribed|scanned|proofread|digiti[sz]ed|illustrat\w+|translated"
    r"|edited|published|printed) (?:by|from|at|in|for)\b"
    r"|copyright|all rights reserved|transcriber['’]?s note:?\s*|note: project gutenberg)"
    r"(?:.|\n(?![ \t]*\n))*+",
    re.I,
)
_MAX_CREDITS_CHARS = 4_000
_MAX_FRONT_MATTER_PARAGRAPHS = 300


def is_book(text: str) -> bool:
    return bool(
        _START_MARKER.search(text, 0, _MAX_HEADER_CHARS)
        or _END_MARKER.search(text, max(0, len(text) - _MAX_LICENCE_CHARS))
    )


def extract_book(text: str, builder: DocumentBuilder) -> str:
    """Return the text between the markers."""
    books = [text]
    if _START_MARKER.search(text, 0, _MAX_HEADER_CHARS):
        # Several books may have been joined into one file.
        books = _START_MARKER.split(text)[1:]
        builder.count_skipped("licence sections", len(books))
    return "\n\n".join(_trim_book(book, builder) for book in books)


def remove_front_matter(paragraphs: list[str], builder: DocumentBuilder) -> list[str]:
    """Remove the title page and dedication, which precede the first prose paragraph."""
    head = paragraphs[:_MAX_FRONT_MATTER_PARAGRAPHS]
    start = next((index for index, paragraph in enumerate(head) if _is_prose(paragraph)), 0)
    builder.count_skipped("paragraphs of front matter", start)
    return paragraphs[start:]


def remove_synopses(paragraphs: list[str], builder: DocumentBuilder) -> list[str]:
    """Remove chapter summaries such as "A storm.—We land.—Supper." after a heading."""
    pairs = pairwise(["I", *paragraphs])  # the first heading was removed as front matter
    synopses = {
        b for a, b in pairs if headings.is_heading(a) and len(_SYNOPSIS_DASH.findall(b)) > 2
    }
    return builder.remove_items(synopses.__contains__, paragraphs, "chapter summaries")


def _trim_book(book: str, builder: DocumentBuilder) -> str:
    if end := _END_MARKER.search(book):
        builder.count_skipped("licence sections")
        book = book[: end.start()]
    book = _remove_back_matter(book, builder).replace("_", "")
    head = builder.remove_matches(_CREDIT, "\n\n" + book[:_MAX_CREDITS_CHARS], "credits")
    book = builder.remove_matches(_FOOTNOTE, head + book[_MAX_CREDITS_CHARS:], "captions and notes")
    return annotations.remove_spans(_FOOTNOTE_MARK, book, "footnote marks", builder)


def _is_prose(paragraph: str) -> bool:
    return heuristics.ends_with_punctuation(paragraph) and not heuristics.is_title_case(paragraph)


def _remove_back_matter(book: str, builder: DocumentBuilder) -> str:
    """Remove the publisher's advertisements and the transcriber's corrections."""
    match = _BACK_MATTER.search(book, len(book) - max(len(book) // 50, min(600, len(book) // 2)))
    builder.count_skipped("sections of back matter", bool(match))
    return book[: match.start()] if match else book
