"""Assembles a `Quote` from sentences, in the source's quotation marks."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.common.quote import Piece, Quote
from engine.generation.candidates import Candidate, LiteralText
from engine.text.punctuation import apply_quote_style


class Sentence(NamedTuple):
    text: str
    pieces: list[tuple[str, str, str]]
    """The text, source and origin of each piece."""


class QuoteMetadata(NamedTuple):
    """The last fields of `Quote`."""

    quality: str | None
    coherence: float | None
    is_exhausted: bool = False


def render_candidate(candidate: Candidate, quote_style: str) -> Sentence:
    text, pieces, offset = apply_quote_style(candidate.text, quote_style), [], 0
    for part, length in zip(candidate.parts, map(len, candidate.part_texts), strict=True):
        if isinstance(part, LiteralText):
            source, origin = part.source, ""
        else:
            index = part.sentence_index
            source, origin = part.corpus.get_file_name(index), part.corpus.get_sentence(index)
        pieces.append(
            (text[offset : offset + length], source, apply_quote_style(origin, quote_style))
        )
        offset += length
    return Sentence(text, pieces)


def split_quote(quote: Quote) -> list[Sentence]:
    sentences = [Sentence(text, []) for text in quote.sentences]
    for piece in quote.pieces:
        pieces = sentences[piece.sentence].pieces
        pieces.append((piece.text if pieces else piece.text.lstrip(), piece.source, piece.origin))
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
        Piece(separator + text if index and not position else text, source, origin, index)
        for index, sentence in enumerate(sentences)
        for position, (text, source, origin) in enumerate(sentence.pieces)
    ]
    texts = tuple([sentence.text for sentence in sentences])
    text = separator.join(texts)
    original = None if original == text else original
    return Quote(text, byline, texts, fragment_length, tuple(pieces), original, *metadata)
