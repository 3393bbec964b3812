"""The interface of a scorer."""

from typing import Protocol

from engine.common.arrays import Array


class Scorer[Batch](Protocol):
    def score(self, batch: Batch) -> Array:
        """Return, for each item of `batch`, the log odds that it is coherent. Mutates nothing."""
        ...
