"""Converts files to paragraphs: listing, format detection, parsing, speaker selection, redaction.

A source that cannot be read raises `SourceError`. Every start imports this module, so the parsers
are imported lazily.
"""

from io import BytesIO
from pathlib import Path

from engine.common.progress import ProgressCallback, ignore_progress
from engine.readers.document import ContentFilter, Document, ReadResult
from engine.readers.errors import wrap_read_errors
from engine.readers.listing import FileListing, list_files
from engine.readers.redaction import redact_contacts, redact_name
from engine.readers.size_limit import MAX_SOURCE_BYTES, SizeLimit
lazy from engine.readers.decoding import decode_text
lazy from engine.readers.input_file import format_input_file
lazy from engine.readers.source_reader import SourceReader

__all__ = [
    "MAX_SOURCE_BYTES",
    "ContentFilter",
    "Document",
    "FileListing",
    "ReadResult",
    "format_input_file",
    "list_source",
    "read_bytes",
    "read_source",
    "read_text",
    "redact_contacts",
    "redact_name",
]


def list_source(source: Path) -> FileListing:
    """Return the files that `read_source` would read, and those that it would skip."""
    with wrap_read_errors(source):
        return list_files(source)


def read_source(
    source: Path, content_filter: ContentFilter, progress: ProgressCallback = ignore_progress
) -> ReadResult:
    """Read the file or directory `source` into at least one document."""
    with wrap_read_errors(source):
        return SourceReader(source, content_filter, progress).read_path(source)


def read_bytes(data: bytes, name: str, content_filter: ContentFilter) -> ReadResult:
    """Read `data` as the content of a file called `name`."""
    with wrap_read_errors(name):
        SizeLimit().check_size(len(data))
        return SourceReader(name, content_filter, ignore_progress).read_stream(BytesIO(data), name)


def read_text(path: Path) -> str:
    """Return the decoded content of `path`, without cleaning or redaction."""
    with wrap_read_errors(path):
        SizeLimit().check_size(path.stat().st_size)
        return decode_text(path.read_bytes())
