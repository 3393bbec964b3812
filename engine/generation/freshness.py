"""The rule that a sentence is new, and not a copy."""

from collections.abc import Iterable, Sequence

from engine.corpus.corpus import Corpus
from engine.corpus.ngram_index import MIN_NGRAM_SIZE, encode_words
from engine.generation.draft import Draft

LONGEST_RUN = 15
RUN_SHARE = 0.7
_IN_ORDER_SHARE = 0.8


def longest_run(words: int) -> int:
    """How many words in a row a sentence of this length may share with the text."""
    return min(LONGEST_RUN, round(RUN_SHARE * words))


def is_fresh(draft: Draft, corpora: Iterable[Corpus]) -> bool:
    """No long run is in any corpus, and no sentence it was cut from holds most of it in order."""
    codes = encode_words(draft.words)
    too_long = longest_run(len(codes)) + 1
    if too_long < MIN_NGRAM_SIZE:
        return False
    most = _IN_ORDER_SHARE * len(codes)
    for run in draft.runs():
        original = run.corpus.get_sentence_codes(run.sentence)
        # Counting in any order is much quicker, and usually settles it.
        if sum(map(set(original).__contains__, codes)) > most and _in_order(codes, original) > most:
            return False
    return not any(corpus.ngram_index.contains_ngram(codes, too_long) for corpus in corpora)


def _in_order(ours: Sequence[int], theirs: Iterable[int]) -> int:
    """The length of the longest common subsequence, with a row of its table in one integer."""
    positions: dict[int, int] = {}
    for position, word in enumerate(ours):
        positions[word] = positions.get(word, 0) | 1 << position
    row = full = (1 << len(ours)) - 1
    for word in theirs:
        if word in positions:
            matches = row & positions[word]
            row = (row + matches | row - matches) & full
    return len(ours) - row.bit_count()
