"""Stores built corpora in the user's cache directory.

A cache file holds, for each corpus, the length of a JSON header, that header, and the arrays. A
missing, damaged or unwritable file only causes a rebuild.
"""

import json
import os
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, fields
from functools import cache
from importlib import import_module
from pathlib import Path

from xxhash import xxh3_128_hexdigest
lazy import numpy as np

from engine import common, config, corpus, readers, text
from engine.common.background import run_in_background
from engine.common.cache_file import read_cache_file, write_cache_file
from engine.common.paths import get_cache_directory
from engine.common.stats import FileReport
lazy from engine.corpus.corpus import Corpus

MAX_CACHE_BYTES = 2 << 30
MAX_CACHE_FILES = 100
SOURCE_SUFFIX, QUOTES_SUFFIX = ".index", ".run"
"""For the files that hold a source's text, and those that hold quotes."""
_INTEGER = struct.Struct("<Q")
_ALIGNMENT = 8


def load_or_build(
    compute_fingerprint: Callable[[], object],
    build: Callable[[], list[Corpus]],
    suffix: str = SOURCE_SUFFIX,
) -> list[Corpus]:
    """Return the result of `build`. The fingerprint is all of its inputs, as JSON values."""
    fingerprint = compute_fingerprint()
    key = xxh3_128_hexdigest(json.dumps([fingerprint, _fingerprint_code()]).encode())
    path = get_cache_directory() / f"{key}{suffix}"
    if (result := _load_corpora(path)) is None:
        result = build()
        # A file that changed while it was read must not be stored under its old content.
        if compute_fingerprint() != fingerprint:
            return result
        with suppress(OSError):
            _store_corpora(result, path)
    for each in result:
        each.cache_key = key
    return result


def delete_cache_files(suffix: str) -> None:
    """This covers every voice, since a file's name depends on a text that may have changed."""
    directory = get_cache_directory()
    # A killed process leaves a temporary file of either kind.
    for path in (*directory.glob(f"*{suffix}"), *directory.glob("*.tmp")):
        with suppress(OSError):
            path.unlink()


@cache
def _fingerprint_code() -> list[tuple[str, int, int]]:
    """Identify the code that builds a corpus by size and modification time, as .pyc files do."""
    paths = sorted(
        f"{directory}/{name}"
        for package in (common, text, readers, config, corpus)
        for directory, _, names in os.walk(package.__path__[0])
        for name in names
        if name.endswith((".py", ".toml"))
    )
    statuses = zip(paths, map(os.stat, paths), strict=True)
    return [(path, status.st_size, status.st_mtime_ns) for path, status in statuses]


def _load_corpora(path: Path) -> list[Corpus] | None:
    contents = []
    # Reading 50 MB takes as long as importing numpy.
    with run_in_background(lambda: contents.append(read_cache_file(path))):
        import_module("numpy")
    return None if contents[0] is None else _parse_corpora(contents[0])


def _parse_corpora(data: memoryview) -> list[Corpus]:
    corpora, offset = [], 0
    while offset < len(data):
        [header_size], header_start = _INTEGER.unpack_from(data, offset), offset + _INTEGER.size
        values, array_layout = json.loads(bytes(data[header_start : header_start + header_size]))
        offset = header_start + _align_size(header_size)
        for name, dtype, length in array_layout:
            values[name] = np.frombuffer(data, dtype, length, offset)
            offset += _align_size(values[name].nbytes)
        values["files"] = [FileReport(**file) for file in values["files"]]
        values["forms"] = str(values["forms"], "utf-8").split("\0")
        corpora.append(Corpus(**values))
    return corpora


def _align_size(size: int) -> int:
    return size + -size % _ALIGNMENT


def _store_corpora(corpora: list[Corpus], path: Path) -> None:
    chunks = [*_serialize_corpus(each) for each in corpora]
    size = sum(chunk.nbytes for chunk in chunks)
    if size > MAX_CACHE_BYTES:
        return
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    _evict_files(path.parent, size)
    write_cache_file(path, chunks)


def _serialize_corpus(result: Corpus) -> Iterator[memoryview]:
    values = {field.name: getattr(result, field.name) for field in fields(result) if field.init}
    values["forms"] = np.frombuffer("\0".join(result.forms).encode(), np.uint8)
    arrays = {
        name: values.pop(name) for name in list(values) if isinstance(values[name], np.ndarray)
    }
    values["files"] = [asdict(file) for file in result.files]
    array_layout = [(name, array.dtype.str, len(array)) for name, array in arrays.items()]
    header = json.dumps([values, array_layout]).encode()
    yield memoryview(_INTEGER.pack(len(header)))
    for chunk in (memoryview(header), *(array.data for array in arrays.values())):
        yield chunk
        yield memoryview(bytes(-chunk.nbytes % _ALIGNMENT))


def _evict_files(directory: Path, required_bytes: int) -> None:
    """Delete the least recently used files, including those that a killed process left."""
    files = []
    for path in directory.iterdir():
        if path.suffix in (SOURCE_SUFFIX, QUOTES_SUFFIX, ".tmp"):
            # Another process may have renamed or evicted it since the listing.
            with suppress(FileNotFoundError):
                files.append((path.stat(), path))
    files.sort(key=lambda file: -file[0].st_mtime)
    for file_count, (status, path) in enumerate(files, 2):
        required_bytes += status.st_size
        if required_bytes > MAX_CACHE_BYTES or file_count > MAX_CACHE_FILES:
            path.unlink(missing_ok=True)
