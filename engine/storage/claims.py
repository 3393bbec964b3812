"""Keeps two processes from posting one quote, without locking the database meanwhile."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
lazy import fcntl

from engine.common.errors import StorageError
from engine.common.paths import get_data_directory
from engine.storage.entry import Entry
from engine.storage.records import hash_event, hash_quote


@contextmanager
def claim_entry(database_path: Path | None, entry: Entry) -> Iterator[bool]:
    """Yield whether `entry` was free. The kernel releases a killed process's claim."""
    if database_path is None:
        yield True
        return
    if sys.platform == "win32":
        raise StorageError("Posting needs Linux or macOS. On Windows, use WSL.", database_path)
    # An edit changes only the text, and an undo followed by a new rating changes only the id.
    directory = database_path.resolve().parent
    paths = [directory / f".posting-{name}" for name in (entry.id, hash_quote(entry.text))]
    # The copies of a database share only the data directory.
    paths.append(get_data_directory() / f".posting-{hash_event('attempt', entry)}")
    with ExitStack() as locks:
        try:
            get_data_directory().mkdir(0o700, parents=True, exist_ok=True)
            is_claimed = all(_lock_file(path, locks) for path in paths)
        except OSError as error:
            message = (
                f"Cannot create {error.filename or 'a lock file'}: {error.strerror}. Nothing was "
                "posted. Check that its directory is writable and the disk has free space."
            )
            raise StorageError(message, database_path) from error
        yield is_claimed


def _lock_file(path: Path, locks: ExitStack) -> bool:
    while True:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        locks.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        # The previous holder may have unlinked the file between the open and the lock.
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(descriptor), path.stat()):
                locks.callback(path.unlink, missing_ok=True)
                return True
