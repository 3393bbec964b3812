"""Statistics of a voice's text and ratings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FileReport:
    """The `words` and `sentences` read from one file, and counts of `skipped` content by label."""

    name: str
    words: int
    sentences: int
    skipped: dict[str, int]


@dataclass(frozen=True)
class Stats:
    """The result of `Voice.stats`.

    Attributes:
        ratings: The counts of "good", "bad" and "neutral" ratings.
        lengths: The weight of each fragment length, shortest first.
        starters: The weight of each starter, highest first.
        words: The word count of the corpus, including good quotes.
        words_added: The word count of the good quotes.
        good_share: The fraction of good ratings in up to 20 intervals, oldest first.
        likes: Descriptions of the features that the preference model favours.
        dislikes: Descriptions of the features that it penalizes.
        files: A report for each source file.
        ledger: The path of the ratings database, or None for text from a stream.
        queue_length: The number of good quotes that are not yet posted.
        unused_share: The fraction of the source sentences that no recent quote drew on.
        summary: Advice, or counts of the latest ratings while no particular like is known, or "".
    """

    ratings: dict[str, int]
    lengths: dict[int, int]
    starters: dict[str, int]
    words: int
    words_added: int
    good_share: list[float]
    likes: list[str]
    dislikes: list[str]
    files: list[FileReport]
    ledger: str | None
    queue_length: int = 0
    unused_share: float = 1
    summary: str = ""
