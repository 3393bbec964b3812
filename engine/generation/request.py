"""The input of the cascade."""

from enum import IntEnum, auto
from typing import NamedTuple

from engine.corpus.corpus import Corpus
from engine.generation.candidates import Span
from engine.generation.constraints import Constraints
from engine.generation.keywords import KeywordGroup
from engine.generation.post_style import PostStyle
from engine.generation.starts import StartDistribution
from engine.generation.subject import Subject
from engine.text.normalization import split_normalized_words
lazy from engine.preferences.scorer import PreferenceScorer

# A named tuple evaluates its annotations, and so would import the scorer. An alias is lazy.
type Preferences = PreferenceScorer | None


class Tolerance(IntEnum):
    """What a sentence may do. Each level includes those before it, and follows their failure."""

    NONE = auto()
    NGRAM_OVERLAP = auto()
    """Share an n-gram with a recent or a good quote."""
    SEVERAL_JOINS = auto()
    REPEATED_PHRASE = auto()
    """Repeat a phrase within its own quote."""
    REPEATED_SENTENCE = auto()


class SentenceRequest(NamedTuple):
    constraints: Constraints
    starts: StartDistribution
    suffix_corpus: Corpus
    """The corpus to join into. With one source and no guest it is `starts.corpus`."""
    style: str = "smooth"
    is_humorous: bool = False
    fragment_length: int = 7
    order: int | None = None
    target_chars: int = 0
    """The preferred length. Unlike the bounds in `constraints`, it only affects ranking."""
    post_style: PostStyle | None = None
    topic: KeywordGroup = ()
    """Keywords that are preferred but not required."""
    preceding: tuple[str, ...] = ()
    following: tuple[str, ...] = ()
    """With `preceding`, the quote's other sentences."""
    previous_spans: tuple[Span, ...] = ()
    """Where the last of `preceding` came from, if that is known."""
    subject: Subject | None = None
    """The meaning that the sentence should be near."""
    preferences: Preferences = None
    tolerance: Tolerance = Tolerance.NONE
    temperature: float = 0
    budget_fraction: float = 1
    """The share of its usual budget that the language model may use."""
    is_bulk: bool = False
    """Whether so many sentences have been taken unrated that speed matters most."""

    @property
    def other_sentences(self) -> tuple[str, ...]:
        return self.preceding + self.following

    @property
    def is_steered(self) -> bool:
        return bool(self.constraints.keyword_groups or self.subject or self.starts.start_words)

    @property
    def required_words(self) -> list[str]:
        """The words that the user asked for, as keywords or as the start."""
        phrases = (phrase for group in self.constraints.keyword_groups for phrase in group)
        return [*split_normalized_words(self.starts.start_words), *[*p.words for p in phrases]]
