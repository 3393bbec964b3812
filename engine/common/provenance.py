"""Recognizes the files that fast-markov exported, by content, so that a move changes nothing.

A page or card embeds its own checksum. The other formats cannot, so they are in `export_log`.
"""

import re
from hashlib import sha256
from pathlib import Path
from zlib import crc32
lazy import json

from engine.common import export_log

_HEADER_BYTES = 16_384
_PAGE_HEADER = re.compile(
    rb'(?:(?!<body).)*?<meta name="generator" content="fast-markov">', re.DOTALL
)
_JSON_HEADER = re.compile(
    rb'\[\s*{\s*"text": ".*",\s*"byline": ".*",\s*"sentences": \[(?:\s*".*",?\n)*\s*\],'
    rb'\s*"fragment_length": \d'
)
_CHECKSUM = re.compile(rb'(?<=<meta name="fast-markov-sha256" content=")[0-9a-f]*')
_CARD_HEADER = re.compile(rb"\x89PNG\r\n.*?tEXtSoftware\0fast-markov", re.DOTALL)
_PNG_TRAILER = b"\0\0\0\0IEND\xaeB`\x82"
_RELEASE_0_1_JSON_KEYS = ["text", "byline", "sentences", "fragment_length", "pieces"]


def is_own_export(path: Path) -> bool:
    """Return whether `path` contains generated quotes, as an edited export still does."""
    try:
        header = _read_header(path)
        return bool(header) and (
            _embeds_checksum(header)
            or _is_json(header)
            or export_log.is_logged(path)
            or export_log.has_logged_lines(path, header)
        )
    except OSError:
        return False


def is_exported_directory(path: Path) -> bool:
    """Return whether `path` has the files that `init` and a directory export always write."""
    return all((path / name).is_file() for name in ("input", "byline", "voice.toml"))


def is_unmodified_export(path: Path) -> bool:
    """Return whether `path` is an export that has not been edited since it was written."""
    try:
        header = _read_header(path)
        if _is_page(header):
            return _is_unmodified_page(path.read_bytes())
        if _CARD_HEADER.match(header):
            return _is_unmodified_card(path.read_bytes())
        if _is_json(header) and _is_release_0_1_json(path.read_bytes()):
            return True
        return bool(header) and export_log.is_logged(path)
    except OSError:
        return False


def embed_checksum(page: bytes) -> bytes:
    """Fill the checksum element of `page` with the digest of all its other bytes."""
    digest = sha256(_CHECKSUM.sub(b"", page, count=1)).hexdigest()
    return _CHECKSUM.sub(digest.encode(), page, count=1)


def embed_card_checksum(png: bytes) -> bytes:
    """Insert a last chunk with the CRC-32 of all bytes before it, as the gallery's script does."""
    content = png.removesuffix(_PNG_TRAILER)
    return content + _build_card_trailer(content)


def log_export(content: bytes) -> None:
    """Record `content` as an export, unless it embeds a checksum. Raise `OSError` on failure."""
    if not _embeds_checksum(content[:_HEADER_BYTES]):
        export_log.append_record(content)


def _read_header(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(_HEADER_BYTES)


def _embeds_checksum(header: bytes) -> bool:
    return _is_page(header) or bool(_CARD_HEADER.match(header))


def _is_page(header: bytes) -> bool:
    return header.startswith(b"<!doctype html>") and bool(_PAGE_HEADER.match(header))


def _is_json(header: bytes) -> bool:
    return bool(_JSON_HEADER.match(header))


def _is_unmodified_page(page: bytes) -> bool:
    if _CHECKSUM.search(page):
        return embed_checksum(page) == page
    # Release 0.1.0 wrote no checksum, so only an edit at the end of the page is detectable.
    return page.endswith((b"</footer>\n</body>\n</html>\n", b"</script>\n</body>\n</html>\n"))


def _is_unmodified_card(card: bytes) -> bool:
    content = card[: -len(_build_card_trailer(b""))]
    return card == content + _build_card_trailer(content)


def _build_card_trailer(content: bytes) -> bytes:
    data = b"fast-markov-crc32\0%08x" % crc32(content)
    chunk = b"tEXt" + data
    return len(data).to_bytes(4) + chunk + crc32(chunk).to_bytes(4) + _PNG_TRAILER


def _is_release_0_1_json(content: bytes) -> bool:
    try:
        quotes = json.loads(content)
        return all(
            list(quote) == _RELEASE_0_1_JSON_KEYS
            and "".join(piece["text"] for piece in quote["pieces"]) == quote["text"]
            for quote in quotes
        )
    except ValueError, TypeError, KeyError:
        return False
