"""Draws the next round's lines from what the packaged scorers now prefer."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from engine.common.progress import ignore_progress
from engine.corpus.build import build_text_corpus
from engine.corpus.corpus import Corpus
from engine.corpus.guests import load_guests
from engine.generation.cache import CandidateCache
from engine.generation.candidates import Span
from engine.generation.cascade import Cascade
from engine.generation.constraints import Constraints
from engine.generation.filters import CandidateFilter
from engine.generation.novelty import Novelty
from engine.generation.parameters import Parameters
from engine.generation.request import SentenceRequest
from engine.generation.starts import build_starter_starts
from engine.training.humor.samples import HumorSample

_LINES_PER_SEARCH = 12
_PARTNER_SHARES = 0.7, 0.2, 0.1
"""Of the packaged guests, a book, and the voice itself."""


def draw_samples(text_directory: Path, rng: Random) -> Iterator[HumorSample]:
    """Yield unlabelled splices, without end, of the .txt files in voices/ and books/."""
    voices, books = (_load_texts(text_directory, kind) for kind in ("voices", "books"))
    [guests], parameters = load_guests((), ignore_progress), Parameters()
    # One history for all voices spreads the labels over the guests' sentences.
    novelty = Novelty([guests, *voices], parameters)
    while True:
        voice = rng.choice(voices)
        [other] = rng.choices([guests, rng.choice(books), voice], _PARTNER_SHARES)
        left, right = (
            (voice, other) if rng.random() < parameters.voice_opener_share else (other, voice)
        )
        starts = build_starter_starts(left, {})
        request = SentenceRequest(Constraints(), starts, right, is_humorous=True, target_chars=90)
        candidate_filter = CandidateFilter([left, right], novelty, lambda _: False, 3)
        cascade = Cascade(
            parameters, candidate_filter, novelty, CandidateCache(), None, None, rng, lambda: None
        )
        for candidate in islice(cascade.iter_sentences(request), _LINES_PER_SEARCH):
            novelty.add_sentence(candidate.codes)
            (prefix, suffix), (prefix_text, suffix_text) = candidate.spans, candidate.part_texts
            yield HumorSample(_get_source(prefix), _get_source(suffix), prefix_text, suffix_text)


def _load_texts(text_directory: Path, kind: str) -> list[Corpus]:
    return [
        build_text_corpus(f"{kind}/{path.stem}", path.read_text("utf-8").split("\n\n"), "en")
        for path in sorted((text_directory / kind).glob("*.txt"))
    ]


def _get_source(span: Span) -> str:
    return "guests/" * span.corpus.is_guest + span.corpus.get_file_name(span.sentence_index)
