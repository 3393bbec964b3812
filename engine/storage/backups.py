"""The databases that are kept when their ratings move to a voice directory."""

from collections.abc import Iterable
from contextlib import closing

from engine.common.errors import StorageError
from engine.storage.catalog import list_stored_voices
from engine.storage.entry import Entry
from engine.storage.records import find_choice_ids
from engine.storage.repository import RatingRepository


def erase_from_backups(entries: Iterable[Entry]) -> None:
    """Erase `entries` from each database that was kept when its ratings moved to a directory."""
    keys = {entry.key for entry in entries}
    for stored in list_stored_voices():
        with closing(RatingRepository(stored.backup_path)) as repository:
            try:
                records = repository.load()
            except StorageError:
                # The damaged backup of some other voice must not block every deletion.
                continue
            if erased := [entry for entry in records.entries if entry.key in keys]:
                choice_ids = find_choice_ids(records.choices, erased)
                repository.erase([entry.id for entry in erased], choice_ids)
