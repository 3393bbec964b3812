"""Recognizes the files that fast-markov exported, by content, so that a move changes nothing.

An export is unmodified if its checksum matches. A page or card embeds that checksum. The other
formats cannot, so their size and SHA-256 are a line of `exports.log` in the data directory.
"""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from zlib import crc32

from engine.common.paths import get_data_directory

_HEADER_BYTES = 16_384
_PAGE_HEADER = re.compile(
    rb'<!doctype html>(?:(?!<body).)*?<meta name="generator" content="fast-markov">', re.DOTALL
)
_JSON_HEADER = re.compile(
    rb'\[\s*{\s*"text": ".*",\s*"byline": ".*",\s*"sentences": \[(?:\s*".*",?\n)*\s*\],'
    rb'\s*"fragment_length": \d'
)
_CARD_HEADER = re.compile(rb"\x89PNG\r\n.*?tEXtSoftware\0fast-markov", re.DOTALL)
_PAGE_CHECKSUM = re.compile(rb'(?<=<meta name="fast-markov-sha256" content=")[0-9a-f]*')
_PNG_TRAILER = b"\0\0\0\0IEND\xaeB`\x82"


def is_own_export(path: Path) -> bool:
    """Return whether `path` is an export: a text file unmodified, any other even if edited."""
    header = _read_header(path)
    patterns = _PAGE_HEADER, _CARD_HEADER, _JSON_HEADER
    return any(pattern.match(header) for pattern in patterns) or is_unmodified_export(path)


def is_exported_directory(path: Path) -> bool:
    """Return whether `path` has the files that `init` and a directory export always write."""
    return all((path / name).is_file() for name in ("input", "byline", "voice.toml"))


def is_unmodified_export(path: Path) -> bool:
    """Return whether `path` has exactly the bytes that an export wrote."""
    try:
        if _PAGE_HEADER.match(header := _read_header(path)):
            page = path.read_bytes()
            return bool(_PAGE_CHECKSUM.search(page)) and embed_page_checksum(page) == page
        if _CARD_HEADER.match(header):
            card = path.read_bytes()
            return embed_card_checksum(card[: -len(embed_card_checksum(b""))]) == card
        digests = _find_logged_digests(path.stat().st_size) if header else ()
        return bool(digests) and sha256(path.read_bytes()).hexdigest() in digests
    except OSError:
        return False


def embed_page_checksum(page: bytes) -> bytes:
    """Fill the checksum element of `page` with the digest of all its other bytes."""
    digest = sha256(_PAGE_CHECKSUM.sub(b"", page, count=1)).hexdigest()
    return _PAGE_CHECKSUM.sub(digest.encode(), page, count=1)


def embed_card_checksum(png: bytes) -> bytes:
    """Insert a last chunk with the CRC-32 of all bytes before it."""
    content = png.removesuffix(_PNG_TRAILER)
    data = b"fast-markov-crc32\0%08x" % crc32(content)
    chunk = b"tEXt" + data
    return content + len(data).to_bytes(4) + chunk + crc32(chunk).to_bytes(4) + _PNG_TRAILER


def log_export(content: bytes) -> None:
    """Record `content` as an export, unless it embeds a checksum. Raise `OSError` on failure."""
    header, digest = content[:_HEADER_BYTES], sha256(content).hexdigest()
    has_checksum = _PAGE_HEADER.match(header) or _CARD_HEADER.match(header)
    if not has_checksum and digest not in _find_logged_digests(len(content)):
        get_data_directory().mkdir(0o700, parents=True, exist_ok=True)
        # One append is atomic, and the leading newline isolates a line that a full disk truncated.
        with _get_log_path().open("a", encoding="ascii") as log:
            log.write(f"\n{len(content)} {digest}")


def _read_header(path: Path) -> bytes:
    """Return the start of a readable regular file, and otherwise nothing."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_HEADER_BYTES)
    return b""


def _get_log_path() -> Path:
    return get_data_directory() / "exports.log"


def _find_logged_digests(size: int) -> set[str]:
    path = _get_log_path()
    return _parse_log(path, path.stat().st_size)[size] if path.is_file() else set()


@lru_cache(maxsize=1)
def _parse_log(log_path: Path, log_size: int) -> defaultdict[int, set[str]]:
    """Return the digests by size. `log_size` invalidates the cache after an append."""
    digests = defaultdict[int, set[str]](set)
    for size, digest in re.findall(r"(?m)^(\d+) (\w+)", log_path.read_text("ascii", "replace")):
        digests[int(size)].add(digest)
    return digests
