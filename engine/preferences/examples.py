"""Converts ratings, edits and choices to weighted training examples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import merge
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from engine.common.arrays import Array, compute_offsets
from engine.common.quote import Quote, Rating
from engine.preferences.parameters import Parameters
from engine.storage.entry import Entry
from engine.storage.records import Choice


class Example(NamedTuple):
    timestamp: str
    quote: Quote
    is_good: bool
    weight: float = 1
    reason: str | None = None


def build_examples(
    entries: Sequence[Entry], choices: Sequence[Choice], parameters: Parameters
) -> list[Example]:
    """Return a bounded number of examples, newest first, so that fitting time is constant."""
    rated = list(islice(_convert_entries(entries), parameters.history_size))
    chosen = _convert_choices(choices, {each.quote.text for each in rated}, parameters)
    merged = merge(rated, chosen, key=attrgetter("timestamp"), reverse=True)
    examples = list(islice(merged, parameters.history_size))
    is_good = np.array([each.is_good for each in examples], bool)
    for age in range(find_change_point(is_good, parameters), len(examples)):
        weight = examples[age].weight * parameters.weight_before_change
        examples[age] = examples[age]._replace(weight=weight)
    # Each label has its own limit, or a run of good ratings would displace all the bad ones.
    ranks = np.where(is_good, is_good.cumsum(), (~is_good).cumsum())
    return [examples[age] for age in np.flatnonzero(ranks <= parameters.max_examples).tolist()]


def find_change_point(is_good: Array, parameters: Parameters) -> int:
    """Return how many labels of `is_good`, newest first, follow the last fall in the good share."""
    totals, splits = compute_offsets(is_good), np.arange(1, len(is_good))
    later_counts = np.minimum(splits, parameters.window_size)
    earlier_counts = np.minimum(len(is_good) - splits, parameters.window_size)
    falls = (totals[splits + earlier_counts] - totals[splits]) / earlier_counts
    falls -= (totals[splits] - totals[splits - later_counts]) / later_counts
    z_scores = 2 * falls / np.sqrt(1 / later_counts + 1 / earlier_counts)
    if not len(changes := np.flatnonzero(z_scores > parameters.change_z_score)):
        return len(is_good)
    return int(splits[changes[0] + z_scores[changes[0] :][: parameters.window_size].argmax()])


def _convert_entries(entries: Sequence[Entry]) -> Iterator[Example]:
    for entry in reversed(entries):
        if entry.rating is Rating.NEUTRAL or entry.reason == "repeat":
            continue
        yield Example(entry.rated_at, entry.quote, entry.rating is Rating.GOOD, 1, entry.reason)
        if entry.original and entry.rating is Rating.GOOD:
            yield Example(entry.rated_at, replace(entry.quote, text=entry.original), False)


def _convert_choices(
    choices: Sequence[Choice], known_texts: set[str], parameters: Parameters
) -> Iterator[Example]:
    """Yield each quote once, and none of `known_texts`: one screen makes several choices."""
    for choice in reversed(choices):
        for quote in (choice.chosen, *choice.rejected):
            if quote.text not in known_texts:
                known_texts.add(quote.text)
                is_chosen = quote is choice.chosen
                weight = 1 if is_chosen else parameters.choice_weight
                yield Example(choice.chosen_at, quote, is_chosen, weight)
