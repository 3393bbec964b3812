"""Detects the format of a file, and imports only the reader of that format."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import PurePosixPath

from engine.readers import markup, plain
from engine.readers.builder import DocumentBuilder
from engine.readers.errors import ReadError
from engine.readers.size_limit import has_zip_suffix
lazy from engine.readers.archive import ZipArchive

# isort: off
lazy from engine.readers.formats import blogs, csv, epub, html, json, mail, markdown, ngram_counts
lazy from engine.readers.formats import office, pdf, rtf, subtitles, x

type Reader[Content] = Callable[[Content, DocumentBuilder], None]

INPUT_FILE_NAME = "input"
"""A voice's own text, which is never detected as mail, Markdown or CSV."""

_FORMATS_BY_SUFFIX = frozendict(
    dict.fromkeys((".md", ".markdown", ".mdown", ".mdx"), "markdown")
    | dict.fromkeys((".rst", ".rest"), "rst")
    | dict.fromkeys((".html", ".htm", ".xhtml"), "html")
    | dict.fromkeys((".csv", ".tsv", ".tab"), "csv")
    | dict.fromkeys((".json", ".jsonl", ".ndjson"), "json")
    | dict.fromkeys((".eml", ".emlx", ".mbox", ".mbx"), "mail")
    | dict.fromkeys((".srt", ".vtt", ".sbv", ".ass", ".ssa", ".ttml", ".dfxp", ".smi"), "subtitles")
)
_SAMPLE_CHARS = 4096
_HTML_START = re.compile(r"\s*+(?:<\?xml[^>]*>\s*+)?<(?:!doctype html|html|head|body|p>)", re.I)
_JSON_START = re.compile(
    r'\s*+(?:(?:\[\s*+)*+\{\s*+"[^"\n]*"\s*+:'
    r'|(?:\[\s*+)++(?:\d++,\s*+)*+"(?:[^"\\\n]|\\.)*+"\s*+(?:,\s*+["\d]|\]\s*+(?:[,\]]|\Z)))'
)
_X_SCRIPT_START = re.compile(r"\s*+(?:window\.YTD|Grailbird\.data)\.")
_FEED_START = re.compile(r"\s*+(?:<\?[^>]*+>\s*+|<!--(?s:.*?)-->\s*+)*+<(?:rss|feed|rdf:RDF)[\s>]")
_MARKDOWN_SYNTAX = re.compile(r"\A---\n\w+:|^```|^#{1,3} \S.*\n\n|\]\(https?://", re.M)
_RST_SYNTAX = re.compile(r"^\.\. (?:[\w:-]+::|_.*:)|\w ?::\n\n[ \t]", re.M)
_SUBTITLES_START = re.compile(
    r"\s*+(?:WEBVTT|\[Script Info\]|<SAMI>|(?:<[?!][^>]*>\s*+)*+<(?:tt:)?tt\s|\{\d++\}\{\d++\}"
    r"|(?:\d++\s++)?\d++:\d\d:\d\d[,.]\d++(?: *--> *|,)\d++:\d\d:\d\d)"
)
# This prefilter avoids importing the count table reader for most texts.
_NUMBERED_ROW = re.compile(r'^[ "]*\d[\d ."\xa0\u202f]*[\t,;]', re.M)

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSION_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b\x08)|(?P<bzip2>BZh\d1AY&SY)|(?P<xz>\xfd7zXZ\0)|(?P<zstd>\(\xb5/\xfd)"
)
_TAR_HEADER = re.compile(rb".{257}ustar(?:\0|  \0)", re.S)
_MBOX_START = re.compile(rb"From \S+ .*\d:\d\d.*\n[\w-]+:")
_MAIL_HEADERS = re.compile(rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++")
_SENDER_HEADER = re.compile(rb"^From:.*@|^Received:|^Return-Path:|^Delivered-To:", re.M | re.I)


def detect_text_reader(name: str, text: str) -> Reader[str]:
    """Return the reader for `text`: by content where that is conclusive, otherwise by `name`."""
    path, sample = PurePosixPath(name), text[:_SAMPLE_CHARS]
    file_format = _FORMATS_BY_SUFFIX.get(path.suffix.lower())
    if _X_SCRIPT_START.match(text):
        return x.read_script
    if text.startswith(plain.VERBATIM_MARKER):
        return plain.read_plain_text
    if _SUBTITLES_START.match(text) or file_format == "subtitles":
        return subtitles.read_subtitles
    may_have_counts = file_format in (None, "csv") and _NUMBERED_ROW.search(sample)
    if may_have_counts and ngram_counts.is_count_table(text):
        return ngram_counts.read_count_table
    if _FEED_START.match(sample):
        return blogs.read_feed
    # Markdown may have JSON as its front matter.
    if _JSON_START.match(text) and (not file_format or text[-100:].rstrip().endswith(("]", "}"))):
        return json.read_json
    if file_format in (None, "markdown") and (read_chat := plain.detect_chat_reader(text)):
        return read_chat
    if file_format == "html" or (not file_format and _HTML_START.match(text)):
        return html.read_html
    if file_format in ("csv", "json"):
        return csv.read_csv if file_format == "csv" else json.read_json
    if not file_format:
        markup.reject_unsupported_markup(text)
    is_unknown = path.name != INPUT_FILE_NAME and path.suffix.lower() != ".txt"
    if not file_format and path.name != INPUT_FILE_NAME and _RST_SYNTAX.search(sample):
        file_format = "rst"
    has_markup = bool(file_format or (is_unknown and _MARKDOWN_SYNTAX.search(sample)))
    markup.reject_source_code(text, has_markup=has_markup)
    if has_markup:
        return markdown.read_rst if file_format == "rst" else markdown.read_markdown
    return csv.read_csv if is_unknown and csv.is_table(text) else plain.read_plain_text


def detect_archive_reader(name: str, archive: ZipArchive) -> Reader[ZipArchive] | None:
    """Return the reader for a zip that is one document, or None for a zip of files."""
    if "META-INF/container.xml" in archive.members or name.lower().endswith(".epub"):
        return epub.read_epub
    if "word/document.xml" in archive.members or name.lower().endswith(".docx"):
        return office.read_docx
    if {"content.xml", "mimetype"} <= archive.members.keys() or name.lower().endswith(".odt"):
        return office.read_odt
    if "[Content_Types].xml" in archive.members or "META-INF/manifest.xml" in archive.members:
        raise ReadError("it is an unsupported office file. Save it as DOCX, CSV or text")
    return None


def detect_binary_reader(name: str, head: bytes) -> Reader[bytes] | None:
    """Return the reader for a format that declares its own encodings, or None."""
    if is_pdf(head):
        return pdf.read_pdf
    if head.removeprefix(BOM_UTF8).lstrip().startswith(rb"{\rtf"):
        return rtf.read_rtf
    return mail.read_mail if _is_mail(name, head) else None


def detect_compression(head: bytes) -> str | None:
    return match.lastgroup if (match := _COMPRESSION_SIGNATURE.match(head)) else None


def is_zip(name: str, head: bytes) -> bool:
    return head.startswith(_ZIP_SIGNATURES) or has_zip_suffix(name)


def is_tar(head: bytes) -> bool:
    return bool(_TAR_HEADER.match(head))


def is_pdf(head: bytes) -> bool:
    return head.removeprefix(BOM_UTF8).lstrip().startswith(b"%PDF-")


def _is_mail(name: str, head: bytes) -> bool:
    path = PurePosixPath(name)
    file_format = _FORMATS_BY_SUFFIX.get(path.suffix.lower())
    if file_format or path.name == INPUT_FILE_NAME:
        return file_format == "mail"
    head = head.removeprefix(BOM_UTF8).lstrip()
    headers = _MAIL_HEADERS.match(head)
    return bool(_MBOX_START.match(head) or (headers and _SENDER_HEADER.search(headers[0])))
