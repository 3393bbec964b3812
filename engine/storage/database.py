"""The connection to a ratings database: transactions, locks, migration and errors."""

import errno
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.common.errors import StorageError
from engine.storage import schema

LOCK_TIMEOUT_SECONDS = 5.0
_LOCK_POLL_SECONDS = 0.002
_DAMAGE_CODES = ("NOTADB", "CORRUPT", "ERROR", "CONSTRAINT")
_HINTS = frozendict(
    BUSY="Close the program that holds the lock, then try again.",
    FULL="Free some disk space, then try again.",
    IOERR="Check the disk and its free space, then try again.",
    READONLY_DBMOVED="Another program replaced the file. Try again.",
    ENOSPC="Free some disk space, then try again.",
    ENOENT="Its directory was moved or deleted. Open the voice again.",
)


class Database:
    """The database at `path`, which the first write creates, after calling `before_create`.

    With no path the database is in memory. All methods raise `StorageError`.
    """

    def __init__(self, path: Path | None, before_create: Callable[[], None] | None = None) -> None:
        self.path, self._before_create = path, before_create
        self.encode_text_identity: Callable[[], tuple[int, str]] | None = None
        """If set, each write also stores its result as a row of `rated_text`."""
        self._connection: sqlite3.Connection | None = None
        self._file_status: tuple[int, ...] | None = None
        self._data_version: int | None = None
        self._lock_timeout = 0.0

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = self._file_status = self._data_version = None

    def invalidate(self) -> None:
        """Make `has_changed` true until the next verified read."""
        self._file_status = ()

    def has_changed(self) -> bool:
        """Return whether another connection or program changed the file since the verified read."""
        with self._wrap_errors("read"):
            if self._stat_file() != self._file_status:
                return True
            if not self._connection:
                return False
            # Timestamps are too coarse to show every commit. A lock is not waited for.
            self._lock_timeout = 0
            try:
                return self._query_value("PRAGMA data_version") != self._data_version
            except sqlite3.OperationalError:
                return False

    def serialize(self) -> bytes:
        """Return the content of the database file."""
        with self._begin_transaction("read"):
            assert self._connection
            return self._connection.serialize()

    @contextmanager
    def lock_writes(self) -> Iterator[None]:
        """Hold the write lock, so that one process at a time changes the voice's other files."""
        with self._begin_transaction("lock"):
            yield

    @contextmanager
    def _begin_verified_read(self) -> Iterator[int]:
        """Check the file's integrity, and yield as `_begin_transaction` does."""
        # A connection would continue to read a replaced file, or its cached pages.
        if self.path:
            self.close()
        try:
            with self._begin_transaction("read") as version:
                if version and self._query_value("PRAGMA quick_check") != "ok":
                    raise ValueError("its pages are inconsistent")
                self._data_version = self._query_value("PRAGMA data_version")
                yield version
        except StorageError:
            self.invalidate()
            raise

    def _vacuum(self) -> None:
        with self._wrap_errors("write"):
            self._execute("PRAGMA temp_store = MEMORY")
            self._execute("VACUUM")
            self._accept_own_write()

    def _execute_write(self, statement: str, *parameters: object) -> sqlite3.Cursor:
        with self._begin_transaction("write"):
            return self._execute(statement, *parameters)

    def _execute(self, statement: str, *parameters: object) -> sqlite3.Cursor:
        """Wait for a lock here, because SQLite's own busy handler would delay Ctrl+C."""
        assert self._connection
        deadline = time.monotonic() + self._lock_timeout
        while True:
            try:
                return self._connection.execute(statement, parameters)
            except sqlite3.OperationalError as error:
                is_locked = getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
                if not is_locked or time.monotonic() >= deadline:
                    raise
            time.sleep(_LOCK_POLL_SECONDS)

    def _query_value(self, statement: str, *parameters: object) -> Any:
        return (self._execute(statement, *parameters).fetchone()[0] or 0) if self._connection else 0

    @contextmanager
    def _begin_transaction(self, action: str, timeout: float | None = None) -> Iterator[int]:
        """Yield the format, or 0 if there are no tables.

        `action` is "read", "lock" or "write". Only the last creates or migrates the database.
        """
        is_write = action == "write"
        with self._wrap_errors(action):
            if not (connection := self._connection or self._connect(create=is_write)):
                yield 0
                return
            self._lock_timeout = timeout or LOCK_TIMEOUT_SECONDS
            if is_write:
                # The default rollback journal, unlike WAL, works on network file systems.
                self._execute("PRAGMA synchronous = EXTRA")
                self._execute("PRAGMA secure_delete = ON")
            self._execute("BEGIN" if action == "read" else "BEGIN IMMEDIATE")
            with connection:
                version = self._check_format()
                if is_write and version < schema.SCHEMA_VERSION:
                    columns = [row[1] for row in self._execute("PRAGMA table_info(ratings)")]
                    for statement in schema.list_migration_statements(version, columns):
                        self._execute(statement)
                    version = schema.SCHEMA_VERSION
                if is_write and self.encode_text_identity:
                    self._execute(schema.CREATE_RATED_TEXT)
                    self._execute(schema.CLEAR_UNRATED_TEXT)
                    self._execute(schema.REPLACE_RATED_TEXT, *self.encode_text_identity())
                yield version
                self._execute("COMMIT")
            if is_write:
                self._accept_own_write()

    def _accept_own_write(self) -> None:
        """Keep this connection's write from counting as a change. A different inode still does."""
        status = self._stat_file()
        if status and self._file_status and status[0] == self._file_status[0]:
            self._file_status = status

    def _connect(self, create: bool) -> sqlite3.Connection | None:
        if not self._stat_file():
            if not create:
                return None
            if self._before_create:
                self._before_create()
            if self.path:
                self.path.touch(0o600)
        self._file_status = self._stat_file()
        # SQLite treats a one-byte file as an empty database, and would overwrite it.
        if self._file_status and self._file_status[1] == 1:
            raise ValueError("it is truncated")
        self._connection = sqlite3.connect(
            self.path or ":memory:", timeout=0, isolation_level=None, check_same_thread=False
        )
        return self._connection

    def _stat_file(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat() if self.path else None
        except FileNotFoundError, NotADirectoryError:
            return None
        return (status.st_ino, status.st_size, status.st_mtime_ns) if status else None

    def _check_format(self) -> int:
        """Return the format, or 0 if there are no tables. Refuse a newer or foreign database."""
        if (version := self._query_value("PRAGMA user_version")) > schema.SCHEMA_VERSION:
            raise StorageError(
                f"{self.path} was written by a newer fast-markov (format {version}; this one reads "
                f"{schema.SCHEMA_VERSION}). It is unchanged. Upgrade fast-markov to use it.",
                self.path,
            )
        has_tables = self._query_value("SELECT count(*) FROM sqlite_master") > 0
        if has_tables and self._query_value("PRAGMA application_id") != schema.APPLICATION_ID:
            raise ValueError("it is another program's database")
        return max(version, 1) if has_tables else 0

    @contextmanager
    def _wrap_errors(self, action: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError) as error:
            # A ValueError, or an error of the sqlite3 module such as invalid UTF-8, has no code.
            code = getattr(error, "sqlite_errorname", "ERROR").removeprefix("SQLITE_")
            if isinstance(error, OSError):
                code = errno.errorcode.get(error.errno or 0, "")
            if code.startswith(_DAMAGE_CODES) and not isinstance(error, UnicodeEncodeError):
                message = (
                    f"{self.path} is damaged or is not a ratings database: {error}. It is "
                    "unchanged. Restore a copy, or move it aside to start with no ratings."
                )
            else:
                hints = (hint for prefix, hint in _HINTS.items() if code.startswith(prefix))
                hint = next(hints, "Check that the file and its directory are writable.")
                cause = getattr(error, "strerror", None) or error
                message = f"Cannot {action} {self.path}: {cause}. {hint}"
            raise StorageError(message, self.path) from error
