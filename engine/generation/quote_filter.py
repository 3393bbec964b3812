"""Applies the steering options to quotes that exist already."""

from collections.abc import Iterable

from engine.common.quote import Quote
from engine.config.options import Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.search import EmbeddedPhrase, find_phrase
from engine.generation.constraints import resolve_bounds_and_bans, tokenize_about
from engine.text.normalization import split_normalized_words
lazy from engine.corpus.stemming import find_inflections


def filter_quotes(
    quotes: Iterable[Quote], options: Options, collection: CorpusCollection
) -> list[Quote]:
    """Return the `quotes` that satisfy the bounds, `ban`, `about` and `start` of `options`."""
    constraints = resolve_bounds_and_bans(options, collection)
    if about := " ".join(tokenize_about(options.about or "", collection)):
        # As in generation, other inflections count only if the text lacks the word itself.
        corpora = collection.corpora
        inflections = (
            () if find_phrase(about.split(), corpora) else find_inflections(about, corpora)
        )
        constraints = constraints._replace(keyword_groups=((EmbeddedPhrase(about), *inflections),))
    start_words = split_normalized_words(options.start or "")
    return [
        quote
        for quote in quotes
        if constraints.accepts_quote(quote.text)
        and options.sentences in (None, len(quote.sentences))
        if not start_words or split_normalized_words(quote.text)[: len(start_words)] == start_words
    ]
