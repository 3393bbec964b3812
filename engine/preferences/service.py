"""Changes ratings and choices, and keeps the learned state consistent with the database."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from engine.common.errors import OptionError, StorageError
from engine.common.quote import Quote, Rating
from engine.corpus.collection import CorpusCollection
from engine.preferences.distributions import LengthDistribution, StarterDistribution
from engine.preferences.state import RatingState
from engine.readers import redact_name
from engine.storage.entry import Entry, get_timestamp
from engine.storage.locator import DatabaseLocator
from engine.storage.records import Choice, Records, find_choice_ids


class RatingService:
    """Other processes may write to the database, and a sync tool may replace it, at any time."""

    def __init__(self, collection: CorpusCollection) -> None:
        self._settings = settings = collection.config.settings
        self._count_starters = cache(lambda: settings.starters or collection.count_starters())
        self._language = collection.language
        locator = DatabaseLocator(collection)
        self.repository = locator.open_repository()
        self.path, self.notices = self.repository.path, locator.notices
        self._undo_stack: list[tuple[Entry, dict[str, Any] | None]] = []
        """Each entry that this run added or changed, with its previous field values."""
        try:
            entries, choices, self.posts = self._load_records()
            self._replay_ratings(entries, choices)
        except StorageError:
            self.close()
            raise

    def close(self) -> None:
        self.repository.close()

    def refresh_state(self) -> RatingState:
        """Return the state after applying any external change to the database."""
        if self.repository.has_changed():
            known, (entries, choices, self.posts) = self.state.entries, self._load_and_restore()
            if entries[: len(known)] == known and list(choices) == self.state.choices:
                for entry in entries[len(known) :]:
                    self.state.apply(entry)
            else:
                self._replay_ratings(entries, choices)
        return self.state

    def rate(self, quote: Quote, rating: Rating, reason: str | None) -> Entry:
        state, entry = self.refresh_state(), Entry.from_quote(quote, rating, reason)
        self.repository.add(entry)
        self._undo_stack.append((entry, None))
        state.apply(entry)
        # The rating is saved, so a failed read must not report otherwise.
        with suppress(StorageError):
            self.refresh_state()
        return entry

    def change_entry(self, entry: Entry, *, is_undoable: bool = True, **fields: Any) -> Entry:
        """Store new values for `fields` of `entry`, and return the changed entry."""
        current = self.get_entry(entry)
        if not (changed := self._update_entry(current, fields)):
            raise self._build_missing_error(entry)
        if is_undoable:
            self._undo_stack.append((current, {name: getattr(current, name) for name in fields}))
        return changed

    def undo(self) -> Entry | None:
        self.refresh_state()
        while self._undo_stack:
            entry, fields = self._undo_stack[-1]
            if undone := self.find_entry(entry):
                undone = (
                    self._update_entry(undone, fields) if fields else self._delete_entry(undone)
                )
            del self._undo_stack[-1:]
            if undone:
                return undone
        while entries := self.refresh_state().entries:
            if undone := self._delete_entry(entries[-1]):
                return undone
        return None

    def move_entry(self, entry: Entry, target: Entry) -> None:
        positions = self.repository.move(self.get_entry(entry).id, self.get_entry(target).id)
        if not positions:
            raise OptionError("Only good quotes have a queue position.", "entry", entry.id)
        for each in self.state.good:
            each.queue_position = positions.get(each.id, each.queue_position)

    def erase_entries(self, entries: Iterable[Entry]) -> None:
        """Delete `entries`, and the choices that contain one of their sentences."""
        state, keys = self.refresh_state(), {(entry.id, entry.key) for entry in entries}
        if not (erased := {e.id: e for e in state.entries if (e.id, e.key) in keys}):
            return
        choice_ids = find_choice_ids(state.choices, erased.values())
        self.repository.erase(erased, choice_ids)
        self._replay_ratings(
            [entry for entry in state.entries if entry.id not in erased],
            [choice for choice in state.choices if choice.id not in choice_ids],
        )

    def record_choices(self, chosen: Iterable[Quote], rejected: tuple[Quote, ...]) -> list[int]:
        state, now = self.refresh_state(), get_timestamp()
        choices = self.repository.add_choices(Choice(0, now, each, rejected) for each in chosen)
        state.set_choices([*state.choices, *choices])
        return [choice.id for choice in choices]

    def delete_choice(self, choice_id: int) -> None:
        state = self.refresh_state()
        choices = [choice for choice in state.choices if choice.id != choice_id]
        if len(choices) < len(state.choices):
            self.repository.delete_choice(choice_id)
            state.set_choices(choices)

    def find_entry(self, entry: Entry) -> Entry | None:
        """Return the current version of `entry`, or None if it was deleted."""
        entries = reversed(self.refresh_state().entries)
        return next((e for e in entries if e.id == entry.id and e.key == entry.key), None)

    def get_entry(self, entry: Entry) -> Entry:
        if not (current := self.find_entry(entry)):
            raise self._build_missing_error(entry)
        return current

    def _build_missing_error(self, entry: Entry) -> StorageError:
        message = f"Rating {entry.id} was undone or deleted, so it cannot change."
        return StorageError(message, self.path)

    def _load_records(self) -> Records:
        """Load the records. An old default byline may contain a file name's contact."""
        records, options = self.repository.load(), self._settings.options
        if not options.keep_contacts:
            bylines = {entry.byline for entry in records.entries} - {options.byline}
            redacted = {byline: redact_name(byline) for byline in bylines}
            for entry in records.entries:
                entry.byline = redacted.get(entry.byline, entry.byline)
        return records

    def _load_and_restore(self) -> Records:
        """Load the records, after restoring those that a replaced or deleted file lost."""
        records, state = self._load_records(), self.state
        try:
            last_ids = self.repository.get_last_ids()
            stored = {entry.id: entry for entry in records.entries}
            # An undone entry leaves its id unused. A lost one's id is unassigned or another's.
            kept = [e for e in state.entries if e.id in stored or e.id > last_ids["ratings"]]
            by_id = {choice.id: choice for choice in records.choices}
            choices = [
                c for c in state.choices if c.id > last_ids["choices"] or by_id.get(c.id, c) != c
            ]
            if not choices and all(_is_preserved(e, stored.get(e.id)) for e in kept):
                return records
            self.repository.add_missing(Records(kept, choices, self.posts))
        except StorageError:
            self.repository.invalidate()
            raise
        self._undo_stack.clear()
        return self._load_records()

    def _update_entry(self, entry: Entry, fields: Mapping[str, Any]) -> Entry | None:
        changed = replace(entry, **fields)
        exists = self.repository.update(entry, changed)
        self._replay_ratings(
            [changed if e is entry else e for e in self.state.entries], self.state.choices
        )
        return changed if exists else None

    def _delete_entry(self, entry: Entry) -> Entry | None:
        exists = self.repository.delete(entry.id)
        self._replay_ratings([e for e in self.state.entries if e is not entry], self.state.choices)
        return entry if exists else None

    def _replay_ratings(self, entries: Iterable[Entry], choices: Iterable[Choice]) -> None:
        starters = StarterDistribution(self._count_starters, bool(self._settings.starters))
        lengths = LengthDistribution(self._settings.lengths)
        self.state = RatingState(entries, starters, lengths, self._language, choices)


def _is_preserved(entry: Entry, stored: Entry | None) -> bool:
    """Return whether `stored` is `entry` or a later version. A post is never reverted."""
    return bool(stored and stored.key == entry.key and (stored.posted_at or not entry.posted_at))
