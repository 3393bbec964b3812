"""Replaces, removes or adds one sentence of a quote, or one side of a join."""

from dataclasses import dataclass, replace

from engine.common.errors import ConstraintError
from engine.common.quote import Piece, Quote
from engine.corpus.collection import CorpusCollection
from engine.corpus.search import Phrase
from engine.generation.assembly import render_candidate, split_quote
from engine.generation.candidates import USER_SOURCE, Candidate, LiteralText, encode_sentence
from engine.generation.editing import apply_replacement, terminate_quote
from engine.generation.lengths import get_separator
from engine.generation.novelty_log import NoveltyLog, locate_pieces
from engine.generation.quote_builder import Gap, QuoteBuilder
from engine.text.tokenizer import tokenize_query


@dataclass(frozen=True)
class QuoteRepairer:
    builder: QuoteBuilder
    collection: CorpusCollection
    novelty_log: NoveltyLog

    def replace_sentence(self, quote: Quote, index: int) -> Quote:
        """An `index` after the last sentence appends one."""
        if index == len(quote.sentences):
            quote = terminate_quote(quote)
        pieces = [
            encode_sentence(piece.text) for piece in quote.pieces if piece.sentence == index - 1
        ]
        spans = tuple(locate_pieces(pieces, self.collection.corpora))
        [candidate] = self.builder.fill_gap(Gap(quote, index, previous_spans=spans), 1)
        result = self._apply_candidate(quote, index, candidate)
        self.builder.cascade.novelty.add_sentence(candidate.codes, candidate.spans)
        self.novelty_log.record_quote(result)
        return result

    def suggest_endings(self, quote: Quote, count: int) -> list[Quote]:
        index = len(quote.sentences) - 1
        kept = self._split_sentence(quote, index)[0]
        candidates = self.builder.fill_gap(Gap(quote, index, start=kept.text), count)
        return [self._apply_candidate(quote, index, each, kept) for each in candidates]

    def suggest_openings(self, quote: Quote, count: int) -> list[Quote]:
        index = min(len(self.builder.factory.fixed_sentences), len(quote.sentences) - 1)
        text = self._split_sentence(quote, index)[-1].text
        tokens = tokenize_query(text, self.collection.patterns)
        # The final period may have been added to a line that has none.
        for ending in map(Phrase, filter(None, (tokens, tokens[:-1]))):
            if ending.count_occurrences(self.builder.cascade.candidate_filter.corpora):
                candidates = self.builder.fill_gap(Gap(quote, index, ending=ending), count)
                return [self._apply_candidate(quote, index, each) for each in candidates]
        raise ConstraintError(f'The text does not contain "{text}", so no opening can join it.')

    def _split_sentence(self, quote: Quote, index: int) -> list[Piece]:
        """Return the pieces of a sentence, or its prefix and suffix if it is one piece."""
        pieces = [replace(p, text=p.text.strip()) for p in split_quote(quote)[index].pieces]
        if len(pieces) > 1:
            return pieces
        sentence, separator = quote.sentences[index], get_separator(self.collection.language)
        words = sentence.split(separator) if separator else list(sentence)
        if not (middle := len(words) // 2):
            raise ConstraintError(f'"{sentence}" is one word, so it has no part to keep.')
        sides = separator.join(words[:middle]), separator.join(words[middle:])
        return [Piece(side, USER_SOURCE, is_guest=quote.has_guest) for side in sides]

    def _apply_candidate(
        self, quote: Quote, index: int, candidate: Candidate, kept: Piece | None = None
    ) -> Quote:
        sentence = render_candidate(candidate, self.collection.quote_style)
        # A guest's words that are continued as literal text must not count as typed.
        if kept and kept.is_guest and isinstance(candidate.parts[0], LiteralText):
            sentence.pieces[0] = replace(kept, text=sentence.pieces[0].text)
        metadata = self.builder.summarize_candidates([candidate])
        return apply_replacement(quote, index, sentence, metadata, self.collection)
