"""The content of a ratings database."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from engine.common.quote import Quote
from engine.storage.entry import Entry
lazy from engine.text.normalization import split_normalized_words


@dataclass(frozen=True)
class Choice:
    """The user preferred `chosen` to each of `rejected`. `chosen_at` is like `Entry.rated_at`."""

    id: int
    chosen_at: str
    chosen: Quote
    rejected: tuple[Quote, ...]


class Records(NamedTuple):
    """The rows of each table, oldest first."""

    entries: Sequence[Entry] = ()
    choices: Sequence[Choice] = ()
    posts: Mapping[str, str] = frozendict()
    """The time of posting by digest. Digests, unlike text, may outlive a deleted quote."""


def find_choice_ids(choices: Iterable[Choice], entries: Iterable[Entry]) -> set[int]:
    """Return the ids of the `choices` that contain a sentence of one of `entries`."""
    texts = {*(*entry.sentences, entry.original or entry.text) for entry in entries}
    return {
        choice.id
        for choice in choices
        for quote in (choice.chosen, *choice.rejected)
        if not texts.isdisjoint((quote.text, *quote.sentences))
    }


def hash_quote(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def hash_attempt(entry: Entry) -> set[str]:
    """Return the digests that record an attempt to post `entry`, and match it after an edit."""
    return {hash_quote(f"\0{text}") for text in (entry.text, entry.original) if text}


def hash_event(event: str, entry: Entry, text: str = "") -> str:
    """Return a digest that records `event` for `entry`, in every copy of its database.

    With `text`, the digest applies to that version of the entry only.
    """
    return hash_quote("\0".join(("", event, *entry.key, text)))


def hash_sentence(text: str) -> str:
    """Return a digest that ignores case and punctuation, and is never that of a quote."""
    return hash_quote("\n" + " ".join(split_normalized_words(text)))
