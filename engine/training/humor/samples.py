"""Splices that are labelled for humor, as the rows of a tab-separated file."""

from pathlib import Path
from typing import NamedTuple

LABELS_PATH = Path(__file__).with_name("labels.tsv")
MAX_HUMOR, POSTABLE_HUMOR = 4, 2


class HumorSample(NamedTuple):
    """../README.md defines the labels."""

    prefix_source: str
    suffix_source: str
    prefix: str
    suffix: str
    labelling_round: int = 0
    reader: int = 0
    coherence: int = 0
    humor: int = 0
    is_best: int = 0
    is_offensive: int = 0

    @property
    def line(self) -> str:
        return self.prefix + self.suffix

    @property
    def grade(self) -> int:
        """The humor label, or 0 if the line is ungrammatical."""
        return self.humor * (self.coherence > 0)
