"""The part of the facade that stores, lists, edits and posts rated quotes."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from itertools import islice

from engine.common.errors import OptionError
from engine.common.quote import Quote, Rating
from engine.common.sanitize import sanitize_text
from engine.quotes import VoiceQuotes
from engine.storage.entry import REASONS, Entry
from engine.storage.records import hash_event
lazy from engine.export.merged_quotes import hash_merged_lines
lazy from engine.export.redaction import redact_quote
lazy from engine.posting import PostingQueue
lazy from engine.readers import redact_contacts
lazy from engine.text.normalization import normalize_case


class VoiceLibrary(VoiceQuotes):
    """A base class of `Voice`.

    A method that changes an entry raises `StorageError` if that entry was undone or deleted.
    """

    @property
    def byline(self) -> str:
        """The line under each quote."""
        return sanitize_text(self._options.byline or "")

    def rate(self, quote: Quote, rating: Rating | str, reason: str | None = None) -> Entry:
        """Store a rating of `quote`, and return its entry once it is on disk.

        Raises:
            OptionError: `rating` is not "good", "bad" or "neutral", or `reason` is not one of
                `REASONS` for a bad rating.
        """
        rating = _parse_rating(rating)
        return self._ratings.rate(quote, rating, _parse_reason(reason, rating))

    def rerate(self, entry: Entry, rating: Rating | str, reason: str | None = None) -> Entry:
        """Replace the rating and reason of `entry`, as for `rate`. Return the changed entry."""
        rating = _parse_rating(rating)
        reason = _parse_reason(reason, rating)
        return self._ratings.change_entry(entry, rating=rating, reason=reason)

    def set_reason(self, entry: Entry, reason: str | None) -> Entry:
        """Set the reason of a bad `entry`, and return it. `undo` reverts it with the rating."""
        reason = _parse_reason(reason, self._ratings.get_entry(entry).rating)
        return self._ratings.change_entry(entry, is_undoable=False, reason=reason)

    def edit_entry(self, entry: Entry, text: str, rating: Rating | str | None = None) -> Entry:
        """Rewrite `entry` as `text`, and return it. It keeps its queue position and posted state.

        Args:
            entry: Any entry of `history`.
            text: The new text.
            rating: A new rating, which is stored and undone together with the edit.

        Raises:
            OptionError: `text` has no words, or `rating` is invalid.
        """
        current = self._ratings.get_entry(entry)
        quote = self.edit(current.quote, text)
        fields = {} if quote.text == current.text else current.describe_edit(quote)
        if rating and _parse_rating(rating) is not current.rating:
            fields |= {"rating": _parse_rating(rating), "reason": None}
        if current.is_merged and "text" in fields:
            # `input` keeps the merged text, which `delete_entries` then finds by its digest.
            self._ratings.repository.add_posts(hash_merged_lines(current))
        return self._ratings.change_entry(current, **fields) if fields else current

    def move_entry(self, entry: Entry, target: Entry) -> None:
        """Move `entry` to the queue position of `target`, and shift the entries between them.

        Raises:
            OptionError: Either entry is not good.
        """
        self._ratings.move_entry(entry, target)

    def undo(self) -> Entry | None:
        """Revert this run's latest `rate`, `rerate` or `edit_entry`, or else the newest rating.

        Returns:
            The deleted or restored entry, or None if there are no ratings.
        """
        return self._ratings.undo()

    def record_choice(self, chosen: Quote, rejected: Iterable[Quote]) -> int:
        """Store that the user preferred `chosen` to `rejected`, and return the choice's id."""
        return self.record_choices([chosen], rejected)[0]

    def record_choices(self, chosen: Iterable[Quote], rejected: Iterable[Quote]) -> list[int]:
        """Apply `record_choice` to each of `chosen` in one transaction, and return the ids."""
        return self._ratings.record_choices(chosen, tuple(rejected))

    def delete_choice(self, choice_id: int) -> None:
        """Revert `record_choice`. An unknown id is ignored."""
        self._ratings.delete_choice(choice_id)

    def has_entry(self, entry: Entry) -> bool:
        """Return whether `entry` is still stored. It is not after `undo` of its first rating."""
        return self._ratings.find_entry(entry) is not None

    def history(
        self, search: str = "", limit: int | None = None, rating: Rating | str | None = None
    ) -> list[Entry]:
        """Return up to `limit` entries whose text contains `search` in any case, newest first.

        With `rating`, only the entries that have it are returned.
        """
        entries: Iterable[Entry] = reversed(self._ratings.refresh_state().entries)
        if rating:
            rating = _parse_rating(rating)
            entries = (entry for entry in entries if entry.rating is rating)
        return _search_entries(entries, search, limit)

    def list_library(self, search: str = "", limit: int | None = None) -> list[Entry]:
        """Return the good entries, posted or not, in queue order. Arguments are as in `history`."""
        return _search_entries(self._ratings.refresh_state().list_library(), search, limit)

    def good_quotes(self, entries: Iterable[Entry] | None = None) -> list[Quote]:
        """Return quotes to publish, with the current byline and contacts redacted.

        Args:
            entries: A selection. The default is the library, in its order.
        """
        entries = self.list_library() if entries is None else entries
        return self._redact_quotes(entry.quote for entry in entries)

    def post_next(
        self,
        publish: Callable[[Quote], object] | None,
        *,
        generate: bool = False,
        retry: bool = False,
    ) -> Quote | None:
        """Publish the first queued quote that passes `filter_quotes`, and mark it posted.

        A quote that another process is publishing is skipped, and the database is not locked
        meanwhile. See also `list_held` and `list_interrupted`.

        Args:
            publish: Receives the quote as it was rated, with the current byline. If it raises, the
                quote stays queued; after a timeout or `InterruptedError` it is also interrupted.
                None makes a dry run, which stores nothing.
            generate: If no queued quote qualifies, use a new one with no posted or rated sentence.
            retry: Publish the first quote of `list_interrupted` instead, and never a new one.

        Returns:
            The quote, or None if there is none.
        """
        with closing(PostingQueue(self._ratings)) as queue:
            quote = queue.post_queued_quote(self._prepare_post, publish, retry)
            if quote or retry or not generate:
                return quote
            return queue.post_new_quote(self.quote, publish)

    def skip_next(self, *, dry_run: bool = False) -> Entry | None:
        """Move an entry out of the queue, unposted, and return it. It stays good.

        It is the first queued entry that passes `filter_quotes`, or else the first.
        """
        with closing(PostingQueue(self._ratings)) as queue:
            if not (entries := queue.list_entries()):
                return None
        entry = next((each for each in entries if self.filter_quotes([each.quote])), entries[0])
        if not dry_run:
            self._ratings.repository.add_posts([hash_event("skip", entry)])
        return self._ratings.get_entry(entry)

    def list_held(self) -> list[Entry]:
        """Return the queued entries that have a contact, which only `keep_contacts` posts."""
        return [entry for entry in self.list_library() if entry.is_queued and self._is_held(entry)]

    def list_interrupted(self) -> list[Entry]:
        """Return the queued entries whose publishing had an unknown outcome.

        They may have been posted, so `post_next` skips them unless `retry` is set.
        """
        with closing(PostingQueue(self._ratings)) as queue:
            return queue.list_interrupted()

    def _is_held(self, entry: Entry) -> bool:
        return not self._options.keep_contacts and redact_contacts(entry.text) != entry.text

    def _prepare_post(self, entry: Entry) -> Quote | None:
        quotes = () if self._is_held(entry) else self._redact_quotes([entry.quote])
        return next(iter(self.filter_quotes(quotes)), None)

    def _redact_quotes(self, quotes: Iterable[Quote]) -> list[Quote]:
        byline = self.byline
        if self._options.keep_contacts:
            return [replace(quote, byline=byline) for quote in quotes]
        return [redacted for quote in quotes if (redacted := redact_quote(quote, byline)).text]


def _search_entries(entries: Iterable[Entry], query: str, limit: int | None) -> list[Entry]:
    query = normalize_case(" ".join(query.split()))
    matches = (entry for entry in entries if not query or query in normalize_case(entry.text))
    return list(islice(matches, limit and max(limit, 0)))


def _parse_rating(rating: Rating | str) -> Rating:
    try:
        return Rating(str(rating).lower())
    except ValueError:
        message = f'"{rating}" is not a rating. Use good, bad or neutral.'
        raise OptionError(message, "rating", rating) from None


def _parse_reason(reason: str | None, rating: Rating) -> str | None:
    if reason is None:
        return None
    if (name := str(reason).lower()) not in REASONS:
        message = f'"{reason}" is not a reason. Use one of {", ".join(REASONS)}.'
        raise OptionError(message, "reason", reason)
    if rating is not Rating.BAD:
        raise OptionError(f"Only a bad rating has a reason, not a {rating} one.", "reason", reason)
    return name
