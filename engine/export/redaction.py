"""Removes contacts from a stored quote, which may predate redaction or have been edited."""

from dataclasses import replace
from functools import lru_cache

from engine.common.quote import Piece, Quote
from engine.readers import redact_contacts, redact_name

_redact_name = lru_cache(redact_name)


def redact_quote(quote: Quote, byline: str) -> Quote:
    """Return `quote` under `byline`, without contacts in its texts and source names."""
    text, sentences, pieces = redact_contacts(quote.text), quote.sentences, quote.pieces
    if text != quote.text:
        # A contact may span pieces, so each sentence becomes one piece.
        separator = " " if " ".join(sentences) == quote.text else ""
        sources = {piece.sentence: piece.source for piece in pieces}
        redacted = enumerate(redact_contacts(sentence).strip() for sentence in sentences)
        kept = [(sentence, sources.get(index, "")) for index, sentence in redacted if sentence]
        sentences = tuple(sentence for sentence, _ in kept)
        text = separator.join(sentences)
        pieces = tuple(
            Piece(separator * bool(index) + sentence, source, "", index, quote.has_guest)
            for index, (sentence, source) in enumerate(kept)
        )
    if any(_redact_name(piece.source) != piece.source for piece in pieces):
        pieces = tuple(replace(piece, source=_redact_name(piece.source)) for piece in pieces)
    original = quote.original and redact_contacts(quote.original)
    return replace(
        quote, text=text, byline=byline, sentences=sentences, pieces=pieces, original=original
    )
