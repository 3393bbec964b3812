"""Detects verse, in which every line starts with a capital, and removes those capitals."""

import re
from collections import Counter
from functools import cached_property

from engine.readers.plain import heuristics
from engine.readers.plain.heuristics import ends_sentence, ends_with_punctuation, is_title_case
from engine.text.languages import detect_language, load_lexicon
from engine.text.normalization import normalize_case, split_words

_MAX_LINE_CHARS, _MAX_SHORT_LINE_CHARS = 85, 58
_MAX_SAMPLE_CHARS = 100_000
_LINE_START = re.compile(r"""^([ \t"'“‘„«»(—–-]*+)([^\W\d_]+(?:['’][^\W\d_]+)?)""", re.M)
_LOWERCASE_LINE = re.compile(r"\n[ \t]*+[a-z]")


class VerseLine(str):
    """A paragraph that is a line of a stanza, and therefore not a heading."""

    __slots__ = ()


def has_line_capitals(lines: list[str]) -> bool:
    """Return whether `lines` are short, and all start with a capital without being uppercase."""
    return all(
        len(line) <= _MAX_LINE_CHARS
        and (match := _LINE_START.match(line))
        and match[2][0].isupper()
        and not line.isupper()
        for line in lines
    )


def split_stanza(lines: list[str]) -> list[str] | None:
    """Return the paragraphs of a stanza, or None if `lines` are not one."""
    if len(lines) < 3 or lines[-1][0].islower():
        return None
    title_count = next((n for n, line in enumerate(lines[:3]) if not _is_title(line)), 0)
    titles, lines = lines[:title_count], lines[title_count:]
    if len(lines) < 3 or not has_line_capitals(lines):
        return None
    if 2 * sum(map(is_title_case, lines)) >= len(lines):
        return None
    # Headlines and notes have line capitals too, but no sentence that spans lines.
    clause_count = sum(ends_with_punctuation(line) and not ends_sentence(line) for line in lines)
    has_clauses = 8 * clause_count >= len(lines)
    # Each line of wrapped prose can start with a name or "I" by chance.
    if max(map(len, lines)) > _MAX_SHORT_LINE_CHARS and (len(lines) == 3 or not has_clauses):
        return None
    if has_clauses:
        return [*titles, "\n".join(lines)]
    is_wrapped = any(map(heuristics.ends_with_minor_word, lines))
    return None if is_wrapped else [*titles, *map(VerseLine, lines)]


def _is_title(line: str) -> bool:
    is_unpunctuated_title = is_title_case(line) and not ends_with_punctuation(line)
    return is_unpunctuated_title or line.isupper() or line.rstrip(".").isdigit()


class LineCapitalRemover:
    """Lowercases line capitals within a sentence, if `texts` or a lexicon show a common word."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = texts

    def remove_capitals(self, paragraph: str) -> str:
        if "\n" not in paragraph or _LOWERCASE_LINE.search(paragraph):
            return paragraph
        lines = paragraph.split("\n")
        if not has_line_capitals(lines):
            return paragraph
        indices = [n + 1 for n, line in enumerate(lines[:-1]) if not ends_sentence(line)]
        first_words = (normalize_case(lines[index].split()[0]) for index in indices)
        # In a few lines, only a capitalized function word distinguishes verse from prose.
        if len(lines) > 3 or any(
            word.partition("'")[0] != "i" and word in self._listed_words for word in first_words
        ):
            for index in indices:
                lines[index] = _LINE_START.sub(self._lower_word, lines[index])
        return "\n".join(lines)

    def _lower_word(self, match: re.Match[str]) -> str:
        marks, word = match.groups()
        lowercase = word.lower()
        # Speech starts with a capital, and so do "I", "I'll" and "O".
        if marks.strip(" \t(") or re.match(r"[IO]\b", word) or word[1:] != lowercase[1:]:
            return match[0]
        counts = self._word_counts
        is_common = normalize_case(word) in self._listed_words or (
            counts[lowercase] + counts[lowercase.removesuffix("s")] + counts[lowercase + "s"]
            > 2 * counts[word]
        )
        return marks + lowercase if is_common else match[0]

    @cached_property
    def _sample(self) -> str:
        step = sum(map(len, self._texts)) // _MAX_SAMPLE_CHARS + 1
        return "\n".join(self._texts[::step])[:_MAX_SAMPLE_CHARS]

    @cached_property
    def _word_counts(self) -> Counter[str]:
        """The counts of the words that start no line."""
        return Counter(split_words(_LINE_START.sub("", self._sample)))

    @cached_property
    def _listed_words(self) -> set[str]:
        lexicon = load_lexicon(detect_language([self._sample[:10_000]]))
        words = (word for word, tag in lexicon.tag_by_word.items() if tag != "noun")
        return {*words, *lexicon.connectives, *lexicon.line_openers}
