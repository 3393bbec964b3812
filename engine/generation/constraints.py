"""The hard requirements on a quote or a sentence."""

import math
import unicodedata
from string.templatelib import Template
from typing import NamedTuple

from engine.common.errors import ConstraintError, OptionError
from engine.common.sanitize import sanitize_text
from engine.config.options import CHAR_LIMITS, Options
from engine.corpus.collection import CorpusCollection
from engine.corpus.search import Blocklist
from engine.generation.keywords import KeywordGroup, matches_group
from engine.text.counting import count_chars
from engine.text.normalization import split_normalized_words
from engine.text.punctuation import CLOSERS, TERMINATORS, is_balanced
from engine.text.segmenter import LOCKED
from engine.text.tokenizer import tokenize_query
lazy from engine.corpus.build import build_text_corpus

UNLIMITED_CHARS = 1_000_000
_REPORTED_OPTIONS = "start about topic reply ban sentences min_chars max_chars count_as fragment"
_MIN_CORPUS_WORDS = 30
_SAMPLE_SENTENCES = 50


class Constraints(NamedTuple):
    """The methods are the definition. Generators read the fields only to prune their search."""

    min_chars: int = 0
    max_chars: int = UNLIMITED_CHARS
    """In code points. With `count_as`, both bounds are estimates of `counted_lengths`."""
    blocklist: Blocklist = Blocklist(())
    keyword_groups: tuple[KeywordGroup, ...] = ()
    requires_freshness: bool = True
    count_as: str | None = None
    counted_lengths: range = range(UNLIMITED_CHARS + 1)
    """The lengths that a whole quote may have, as `count_as` counts them."""

    def accepts(self, text: str) -> bool:
        """Check a sentence for all but freshness, which depends on the corpora."""
        return self.min_chars <= len(text) <= self.max_chars and self._accepts_words(text)

    def accepts_quote(self, text: str) -> bool:
        return self.accepts_length(text) and self._accepts_words(text)

    def accepts_length(self, quote_text: str) -> bool:
        return count_chars(quote_text, self.count_as) in self.counted_lengths

    def _accepts_words(self, text: str) -> bool:
        is_banned = self.blocklist.matches(text)
        return not is_banned and all(matches_group(text, group) for group in self.keyword_groups)


def resolve_bounds_and_bans(options: Options, collection: CorpusCollection) -> Constraints:
    marker = collection.patterns.marker
    # An entry is a comma-separated list, unless it is only a comma or only the marker.
    entries = [
        entry.replace(marker, " ").strip() or entry
        for value in options.ban
        for entry in (value.split(",") if value.strip(", ") else [value])
    ]
    min_chars, limit = options.min_chars or 0, CHAR_LIMITS.get(options.count_as or "")
    max_chars = min(options.max_chars or limit or UNLIMITED_CHARS, UNLIMITED_CHARS)
    if min_chars > max_chars:
        message = t"{'min_chars':option} {min_chars} exceeds the limit of {'count_as':option} "
        raise OptionError(message + t"{options.count_as}, {limit}.", "min_chars", min_chars)
    weight = _estimate_char_weight(collection, options.count_as) if options.count_as else 1
    return Constraints(
        math.floor(min_chars / weight),
        math.ceil(max_chars / weight),
        Blocklist(entries),
        requires_freshness=not options.allow_copies and not collection.is_count_table,
        count_as=options.count_as,
        counted_lengths=range(min_chars, max_chars + 1),
    )


def _estimate_char_weight(collection: CorpusCollection, count_as: str) -> float:
    """Return the length of an average code point of the text, as `count_as` counts it."""
    sample = " ".join(
        corpus.get_sentence(index)
        for corpus in collection.corpora
        for index in range(0, len(corpus.starts), len(corpus.starts) // _SAMPLE_SENTENCES + 1)
    )
    return count_chars(sample, count_as) / len(sample) if sample else 1


def tokenize_about(about: str, collection: CorpusCollection) -> list[str]:
    """Return the tokens of `about` without outer punctuation, or else its first emoji."""
    tokens = tokenize_query(about, collection.patterns) if about else []
    indices = [index for index, token in enumerate(tokens) if split_normalized_words(token)]
    if not indices:
        return [token for token in tokens if unicodedata.category(token[0]) == "So"][:1]
    return tokens[indices[0] : indices[-1] + 1]


def split_start(
    options: Options, collection: CorpusCollection, constraints: Constraints
) -> tuple[list[str], str]:
    """Split `options.start` into its complete sentences and the words that remain."""
    start = sanitize_text(options.start or "")
    if not start:
        return [], ""
    typed = build_text_corpus("start", [start], collection.language, collection.patterns)
    sentences = list(typed.iter_sentences())
    if not sentences or not all(map(is_balanced, sentences)):
        message = t'{"start":option} "{start}" needs a word, and balanced brackets.'
        raise OptionError(message, "start", start)
    if constraints.blocklist.matches(" ".join(sentences)):
        message = t'{"start":option} "{start}" has a word that {"ban":option} excludes.'
        raise ConstraintError(message, start=start, ban=options.ban)
    if count_chars(start, options.count_as) >= (max_chars := constraints.counted_lengths[-1]):
        message = t"{'start':option} is too long for {'max_chars':option} {max_chars}."
        raise ConstraintError(message, start=start, max_chars=max_chars)
    ends_in_abbreviation = start.endswith(".") and typed.nesting[-2] == LOCKED
    if sentences[-1].rstrip("".join(CLOSERS))[-1] in TERMINATORS and not ends_in_abbreviation:
        return sentences, ""
    return sentences[:-1], sentences[-1]


def explain_failure(options: Options, collection: CorpusCollection) -> ConstraintError:
    """Return the error for a search that found no quote."""
    values = {
        name: value for name in _REPORTED_OPTIONS.split() if (value := getattr(options, name))
    }
    if not values or (0 < collection.word_count < _MIN_CORPUS_WORDS and not options.allow_copies):
        names = ", ".join(file.name for file in collection.files[:3])
        names += " and others" if len(collection.files) > 3 else ""
        return ConstraintError(
            t"{names}: the text is too short or too repetitive for a new sentence "
            t"({collection.word_count:,} words). Add more text, or use {'allow_copies':option}."
        )
    listed = Template()
    for index, (name, value) in enumerate(values.items()):
        formatted = ", ".join(value) if isinstance(value, tuple) else value
        listed += t"{' with ' if index else ''}{name:option} {formatted}"
    remedy = t"." if options.allow_copies else t", or use {'allow_copies':option}."
    message = t"No new quote from this text satisfies {listed}. Relax that, add more text{remedy}"
    return ConstraintError(message, **values)
