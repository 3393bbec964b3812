"""Lists the files of a source."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from engine.common.errors import Message
from engine.readers.errors import describe_error
from engine.readers.size_limit import SizeLimit, may_contain_media
lazy from engine.common.provenance import is_exported_directory, is_own_export
lazy from engine.readers.file_selection import is_hidden, select_files
lazy from engine.readers.service_exports import get_companion_names

_VOICE_DATA = ("snapshots", "ratings.db", "ratings.db-wal", "ratings.db-shm", "ratings.db-journal")
_COMPANION_SUFFIXES = (".js", ".json", ".csv", ".html")


class FileListing(NamedTuple):
    """The files to read, the reason for each skipped relative path, and the companion files."""

    files: list[Path]
    skip_reasons: dict[str, Message]
    companions: tuple[Path, ...] = ()


def list_files(source: Path) -> FileListing:
    """List the file or directory `source`, and check its total size."""
    listing = _list_directory(source) if source.is_dir() else FileListing([source], {})
    sizes = {file: file.stat().st_size for file in listing.files}
    # The text of an archive or PDF is measured when it is opened.
    SizeLimit().check_size(sum(sizes[file] for file in sizes if not may_contain_media(file.name)))
    companions = {
        locate_companion(file, name)
        for file in listing.files
        if file.suffix in _COMPANION_SUFFIXES
        for name in get_companion_names(file.name)
    }
    return listing._replace(companions=tuple(sorted(filter(Path.is_file, companions))))


def locate_companion(file: Path, name: str) -> Path:
    """Return the path of `name` beside `file`, or else beside the target of that symlink."""
    path = (file.parent / name).resolve()
    return path if path.exists() else (file.resolve().parent / name).resolve()


def _list_directory(directory: Path) -> FileListing:
    skip_reasons: dict[str, Message] = {}
    names, unselected = select_files(
        sorted(_walk_directory(directory, skip_reasons)), is_archive=False
    )
    files = []
    for name in names:
        if is_own_export(path := directory / name):
            skip_reasons[name] = "fast-markov exported it"
        else:
            files.append(path)
    return FileListing(sorted(files), skip_reasons | unselected)


def _walk_directory(directory: Path, skip_reasons: dict[str, Message]) -> Iterator[str]:
    """Yield the relative paths of regular files, following symlinks but not their cycles."""
    # A symlink to an ancestor would add every sibling of the source.
    root = directory.resolve()
    visited = set(map(str, (root, *root.parents)))
    stack = sorted(directory.iterdir(), reverse=True)
    while stack:
        path = stack.pop()
        if is_hidden(path.name) or path.name in _VOICE_DATA:
            continue
        name = path.relative_to(directory).as_posix()
        try:
            if path.is_file():
                yield name
            elif is_exported_directory(path):
                skip_reasons[name] = "it is a voice directory"
            elif path.is_dir() and (real_path := os.path.realpath(path)) not in visited:
                visited.add(real_path)
                stack += sorted(path.iterdir(), reverse=True)
            elif not path.exists():
                skip_reasons[name] = "it is a broken symlink"
        except OSError as error:
            skip_reasons[name] = describe_error(error)
