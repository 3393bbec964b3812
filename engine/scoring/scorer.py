"""The interface of the language model."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from engine.common.arrays import Array


class TextScorer(Protocol):
    def score(self, texts: Sequence[str]) -> Mapping[str, Array]:
        """Return each head's log odds for `texts`, such as `coherence`. Mutates nothing."""
        ...
