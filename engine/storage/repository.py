"""Reads and writes the tables of a ratings database. Every write is on disk before it returns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from engine.common.errors import StorageError
from engine.storage import schema
from engine.storage.database import Database
from engine.storage.entry import Entry, get_timestamp
from engine.storage.records import Choice, Records, hash_event, hash_quote

DATABASE_NAME = "ratings.db"
# A post that cannot be marked counts as interrupted, so marking outlasts any ordinary lock.
_MARK_TIMEOUT_SECONDS = 120.0
_PARTIAL_READ_TIMEOUT_SECONDS = 0.1
_INSERT_CHOICE = "INSERT INTO choices (chosen_at, quotes) VALUES (?, ?)"
_INSERT_POST = "INSERT OR REPLACE INTO posts (digest, posted_at) VALUES (?, ?)"
_DELETE_POST = "DELETE FROM posts WHERE digest = ?"
_SET_POSITION = "UPDATE ratings SET queue_position = ? WHERE id = ?"


class RatingRepository(Database):
    """All methods raise `StorageError`."""

    def load(self) -> Records:
        """Verify the database and return its content."""
        with self._begin_verified_read() as version:
            return self._select_records(version)

    def load_newest(self, limit: int) -> tuple[int, list[Entry]]:
        """Return the entry count and the newest `limit` entries, without verifying the rest."""
        with self._begin_transaction("read", _PARTIAL_READ_TIMEOUT_SECONDS) as version:
            if not version:
                return 0, []
            count = self._query_value("SELECT count(*) FROM ratings")
            return count, self._select_entries(version, limit)

    def load_text_identities(self) -> list[str]:
        """Return the identities in `rated_text`, or none if there are no ratings."""
        with self._begin_transaction("read"):
            if not self._query_value("SELECT count(*) FROM pragma_table_info('rated_text')"):
                return []
            query = "SELECT identity FROM rated_text WHERE EXISTS (SELECT * FROM ratings)"
            return [identity for (identity,) in self._execute(query)]

    def count_entries(self) -> tuple[Counter[str], int]:
        """Return the count of each rating, and the queue length."""
        with self._begin_transaction("read") as version:
            entries = self._select_records(version).entries
        return Counter(e.rating.value for e in entries), sum(e.is_queued for e in entries)

    def get_last_ids(self) -> Counter[str]:
        """Return the highest id that this file has ever assigned, by table name."""
        with self._begin_transaction("read") as version:
            rows = self._execute("SELECT name, seq FROM sqlite_sequence") if version else ()
            return Counter(dict(rows))

    def add(self, entry: Entry) -> None:
        """Insert `entry`, and set its id, its queue position and its posted state."""
        with self._begin_transaction("write"):
            self._insert_entry(entry)
            entry.posted_at = self._synchronize_post(entry)
        entry.queue_position = entry.id

    def add_missing(self, records: Records) -> None:
        """Insert the `records` that the database lacks. Only merged entries keep their ids."""
        with self._begin_transaction("write") as version:
            stored = self._select_records(version)
            self._add_missing_entries(records.entries, stored.entries)
            choices = Counter(map(schema.encode_choice, records.choices))
            choices -= Counter(map(schema.encode_choice, stored.choices))
            for values in choices.elements():
                self._execute(_INSERT_CHOICE, *values)
            for digest in records.posts.keys() - stored.posts.keys():
                self._execute(_INSERT_POST, digest, records.posts[digest])

    def update(self, entry: Entry, changed: Entry) -> bool:
        """Write the fields that differ, and so keep another process's changes to the others.

        Set `changed.posted_at`, and return whether the entry exists.
        """
        before, after = schema.encode_entry(entry), schema.encode_entry(changed)
        names = {name for name in after if after[name] != before[name]} or {"rating"}
        # The columns of each group must stay consistent with each other.
        text_columns = {"text", "sentences", "pieces", "original", "has_guest"}
        for group in ({"rating", "reason"}, text_columns):
            names |= group if names & group else set()
        statement = f"UPDATE ratings SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ?"
        with self._begin_transaction("write"):
            exists = self._execute(statement, *map(after.get, names), entry.id).rowcount > 0
            changed.posted_at = self._synchronize_post(changed) if exists else None
            if (changed.text, changed.rating) != (entry.text, entry.rating):
                self._execute(_DELETE_POST, hash_event("skip", entry))
                changed.is_skipped = False
        return exists

    def move(self, entry_id: int, target_id: int) -> dict[int, int]:
        """Give an entry the queue position of another, and shift those between them.

        Return the new positions by id, which are none if either entry is not good.
        """
        with self._begin_transaction("write"):
            query = "SELECT id, coalesce(queue_position, id) FROM ratings WHERE rating = 'good'"
            old = dict(self._execute(f"{query} ORDER BY 2, 1").fetchall())
            if not old.keys() >= {entry_id, target_id}:
                return {}
            ids = list(old)
            target_index = ids.index(target_id)
            ids.remove(entry_id)
            ids.insert(target_index, entry_id)
            new = dict(zip(ids, old.values(), strict=True))
            for each in ids:
                if new[each] != old[each]:
                    self._execute(_SET_POSITION, new[each], each)
        return new

    def delete(self, entry_id: int) -> bool:
        """Delete an entry, and return whether it existed."""
        return self._execute_write("DELETE FROM ratings WHERE id = ?", entry_id).rowcount > 0

    def erase(self, entry_ids: Iterable[int], choice_ids: Iterable[int]) -> None:
        """Delete entries and choices, and leave no copy of them in the file."""
        with self._begin_transaction("write"):
            for table, ids in (("ratings", entry_ids), ("choices", choice_ids)):
                for row_id in ids:
                    self._execute(f"DELETE FROM {table} WHERE id = ?", row_id)
        # The rows are already overwritten. This removes the copies that page splits left.
        with suppress(StorageError):
            self._vacuum()

    def add_choices(self, choices: Iterable[Choice]) -> list[Choice]:
        """Insert all of `choices` or none, and return them as `load` would."""
        with self._begin_transaction("write"):
            return [
                schema.decode_choice((self._execute(_INSERT_CHOICE, *values).lastrowid, *values))
                for values in map(schema.encode_choice, choices)
            ]

    def delete_choice(self, choice_id: int) -> None:
        self._execute_write("DELETE FROM choices WHERE id = ?", choice_id)

    def add_posts(self, digests: Collection[str], *, exclusive: bool = False) -> bool:
        """Store `digests`. If `exclusive` and one is already stored, return False instead."""
        with self._begin_transaction("write"):
            if exclusive and any(map(self._find_post, digests)):
                return False
            for digest in digests:
                self._execute(_INSERT_POST, digest, get_timestamp())
        self.invalidate()
        return True

    def delete_posts(self, digests: Iterable[str]) -> None:
        with self._begin_transaction("write"):
            for digest in digests:
                self._execute(_DELETE_POST, digest)
        self.invalidate()

    def mark_posted(self, text: str, entry: Entry | None, posted_at: str | None = None) -> None:
        """Mark `entry`, whatever its text is by now, and every other entry of `text`.

        Pass `posted_at` for an earlier post.
        """
        # The file may have been replaced while the quote was being posted.
        if self.path:
            self.close()
        condition = "posted_at IS NULL AND (? IN (text, original) OR (id, rated_at) = (?, ?))"
        statement = f"UPDATE ratings SET posted_at = ? WHERE {condition} RETURNING text"
        identity = (entry.id, entry.rated_at) if entry else (None, None)
        with self._begin_transaction("write", None if posted_at else _MARK_TIMEOUT_SECONDS):
            now = posted_at or get_timestamp()
            rows = self._execute(statement, now, text, *identity).fetchall()
            for each in {text, *(row[0] for row in rows)}:
                self._execute(_INSERT_POST, hash_quote(each), now)
        self.invalidate()

    def _find_post(self, digest: str) -> str | None:
        return (
            self._query_value("SELECT max(posted_at) FROM posts WHERE digest = ?", digest) or None
        )

    def _synchronize_post(self, entry: Entry) -> str | None:
        """Return when `entry` was posted, under this or an earlier text, and store that for both.

        So neither an edit nor an undo followed by a new rating returns a quote to the queue.
        """
        digests = [hash_quote(text) for text in (entry.text, entry.original) if text]
        stored = self._query_value("SELECT posted_at FROM ratings WHERE id = ?", entry.id)
        if posted_at := stored or next(filter(None, map(self._find_post, digests)), None):
            self._execute("UPDATE ratings SET posted_at = ? WHERE id = ?", posted_at, entry.id)
            self._execute(_INSERT_POST, digests[0], posted_at)
        return posted_at

    def _insert_entry(self, entry: Entry) -> None:
        values = {"id": entry.id if entry.is_merged else None, **schema.encode_entry(entry)}
        columns, placeholders = ", ".join(values), ", ".join("?" * len(values))
        statement = f"INSERT INTO ratings ({columns}) VALUES ({placeholders})"
        entry.id = self._execute(statement, *values.values()).lastrowid or 0

    def _add_missing_entries(self, entries: Iterable[Entry], stored: Sequence[Entry]) -> None:
        unmatched, added = defaultdict(list), []
        for entry in reversed(stored):
            unmatched[entry.key].append(entry.id)
        for entry in entries:
            if not unmatched[entry.key]:
                added.append(replace(entry))
                self._insert_entry(added[-1])
                continue
            entry_id = unmatched[entry.key].pop()
            if entry.posted_at:
                statement = "UPDATE ratings SET posted_at = ? WHERE id = ? AND posted_at IS NULL"
                self._execute(statement, entry.posted_at, entry_id)
        # Positions are a permutation of the ids, so a later entry joins the end of the queue.
        positions = sorted(entry.id for entry in added)
        added.sort(key=lambda entry: entry.queue_position)
        for position, entry in zip(positions, added, strict=True):
            if position != entry.id:
                self._execute(_SET_POSITION, position, entry.id)

    def _select_entries(self, version: int, limit: int = -1) -> list[Entry]:
        rows = self._execute(schema.format_entry_query(version), limit).fetchall()
        return list(map(schema.decode_entry, rows))

    def _select_records(self, version: int) -> Records:
        entries = self._select_entries(version)[::-1] if version else []
        if version < 2:
            return Records(entries)
        rows = self._execute("SELECT id, chosen_at, quotes FROM choices ORDER BY id").fetchall()
        posts = dict(self._execute("SELECT digest, posted_at FROM posts").fetchall())
        for entry in entries if posts else ():
            entry.is_skipped = entry.is_queued and hash_event("skip", entry) in posts
        return Records(entries, list(map(schema.decode_choice, rows)), posts)
