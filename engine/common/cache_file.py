"""The one format of cache files: a checksum of the file's name and content, then the content."""

import mmap
import os
from collections.abc import Buffer, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from xxhash import xxh3_64

lazy from engine.common.atomic_write import write_files

_CHECKSUM_BYTES = 8


def read_cache_file(path: Path, *, remove: bool = False) -> memoryview | None:
    """Return the content, or None if the file is missing or damaged.

    With `remove`, the file is deleted, and only one of several concurrent callers gets its content.
    """
    name = path.name
    try:
        if remove:
            # The rename is the claim. Another process may rewrite `path` at any time.
            path = path.rename(path.with_name(f"{os.urandom(8).hex()}.tmp"))
        # A memory map would end the process with SIGBUS if the file were truncated later.
        with path.open("rb") as file:
            buffer = _allocate_buffer(os.fstat(file.fileno()).st_size + 1)
            data = memoryview(buffer)[: file.readinto(buffer)].toreadonly()
        checksum, content = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    except OSError:
        return None
    with suppress(OSError):
        # Eviction goes by modification time.
        path.unlink() if remove else os.utime(path)
    return content if checksum == _compute_checksum(name, [content]) else None


def write_cache_file(path: Path, chunks: Sequence[Buffer]) -> None:
    """Replace `path` with `chunks`, readable by its owner only. A failure is ignored."""
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        content = [_compute_checksum(path.name, chunks), *chunks]
        write_files([(path, content)], private=True, sync=False)


def _allocate_buffer(size: int) -> mmap.mmap:
    """Use huge pages where they exist: page faults are three quarters of reading a large file."""
    buffer = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):
        buffer.madvise(mmap.MADV_HUGEPAGE)
    return buffer


def _compute_checksum(file_name: str, chunks: Iterable[Buffer]) -> bytes:
    digest = xxh3_64(file_name.encode())
    for chunk in chunks:
        digest.update(chunk)
    return digest.digest()
