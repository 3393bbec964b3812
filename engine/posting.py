"""Posts the queue of good quotes, or new quotes, each at most once.

An attempt is recorded before a quote is published, and deleted if publishing fails. So a queued
entry with an attempt and no claim was interrupted, and may have been posted. Attempts and posts are
recorded in the voice's database, and in the `PostLog` for the copies of that database.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
lazy from subprocess import TimeoutExpired

from engine.common.errors import ConstraintError, StorageError
from engine.common.quote import Quote
from engine.preferences.service import RatingService
from engine.storage.entry import Entry
from engine.storage.post_log import PostLog
from engine.storage.records import hash_attempt, hash_event, hash_sentence
lazy from engine.storage.claims import claim_entry

type Publisher = Callable[[Quote], object]

_MAX_GENERATION_ATTEMPTS = 200


class PostingQueue:
    """The queue of `ratings`. Call `close` after use."""

    def __init__(self, ratings: RatingService) -> None:
        self._ratings, self._log = ratings, PostLog()

    def close(self) -> None:
        self._log.close()

    def import_posts(self) -> None:
        """Mark the queued entries that a copy of the database has posted."""
        if posts := self._log.read_posts():
            for entry in self._ratings.refresh_state().good:
                if not entry.posted_at and (posted_at := posts.get(hash_event("post", entry))):
                    self._ratings.repository.mark_posted(entry.text, entry, posted_at)

    def list_entries(self) -> list[Entry]:
        """Return the queued entries in order, without those that a copy has posted."""
        posts, library = self._log.read_posts(), self._ratings.refresh_state().list_library()
        return [e for e in library if e.is_queued and hash_event("post", e) not in posts]

    def list_interrupted(self) -> list[Entry]:
        interrupted = []
        for entry in filter(self._has_attempt, self.list_entries()):
            # Without write access there is no claim, and nothing can be posted either.
            with suppress(StorageError), claim_entry(self._ratings.path, entry) as is_claimed:
                if is_claimed:
                    interrupted.append(entry)
        # An attempt that ended before its claim was free has left a post, or nothing.
        queued = {entry.id for entry in self.list_entries()} if interrupted else ()
        return [entry for entry in interrupted if entry.id in queued and self._has_attempt(entry)]

    def post_queued_quote(
        self, prepare: Callable[[Entry], Quote | None], publish: Publisher | None, retry: bool
    ) -> Quote | None:
        """Post the first unclaimed quote that `prepare` accepts. Without `publish`, only return it.

        With `retry` only the interrupted entries qualify, and without it only the others.
        """
        if publish and self._ratings.path:
            self.import_posts()
            self._export_posts()
        # Another process may change the queue at any time, so each attempt starts from its head.
        excluded = set[tuple[int, str]]()
        while True:
            for entry in self.list_entries():
                is_eligible = (entry.id, entry.text) not in excluded
                if is_eligible and self._has_attempt(entry) == retry and (quote := prepare(entry)):
                    break
                excluded.add((entry.id, entry.text))
            else:
                return None
            if publish is None:
                return quote
            with claim_entry(self._ratings.path, entry) as is_claimed:
                is_current = entry in self.list_entries()
                if not is_claimed or self._has_attempt(entry) != retry:
                    excluded.add((entry.id, entry.text))
                elif is_current:
                    # A retry that fails leaves the earlier attempt's outcome as unknown as it was.
                    attempt = set() if retry else _hash_attempt(entry)
                    self._add_digests(attempt | _hash_sentences(quote.sentences), attempt)
                    self._publish_quote(publish, quote, attempt, entry)
                    return quote

    def post_new_quote(self, generate: Callable[[], Quote], publish: Publisher | None) -> Quote:
        """Post a quote that has no posted or rated sentence. Without `publish`, only return it."""
        ratings = self._ratings
        if publish and not ratings.path:
            message = "Text from a stream has no database to record posts in. Save it to a file."
            raise StorageError(message, None)
        # A seeded run generates the posted quotes again before it reaches a new one.
        for _ in range(_MAX_GENERATION_ATTEMPTS + len(ratings.posts) + len(self._log.read_posts())):
            quote, state = generate(), ratings.refresh_state()
            digests = _hash_sentences(quote.sentences)
            if any(map(state.is_rated, quote.sentences)) or self._is_recorded(digests):
                continue
            if publish is None:
                return quote
            if all(db.add_posts(digests, exclusive=True) for db in (ratings.repository, self._log)):
                self._publish_quote(publish, quote, digests, None)
                return quote
        raise ConstraintError(
            "Every new quote repeats a posted or rated sentence. Add text, or relax a constraint."
        )

    def _export_posts(self) -> None:
        """Log the posts that were made on another machine, or by an earlier release."""
        posted = (entry for entry in self._ratings.refresh_state().entries if entry.posted_at)
        if digests := {hash_event("post", each) for each in posted} - set(self._log.read_posts()):
            self._log.add_posts(digests)

    def _has_attempt(self, entry: Entry) -> bool:
        # An attempt of another voice on the same text is not one on this entry.
        is_local = any(digest in self._ratings.posts for digest in hash_attempt(entry))
        return is_local or hash_event("attempt", entry) in self._log.read_posts()

    def _is_recorded(self, digests: Iterable[str]) -> bool:
        return any(
            each in self._ratings.posts or each in self._log.read_posts() for each in digests
        )

    def _add_digests(self, digests: set[str], attempt: set[str]) -> None:
        self._ratings.repository.add_posts(digests)
        if self._ratings.path:
            try:
                self._log.add_posts(digests)
            except StorageError:
                self._delete_digests(attempt)
                raise

    def _delete_digests(self, digests: set[str]) -> None:
        for database in (self._ratings.repository, self._log):
            with suppress(StorageError):
                database.delete_posts(digests)

    def _publish_quote(
        self, publish: Publisher, quote: Quote, attempt: set[str], entry: Entry | None
    ) -> None:
        """Mark the quote posted, or delete the digests in `attempt` if it was certainly not."""
        try:
            publish(quote)
        except Exception as error:
            if not isinstance(error, InterruptedError | TimeoutError | TimeoutExpired):
                self._delete_digests(attempt)
            raise
        # The log is first: the database imports a post from it, while a copy reads only the log.
        is_logged = False
        if entry and self._ratings.path:
            with suppress(StorageError):
                is_logged = self._log.add_posts([hash_event("post", entry)])
        try:
            self._ratings.repository.mark_posted(quote.text, entry)
        except StorageError as error:
            if not is_logged:
                message = f"The quote was posted, but is not marked as posted. {error}"
                raise StorageError(message, error.path) from error


def _hash_attempt(entry: Entry) -> set[str]:
    return {*hash_attempt(entry), hash_event("attempt", entry)}


def _hash_sentences(sentences: Iterable[str]) -> set[str]:
    return set(map(hash_sentence, sentences))
