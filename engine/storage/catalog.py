"""The data directory: one subdirectory for each rated voice that has no voice directory."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from engine.common.errors import StorageError
from engine.common.paths import get_data_directory, list_data_directories
from engine.storage.entry import Entry
from engine.storage.repository import DATABASE_NAME, RatingRepository
lazy from engine.common.atomic_write import write_files

SOURCE_SEPARATOR = "\x1f"
"""Joins the speakers or columns of a mashup in an `Identity`, if they differ by source."""
_IDENTITY_FILE_NAME = "voice.json"
_RECENT_ENTRY_COUNT = 20
_PROBES = re.compile(r"((?:[0-9a-f]{4}){3,}+ ?)*+")


class Identity(NamedTuple):
    """The sources that a database belongs to, as stored in voice.json."""

    paths: list[str]
    speakers: list[str]
    """The case-folded aliases of the speaker, or `[""]` for all speakers."""
    column: str
    word_count: int = 0
    is_speaker_detected: bool = False
    digest: str = ""
    """A hash of the source files' contents. Like `word_count`, it is unset if unknown."""
    signatures: list[list[Any]] = []  # noqa: RUF012
    """The fields of a `Signature` for each source, in the order of `paths`."""


class RatingSummary(NamedTuple):
    total: int | None
    """None if the database is unreadable."""
    newest: list[Entry]


class StoredVoice:
    """A subdirectory of a data directory. Its name ends in the key that it was created for."""

    def __init__(self, parent: Path, name: str) -> None:
        self._parent, self._name, self.key = parent, name, name.rpartition("-")[2]

    @cached_property
    def database_path(self) -> Path:
        return Path(self._parent, self._name, DATABASE_NAME)

    @property
    def backup_path(self) -> Path:
        """Where the database is kept once its ratings have moved to a voice directory."""
        return self.database_path.with_suffix(".moved")

    @cached_property
    def identity_path(self) -> Path:
        return Path(self._parent, self._name, _IDENTITY_FILE_NAME)

    @cached_property
    def identity(self) -> Identity | None:
        """None if voice.json is damaged or missing, as in the data of release 0.1.0."""
        with suppress(OSError):
            return parse_identity(self.identity_path.read_bytes())
        return None

    @cached_property
    def ratings(self) -> RatingSummary:
        with suppress(StorageError), closing(RatingRepository(self.database_path)) as repository:
            return RatingSummary(*repository.load_newest(_RECENT_ENTRY_COUNT))
        return RatingSummary(None, [])

    def create_directory(self) -> None:
        self._parent.mkdir(0o700, parents=True, exist_ok=True)
        self.database_path.parent.mkdir(0o700, exist_ok=True)

    def write_identity(self, identity: Identity) -> None:
        # The ratings remain usable without this file.
        with suppress(OSError):
            write_files([(self.identity_path, json.dumps(identity._asdict()))], private=True)


def parse_identity(content: str | bytes) -> Identity | None:
    """Return None if the JSON `content` is invalid."""
    # Most starts parse one, and importing msgspec would slow each of them.
    with suppress(ValueError, TypeError):
        identity = Identity(**json.loads(content))
        if (
            list(map(type, identity)) == [list, list, str, int, bool, str, list]
            and identity.speakers
            and set(map(type, identity.paths + identity.speakers)) == {str}
            and all(map(_is_valid_signature, identity.signatures))
        ):
            return identity
    return None


def encode_text_identity(signatures: Iterable[Sequence[Any]], digest: str = "") -> tuple[int, str]:
    """Return a row id, and an identity without paths or names, for the table `rated_text`.

    There is a row for each power of two of the word count, because the probes of a much longer
    version would miss a text that is restored later.
    """
    identity = Identity([], [""], "", digest=digest, signatures=list(map(list, signatures)))
    word_count: int = sum(values[0] for values in identity.signatures)
    return word_count.bit_length(), json.dumps(identity._asdict())


def _is_valid_signature(values: list[Any]) -> bool:
    return list(map(type, values)) == [int, int, str] and bool(_PROBES.fullmatch(values[2]))


def compute_key(parts: Iterable[object]) -> str:
    return hashlib.sha256(os.fsencode("\0".join(map(str, parts)))).hexdigest()[:16]


SAMPLE_KEY = compute_key(["sample"])


def list_stored_voices() -> list[StoredVoice]:
    voices: list[StoredVoice] = []
    for directory in list_data_directories():
        try:
            names = sorted(os.listdir(directory))  # noqa: PTH208
        except FileNotFoundError, NotADirectoryError:
            continue
        except OSError as error:
            message = f"Cannot read {directory}: {error.strerror}. Check its permissions."
            raise StorageError(message, directory) from error
        voices += (StoredVoice(directory, name) for name in names)
    return voices


def list_stored_databases() -> list[StoredVoice]:
    """Return the stored voices whose database exists."""
    return [each for each in list_stored_voices() if os.path.isfile(each.database_path)]  # noqa: PTH113


def allocate_stored_voice(name: str, key: str, existing: Iterable[StoredVoice]) -> StoredVoice:
    """Return a subdirectory for `key` that is none of `existing`, without creating it."""
    slug = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40] or "voice"
    names = (f"{slug}-{number}-{key}" if number > 1 else f"{slug}-{key}" for number in count(1))
    existing_names = {voice.database_path.parent.name for voice in existing}
    return StoredVoice(get_data_directory(), next(n for n in names if n not in existing_names))
