"""Assembles a `Quote` from sentences, in the source's quotation marks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.common.quote import Piece, Quote
from engine.generation.candidates import Candidate, LiteralText
from engine.text.punctuation import apply_quote_style

_UNSCORED_COHERENCE = -3.0
"""In log odds. The packaged scorer cannot score a sentence with several joins."""


class Sentence(NamedTuple):
    text: str
    pieces: list[Piece]
    """As if it were the first sentence of its quote."""


class QuoteMetadata(NamedTuple):
    """The last fields of `Quote`."""

    quality: str | None
    coherence: float | None = None
    is_exhausted: bool = False
    humor: float | None = None
    scores: Mapping[str, float] = frozendict()
    is_evasion: bool = False


def render_candidate(candidate: Candidate, quote_style: str) -> Sentence:
    text, pieces, offset = apply_quote_style(candidate.text, quote_style), [], 0
    for part, length in zip(candidate.parts, map(len, candidate.part_texts), strict=True):
        part_text, offset = text[offset : offset + length], offset + length
        if isinstance(part, LiteralText):
            pieces.append(Piece(part_text, part.source))
            continue
        corpus, index = part.corpus, part.sentence_index
        origin = apply_quote_style(corpus.get_sentence(index), quote_style)
        pieces.append(Piece(part_text, corpus.get_file_name(index), origin, 0, corpus.is_guest))
    return Sentence(text, pieces)


def summarize_scores(
    candidates: Sequence[Candidate], quality: str, is_depleted: bool
) -> QuoteMetadata:
    """Combine the scores of a smooth quote's generated sentences."""
    coherence = min(each.scores.get("coherence", _UNSCORED_COHERENCE) for each in candidates)
    humor = [each.scores["humor"] for each in candidates if "humor" in each.scores]
    totals = dict(candidates[0].terms)
    for name, value in (item for each in candidates[1:] for item in each.terms.items()):
        totals[name] = round(totals.get(name, 0) + value, 2)
    return QuoteMetadata(
        quality,
        _compute_probability(coherence),
        is_depleted or any(each.has_overlap for each in candidates),
        _compute_probability(max(humor)) if humor else None,
        frozendict(totals),
    )


def split_quote(quote: Quote) -> list[Sentence]:
    sentences = [Sentence(text, []) for text in quote.sentences]
    for piece in quote.pieces:
        pieces = sentences[piece.sentence].pieces
        pieces.append(
            replace(piece, text=piece.text if pieces else piece.text.lstrip(), sentence=0)
        )
    return sentences


def assemble_quote(
    sentences: Sequence[Sentence],
    separator: str,
    byline: str,
    fragment_length: int,
    metadata: QuoteMetadata,
    original: str | None = None,
) -> Quote:
    """`original` is the text before the user's edits. It is dropped if it equals the result."""
    pieces = [
        replace(piece, text=separator * (not position) + piece.text, sentence=index)
        if index
        else piece
        for index, sentence in enumerate(sentences)
        for position, piece in enumerate(sentence.pieces)
    ]
    texts = tuple([sentence.text for sentence in sentences])
    text = separator.join(texts)
    original = None if original == text else original
    return Quote(text, byline, texts, fragment_length, tuple(pieces), original, *metadata)


def _compute_probability(log_odds: float) -> float:
    return round(0.5 + 0.5 * math.tanh(log_odds / 2), 3)
