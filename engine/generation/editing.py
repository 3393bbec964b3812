"""Applies a user's edit or a re-roll to a quote, and keeps track of what the user wrote."""

from collections.abc import Sequence
from dataclasses import replace

from engine.common.errors import OptionError
from engine.common.quote import Piece, Quote
from engine.corpus.collection import CorpusCollection
from engine.generation.assembly import QuoteMetadata, Sentence, assemble_quote, split_quote
from engine.generation.candidates import USER_SOURCE, Candidate, LiteralText
from engine.generation.lengths import get_separator
from engine.text.normalization import split_normalized_words
from engine.text.punctuation import apply_quote_style
lazy from engine.corpus.build import build_text_corpus


def apply_edit(quote: Quote, text: str, collection: CorpusCollection) -> Quote:
    if not (texts := _split_sentences(text, collection)):
        raise OptionError("The edited quote has no words. Add some, or cancel.", "text", text)
    unchanged = {sentence.text: sentence for sentence in split_quote(quote)}
    # A rewritten sentence may keep a guest's words, which must not become the voice's.
    sentences = [
        unchanged.get(each) or Sentence(each, [Piece(each, USER_SOURCE, is_guest=quote.has_guest)])
        for each in texts
    ]
    separator, original = get_separator(collection.language), quote.original or quote.text
    return assemble_quote(
        sentences,
        separator,
        quote.byline,
        quote.fragment_length,
        QuoteMetadata(quote.quality),
        original,
    )


def select_sentences(quote: Quote, indices: Sequence[int], collection: CorpusCollection) -> Quote:
    """Keep only the sentences at `indices`. The others count as cut by the user."""
    if not indices:
        raise OptionError("A quote's only sentence cannot be dropped.", "index", 0)
    sentences, metadata = split_quote(quote), QuoteMetadata(quote.quality, quote.coherence)
    return assemble_quote(
        [sentences[index] for index in indices],
        get_separator(collection.language),
        quote.byline,
        quote.fragment_length,
        metadata,
        quote.original or quote.text,
    )


def terminate_quote(quote: Quote) -> Quote:
    """Add the period that a post or a typed sentence needs before another sentence."""

    def terminate_text(text: str) -> str:
        return Candidate(LiteralText(text), capitalize=False).text

    *pieces, last_piece = quote.pieces
    # `Candidate` strips the piece's leading space.
    stripped = last_piece.text.lstrip()
    text = last_piece.text.removesuffix(stripped) + terminate_text(stripped)
    return replace(
        quote,
        text=terminate_text(quote.text),
        sentences=(*quote.sentences[:-1], terminate_text(quote.sentences[-1])),
        pieces=(*pieces, replace(last_piece, text=text)),
        original=quote.original and terminate_text(quote.original),
    )


def apply_replacement(
    quote: Quote,
    index: int,
    sentence: Sentence,
    metadata: QuoteMetadata,
    collection: CorpusCollection,
) -> Quote:
    """Replace or append sentence `index`, in `quote.original` too, so that it is not an edit."""
    separator, sentences, original = get_separator(collection.language), split_quote(quote), None
    if quote.original:
        originals = _split_sentences(quote.original, collection)
        if index < len(sentences):
            originals = _replace_original(originals, quote.sentences, index, sentence.text)
        else:
            originals.append(sentence.text)
        original = separator.join(originals)
    sentences[index : index + 1] = [sentence]
    return assemble_quote(
        sentences, separator, quote.byline, quote.fragment_length, metadata, original
    )


def _replace_original(
    originals: list[str], sentences: Sequence[str], index: int, new_text: str
) -> list[str]:
    """Put `new_text` in place of the original sentence that `sentences[index]` came from."""
    kept = [*sentences[:index], *sentences[index + 1 :]]
    kept_words, old_words = _collect_words(kept), _collect_words([sentences[index]])
    similarities = {}
    for position, text in enumerate(originals):
        words, others = _collect_words([text]), originals[:position] + originals[position + 1 :]
        # An original must stay if a kept word is only there, or that word would count as typed.
        if text not in kept and words & kept_words <= _collect_words(others):
            similarities[position] = len(words & old_words)
    if not similarities:
        return [*originals[:index], new_text, *originals[index:]]
    position = max(similarities, key=similarities.__getitem__)
    return [*originals[:position], new_text, *originals[position + 1 :]]


def _collect_words(texts: Sequence[str]) -> set[str]:
    return {*split_normalized_words(text) for text in texts}


def _split_sentences(text: str, collection: CorpusCollection) -> list[str]:
    corpus = build_text_corpus(USER_SOURCE, [text], collection.language, collection.patterns)
    return [apply_quote_style(each, collection.quote_style) for each in corpus.iter_sentences()]
