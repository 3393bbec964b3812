"""A candidate sentence, and the parts that it is made of."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from engine.corpus.corpus import Corpus
from engine.corpus.ngram_index import encode_words
from engine.generation.post_style import has_post_style
from engine.text.emoticons import is_emoticon
from engine.text.normalization import is_unspaced, split_normalized_words
from engine.text.punctuation import CLOSERS, TERMINATORS

USER_SOURCE = "you"
"""The source name of text that the user typed."""

_CLOSING_CHARACTERS = "".join(CLOSERS)
_CAPITALIZED_WORD = re.compile(r"\s*(?!I\b)\w")
_SPEECH_START = re.compile(r"[^“]*[,:] ?“")
_CLAUSE_MARKS = ",;:—–- ，、；：︰"
_GREEK_QUESTION = re.compile(r"[ά-ώ];\Z")


class Span(NamedTuple):
    """Consecutive tokens of a corpus."""

    corpus: Corpus
    start: int
    stop: int

    @property
    def sentence_index(self) -> int:
        return self.corpus.find_sentence_index(self.start)


class LiteralText(NamedTuple):
    """Text that is not copied from a corpus."""

    text: str
    source: str = USER_SOURCE


class Candidate:
    """A sentence with curly quotation marks, whatever the source's style."""

    __slots__ = (
        "codes",
        "has_overlap",
        "is_evasion",
        "part_texts",
        "parts",
        "scores",
        "spans",
        "terms",
        "text",
    )

    def __init__(
        self, *parts: Span | LiteralText, capitalize: bool, lower_suffix: bool = False
    ) -> None:
        """`lower_suffix` removes the capital of a last part that began its own sentence."""
        texts = [
            part.corpus.get_text(part.start, part.stop) if isinstance(part, Span) else part.text
            for part in parts
        ]
        if (
            lower_suffix
            and _is_sentence_case(texts[-1])
            and (match := _CAPITALIZED_WORD.match(texts[-1]))
        ):
            texts[-1] = match[0].lower() + texts[-1][match.end() :]
        for index in range(1, len(texts)):
            if _needs_space(texts[index - 1][-1], texts[index][0]):
                texts[index] = " " + texts[index]
            if capitalize and "“" in texts[index - 1][-1] + texts[index]:
                texts[index] = _capitalize_speech("".join(texts[:index]), texts[index])
        texts[0] = texts[0].lstrip()
        if capitalize and not _starts_post(parts[0]) and not texts[0][1:2].isupper():
            texts[0] = texts[0][0].upper() + texts[0][1:]
        if texts[-1][-1] not in TERMINATORS and not _ends_with_emoticon(parts[-1]):
            ends_post = isinstance(parts[-1], Span) and has_post_style(parts[-1].corpus)
            texts[-1] = (_strip_clause_marks if ends_post else _add_terminator)(texts[-1])
        self.parts, self.part_texts = parts, texts
        self.text = "".join(texts)
        self.spans = tuple([part for part in parts if isinstance(part, Span)])
        self.codes = encode_sentence(self.text)
        self.scores: Mapping[str, float] = frozendict()
        """Its row of the score columns, from the last stage that saw it."""
        self.terms: Mapping[str, float] = frozendict()
        """What each of those added to its rank."""
        self.is_evasion = False
        self.has_overlap = False
        """Whether it repeats recent wording, because nothing else was left."""

    def terminate(self) -> bool:
        """Add the period that a post needs before another sentence. Return whether it changed."""
        previous_text = self.text
        if not _ends_with_emoticon(self.parts[-1]):
            self.part_texts[-1] = _add_terminator(self.part_texts[-1])
            self.text = "".join(self.part_texts)
        return self.text != previous_text


def encode_sentence(text: str) -> list[int]:
    """Return a code for each word, ignoring letter case and punctuation."""
    return [*_encode_chunk(chunk) for chunk in text.split()]


@lru_cache(maxsize=1 << 14)
def _encode_chunk(chunk: str) -> list[int]:
    return encode_words(split_normalized_words(chunk))


def _needs_space(before: str, after: str) -> bool:
    """A span that began a quotation or a paragraph has no leading space of its own."""
    is_word_boundary = (before.isalnum() or before in ",;:") and after.isalnum()
    return is_word_boundary and not (is_unspaced(before) or is_unspaced(after))


def _capitalize_speech(before: str, after: str) -> str:
    """Capitalize speech that resumed after "he said" in its source, and begins here."""
    match = _SPEECH_START.match(before + after)
    if match and (index := match.end() - len(before)) in range(len(after)):
        return after[:index] + after[index].upper() + after[index + 1 :]
    return after


def _is_sentence_case(text: str) -> bool:
    """Return False for uppercase text and for the title case of a headline."""
    words = [word for word in text.split()[1:] if len(word) > 3 and word[0].isalpha()]
    is_title_case = len(words) > 1 and not any(word[0].islower() for word in words)
    return not (is_title_case or text.lstrip()[1:2].isupper())


def _starts_post(part: Span | LiteralText) -> bool:
    if isinstance(part, LiteralText) or not has_post_style(part.corpus):
        return False
    return bool(part.corpus.starts[part.sentence_index] == part.start)


def _ends_with_emoticon(part: Span | LiteralText) -> bool:
    if isinstance(part, LiteralText):
        return is_emoticon(part.text.rpartition(" ")[2])
    return is_emoticon(part.corpus.forms[part.corpus.tokens.data[part.stop - 1]])


def _strip_clause_marks(text: str) -> str:
    return text if _GREEK_QUESTION.search(text) else text.rstrip(_CLAUSE_MARKS)


def _add_terminator(text: str) -> str:
    """End a line of verse or a list item that has no final punctuation."""
    text = _strip_clause_marks(text)
    if text.rstrip(_CLOSING_CHARACTERS).endswith(tuple(TERMINATORS)) or text.endswith(";"):
        return text
    return text + ("。" if is_unspaced(text.rstrip(_CLOSING_CHARACTERS)[-1:]) else ".")
