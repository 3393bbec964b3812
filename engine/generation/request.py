"""The input of the sentence pipeline."""

from typing import NamedTuple

from engine.corpus.corpus import Corpus
from engine.generation.candidates import Span
from engine.generation.constraints import Constraints
from engine.generation.keywords import KeywordGroup
from engine.generation.starts import StartDistribution
from engine.generation.subject import Subject
from engine.preferences.weights import FeatureWeights, PreferenceWeights


class SentenceRequest(NamedTuple):
    constraints: Constraints
    starts: StartDistribution
    suffix_corpus: Corpus
    """The corpus to join into. With one source it is `starts.corpus`."""
    style: str = "smooth"
    fragment_length: int = 7
    order: int | None = None
    target_chars: int = 0
    """The preferred length. Unlike the bounds in `constraints`, it only affects ranking."""
    topic: KeywordGroup = ()
    """Keywords that are preferred but not required."""
    preceding: tuple[str, ...] = ()
    following: tuple[str, ...] = ()
    """With `preceding`, the quote's other sentences."""
    previous_spans: tuple[Span, ...] = ()
    """Where the last of `preceding` came from, if that is known."""
    subject: Subject | None = None
    """The meaning that the sentence should be near."""
    allows_echoes: bool = True
    preferences: PreferenceWeights | None = None
    allows_walks: bool = True
    """Whether the smooth style may join several times if no single join satisfies it."""
    budget_fraction: float = 1
    """The share of its usual budget that the language model may use."""
    bulk_count: int = 0
    """How many such sentences are expected, if they are so many that speed matters most."""

    @property
    def feature_weights(self) -> FeatureWeights | None:
        return self.preferences.features if self.preferences else None

    @property
    def is_bulk(self) -> bool:
        return self.bulk_count > 0

    @property
    def other_sentences(self) -> tuple[str, ...]:
        return self.preceding + self.following
