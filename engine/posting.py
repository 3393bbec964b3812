"""Posts the queue of good quotes, or new quotes, each at most once.

An attempt is recorded before a quote is published, and deleted if publishing fails. So a queued
entry with an attempt and no claim was interrupted, and may have been posted.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress

from engine.common.errors import ConstraintError, StorageError
from engine.common.quote import Quote
from engine.preferences.service import RatingService
from engine.storage.claims import claim_entry
from engine.storage.entry import Entry
from engine.storage.records import hash_attempt, hash_sentence

type Publisher = Callable[[Quote], object]

_MAX_GENERATION_ATTEMPTS = 200


def post_queued_quote(
    ratings: RatingService,
    prepare: Callable[[Quote], Quote | None],
    publish: Publisher | None,
    retry: bool,
) -> Quote | None:
    """Post the first unclaimed quote that `prepare` accepts. Without `publish`, only return it.

    With `retry` only the interrupted entries qualify, and without it only the others.
    """
    # Another process may change the queue at any time, so each attempt starts from its head.
    skipped = set[tuple[int, str]]()
    while True:
        for entry in ratings.refresh_state().list_queue():
            is_eligible = (entry.id, entry.text) not in skipped
            is_eligible &= _has_attempt(ratings, entry) == retry
            if is_eligible and (quote := prepare(entry.quote)):
                break
            skipped.add((entry.id, entry.text))
        else:
            return None
        if publish is None:
            return quote
        with claim_entry(ratings.path, entry) as is_claimed:
            current = ratings.find_entry(entry)
            if not is_claimed or _has_attempt(ratings, entry) != retry:
                skipped.add((entry.id, entry.text))
            elif current and current.is_queued and current.text == entry.text:
                # A retry that fails leaves the earlier attempt's outcome as unknown as it was.
                attempt = set() if retry else hash_attempt(entry)
                ratings.repository.add_posts(attempt | _hash_sentences(quote.sentences))
                _publish_quote(ratings, publish, quote, attempt, entry)
                return quote


def list_interrupted_entries(ratings: RatingService) -> list[Entry]:
    interrupted = []
    for entry in ratings.refresh_state().list_queue():
        if _has_attempt(ratings, entry):
            # Without write access there is no claim, and nothing can be posted either.
            with suppress(StorageError), claim_entry(ratings.path, entry) as is_claimed:
                current = ratings.find_entry(entry)
                if is_claimed and current and current.is_queued and _has_attempt(ratings, current):
                    interrupted.append(current)
    return interrupted


def post_new_quote(
    ratings: RatingService, generate: Callable[[], Quote], publish: Publisher | None
) -> Quote:
    """Post a quote that has no posted or rated sentence. Without `publish`, only return it."""
    if publish and not ratings.path:
        message = "Text from a stream has no database to record posts in. Save it to a file."
        raise StorageError(message, None)
    # A seeded run generates the posted quotes again before it reaches a new one.
    for _ in range(_MAX_GENERATION_ATTEMPTS + len(ratings.posts)):
        quote, state = generate(), ratings.refresh_state()
        digests = _hash_sentences(quote.sentences)
        if any(map(state.is_rated, quote.sentences)) or not digests.isdisjoint(ratings.posts):
            continue
        if publish is None:
            return quote
        if ratings.repository.add_posts(digests, exclusive=True):
            _publish_quote(ratings, publish, quote, digests, None)
            return quote
    raise ConstraintError(
        "Every new quote repeats a posted or rated sentence. Add text, or relax the constraints."
    )


def _publish_quote(
    ratings: RatingService, publish: Publisher, quote: Quote, attempt: set[str], entry: Entry | None
) -> None:
    """Mark the quote posted, or delete the digests in `attempt` if `publish` fails."""
    try:
        publish(quote)
    except Exception:
        with suppress(StorageError):
            ratings.repository.delete_posts(attempt)
        raise
    try:
        ratings.repository.mark_posted(entry.text if entry else quote.text, entry)
    except StorageError as error:
        message = f"The quote was posted, but is not marked as posted. {error}"
        raise StorageError(message, error.path) from error


def _has_attempt(ratings: RatingService, entry: Entry) -> bool:
    return any(digest in ratings.posts for digest in hash_attempt(entry))


def _hash_sentences(sentences: Iterable[str]) -> set[str]:
    return set(map(hash_sentence, sentences))
