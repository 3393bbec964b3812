"""Markov chains over hashable states."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random

from engine.common.errors import OptionError

type TransitionCounts[State] = dict[tuple[State, ...], Counter[State]]


class Chain[State: Hashable]:
    """Samples each state by how often it followed the previous `order` states.

    Args:
        states: The training sequence.
        order: The context length. A negative value raises `OptionError`.
        rng: The random number generator. Default: an unseeded one.
    """

    def __init__(self, states: Iterable[State], order: int = 2, rng: Random | None = None) -> None:
        if order < 0:
            raise OptionError(f"Chain order must be 0 or more, not {order}.", "order", order)
        self.order, self._states, self._rng = order, list(states), rng or Random()
        self._counts_by_length: dict[int, TransitionCounts[State]] = {}
        self._distributions: dict[tuple[State, ...], tuple[list[State], list[int]]] = {}

    def followers(self, context: Iterable[State]) -> Counter[State]:
        """Return how often each state follows exactly `context`, which may have any length."""
        context = tuple(context)
        if len(context) not in self._counts_by_length:
            self._counts_by_length[len(context)] = self._count_transitions(len(context))
        return Counter(self._counts_by_length[len(context)].get(context, ()))

    def stream(self, context: Iterable[State] = (), back_off: bool = True) -> Iterator[State]:
        """Yield random states after `context`. Unless `back_off`, stop at an unseen context."""
        window = deque(context, maxlen=self.order)
        while True:
            context = tuple(window)
            for skip_count in range(len(context) + 1 if back_off else 1):
                states, cumulative_counts = self._get_distribution(context[skip_count:])
                if states:
                    break
            else:
                return
            state = self._rng.choices(states, cum_weights=cumulative_counts)[0]
            window.append(state)
            yield state

    def _get_distribution(self, context: tuple[State, ...]) -> tuple[list[State], list[int]]:
        if context not in self._distributions:
            counts = self.followers(context)
            self._distributions[context] = list(counts), list(accumulate(counts.values()))
        return self._distributions[context]

    def _count_transitions(self, context_length: int) -> TransitionCounts[State]:
        counts: TransitionCounts[State] = defaultdict(Counter)
        for index in range(context_length, len(self._states)):
            counts[tuple(self._states[index - context_length : index])][self._states[index]] += 1
        return counts


class TableChain[State: Hashable](Chain[State]):
    """A `Chain` built from `rows` of (count, n-gram). The n-grams may differ in length."""

    def __init__(
        self, rows: Iterable[tuple[int, Sequence[State]]], rng: Random | None = None
    ) -> None:
        self._rows = [(count, tuple(ngram)) for count, ngram in rows if count > 0]
        super().__init__((), max((len(ngram) for _, ngram in self._rows), default=1) - 1, rng)

    def _count_transitions(self, context_length: int) -> TransitionCounts[State]:
        # A table counts one event at every length and offset, so only the first match is used.
        counts: TransitionCounts[State] = {}
        for ngram_length in range(context_length + 1, self.order + 2):
            rows = [row for row in self._rows if len(row[1]) == ngram_length]
            for index in range(context_length, ngram_length):
                new_counts: TransitionCounts[State] = defaultdict(Counter)
                for count, ngram in rows:
                    if (context := ngram[index - context_length : index]) not in counts:
                        new_counts[context][ngram[index]] += count
                counts.update(new_counts)
        return counts
