"""Splits paragraphs into tokens, in time linear in their length.

A book has 10 to 20 occurrences of each distinct whitespace-separated chunk, so only the distinct
chunks are sanitized and lexed, and numpy expands the result to the whole text.
"""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np

from engine.common.arrays import Array, expand_ragged, gather_values
from engine.common.sanitize import UNPRINTABLE_PATTERN, sanitize_text
from engine.text.chunk_index import PARAGRAPH_BREAK, ChunkIndex
from engine.text.emoticons import EMOJI_PATTERN, EMOTICON_PATTERN, PICTOGRAPHS, is_emoticon
from engine.text.normalization import UNSPACED, has_unspaced, is_unspaced, normalize_case
from engine.text.punctuation import (
    AMBIGUOUS_QUOTE,
    CLOSER_OF,
    ELISION_PATTERN,
    TERMINATORS,
    detach_closers,
    orient_quotes,
)

MAX_TOKEN_CHARS = 1000

# Unicode noncharacters are sentinels that survive the split on whitespace.
_UNIT_START, _UNIT_SPACE, _UNIT_END, _MARKER = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_PUNCTUATION = (
    r"\x00-/:-@\[-`{-\xa9\xab-\xb1\xb4\xb6-\xb8\xbb\xbf،؛\u104a-\u104f\u1361-\u1368\u2010-\u205e\u3000-\u303f"
    rf"\ufdd0\ufdd2\ufdd3\ufe30-\ufe6f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65{TERMINATORS}"
    rf"\u2190-\u21ff\u25a0-\u25fa{PICTOGRAPHS}"
)
_PREFIX = "[$£€#@]"
# Thai, Lao, Tibetan, Burmese and Khmer have no spaces between words, so a token is a phrase.
_PHRASE_SCRIPTS = "\u0e00-\u109f\u1780-\u17ff"
_LINE_BREAK_ID, _DROPPED_ID = 0, -1
_BATCH_CHARS = 100_000
_SENTENCE_GAP = r"[.!?](?<=\w{4}.)\s"
_BLOCK_CHUNKS = 4096


@dataclass(frozen=True)
class ProtectedPatterns:
    """Defines the units, each one token: words joined by `marker`, and matches of `patterns`."""

    marker: str = "##"
    patterns: tuple[str, ...] = ()

    def wrap_units(self, text: str) -> str:
        """Enclose each unit in sentinels. A marker that joins no words becomes a space."""
        if self.marker[0] in text:
            text = _compile_marker_pattern(self.marker).sub(_MARKER, text)
        if self.patterns:
            # A pattern such as `\d+ percent` takes quadratic time on one oversized word.
            letter = rf"[^\W{UNSPACED}{_PHRASE_SCRIPTS}]"
            text = re.sub(f"(?<!{letter}){letter}{{{MAX_TOKEN_CHARS + 1},}}", " ", text)
            text = " ".join(text.split())
        for pattern in self.patterns:
            text = re.sub(pattern, _wrap_unit, text)
        if _MARKER in text:
            chunks = (_join_words(chunk) if _MARKER in chunk else chunk for chunk in text.split())
            text = " ".join(chunks)
        return text


DEFAULT_PATTERNS = ProtectedPatterns()


@dataclass
class Tokens:
    forms: list[str]
    """The distinct tokens, as printed. Always includes every bracket and quotation mark."""
    ids: Array
    """The text, as indices into `forms`."""
    has_space: Array
    """Whether a space precedes each token."""
    paragraph_bounds: Array
    """Each paragraph's first token index, then the token count. A paragraph may be empty."""


def tokenize(paragraphs: Iterable[str], patterns: ProtectedPatterns) -> Tokens:
    """Return the tokens of `paragraphs`, except those longer than `MAX_TOKEN_CHARS`."""
    chunk_ids, blocks = _index_chunks(paragraphs, patterns)
    lexed_ids, packed_forms = _lex_chunks(blocks)
    forms = packed_forms.split(PARAGRAPH_BREAK)

    # A token is spaced if it follows a line break, which starts each chunk, or a dropped token.
    is_token = lexed_ids > _LINE_BREAK_ID
    offsets = np.cumsum(is_token, dtype=np.int32)[lexed_ids == _LINE_BREAK_ID]
    follows_space = ~is_token[:-1][is_token[1:]]
    precedes_token = np.append(is_token[1:], False)[is_token]
    lexed_ids = lexed_ids[is_token].astype(np.min_scalar_type(len(forms)))
    attaches_left = np.array([not form.strip(",;:.!?…") for form in forms])
    lexed_has_space = follows_space & ~attaches_left[lexed_ids]
    for index in np.flatnonzero(follows_space & ~lexed_has_space & precedes_token).tolist():
        # A mark that leads a word, as in ".zip" or "…and", belongs to that word.
        lexed_has_space[index] = forms[lexed_ids[index + 1]][0].isalnum()
    ids, has_space = expand_ragged(chunk_ids, offsets, lexed_ids, lexed_has_space)
    _remove_cjk_spaces(forms, ids, has_space)

    token_counts = gather_values(np.diff(offsets), chunk_ids)
    paragraph_bounds = np.cumsum(token_counts, out=token_counts)[chunk_ids == 0]
    return Tokens(forms, ids, has_space, paragraph_bounds.astype(np.int64))


def tokenize_query(text: str, patterns: ProtectedPatterns) -> list[str]:
    """Return the case-normalized tokens of `text`, for a corpus lookup."""
    tokens = tokenize([text], patterns)
    return [normalize_case(tokens.forms[form_id]) for form_id in tokens.ids.tolist()]


@cache
def _compile_marker_pattern(marker: str) -> re.Pattern[str]:
    """Match a run of markers, also one that is split by characters that sanitizing removes."""
    first, *rest = map(re.escape, marker)
    gap = f"(?:{UNPRINTABLE_PATTERN})*+"
    remainder = f"(?:{gap}{first})*+" if len(set(marker)) == 1 else ""
    # In "C###developer" the first "#" belongs to the word.
    return re.compile(gap.join([rf"{first}(?!(?<=\b[A-G]#)##)", *rest]) + remainder)


def _build_word_pattern(letter: str) -> str:
    return rf"{_PREFIX}?{letter}++(?:(?:['’./&@_-]|(?<=\d)[,:．](?=\d)){letter}++)*+%?"


@cache
def _compile_unit_pattern() -> re.Pattern[str]:
    # A unit never spans a bracket or double quotation mark, because the segmenter pairs those.
    paired = re.escape("".join([*CLOSER_OF, *CLOSER_OF.values()]).replace("’", '"„‚«»'))
    mark = f"(?:(?![{paired}{_UNIT_START}{_UNIT_END}{_MARKER}])[{_PUNCTUATION}])"
    link = f"(?:{mark}{{0,3}}{_MARKER})++(?:['’](?={ELISION_PATTERN}))?"
    word = _build_word_pattern(f"[^{_PUNCTUATION}]")
    return re.compile(f"{word}(?:{link}{word})*+")


def _join_words(chunk: str) -> str:
    # A space here would detach an apostrophe or single quotation mark from its word.
    chunk = re.sub(rf"{_MARKER}(?=['’]s?(?!\w))|(?<=^['‘]){_MARKER}", "", chunk)
    chunk = _compile_unit_pattern().sub(lambda m: _wrap_unit(m) if _MARKER in m[0] else m[0], chunk)
    return chunk.replace(_MARKER, " ")


def _wrap_unit(match: re.Match[str]) -> str:
    """Enclose `match` in sentinels unless it is oversized, overlaps a unit or spans paragraphs."""
    text = match[0].replace(_MARKER, " ")
    unit = sanitize_text(text)
    before = match.string[max(match.start() - MAX_TOKEN_CHARS, 0) : match.start()]
    if (
        not 0 < len(unit) <= MAX_TOKEN_CHARS - 2
        or before.rfind(_UNIT_START) > before.rfind(_UNIT_END)
        or re.search(f"[{PARAGRAPH_BREAK}{_UNIT_START}{_UNIT_END}]", text)
    ):
        return match[0]
    return text.replace(text.strip(), _UNIT_START + unit.replace(" ", _UNIT_SPACE) + _UNIT_END)


def _index_chunks(
    paragraphs: Iterable[str], patterns: ProtectedPatterns
) -> tuple[Array, list[str]]:
    """Return the text as chunk ids, with id 0 around each paragraph, and blocks of chunks."""
    index, chunk_ids = ChunkIndex(), array("i")
    for batch in _batch_paragraphs(paragraphs):
        chunk_ids.frombytes(index.add_text(patterns.wrap_units(_detach_emoticons(batch))).tobytes())
    chunk_ids.append(0)
    return np.frombuffer(chunk_ids, np.intc), index.join_chunks(_BLOCK_CHUNKS)


def _detach_emoticons(text: str) -> str:
    """Insert `_UNIT_END`, which separates tokens without a space, where the lexer needs context."""
    if "\ufe0f" in text:  # it makes the preceding character, even a digit, an emoji
        text = re.sub(r"(?<=\w)(?=.\ufe0f)", _UNIT_END, text)
    return detach_closers(text, _UNIT_END)


def _batch_paragraphs(paragraphs: Iterable[str]) -> Iterator[str]:
    """Yield texts of about `_BATCH_CHARS`, in which a break precedes each paragraph."""
    batch, char_count = [""], 0
    for paragraph in paragraphs:
        batch.append(paragraph.replace(PARAGRAPH_BREAK, ""))
        char_count += len(paragraph)
        if char_count > _BATCH_CHARS:
            yield from _split_batch(f" {PARAGRAPH_BREAK} ".join(batch))
            batch, char_count = [""], 0
    yield f" {PARAGRAPH_BREAK} ".join(batch)


def _split_batch(text: str) -> Iterator[str]:
    """Split an oversized paragraph between sentences, since indexing needs 30 times its size."""
    start = 0
    while len(text) - start > 2 * _BATCH_CHARS and (
        boundary := re.compile(_SENTENCE_GAP).search(text, start + _BATCH_CHARS)
    ):
        yield text[start : boundary.end()]
        start = boundary.end()
    yield text[start:]


def _lex_chunks(blocks: list[str]) -> tuple[Array, str]:
    """Return each chunk's form ids between line breaks, and the forms as one string."""
    reserved = ["\n", AMBIGUOUS_QUOTE, *CLOSER_OF, *CLOSER_OF.values()]
    id_by_form = defaultdict(count(len(reserved)).__next__, zip(reserved, count()))
    id_by_form[" "] = _DROPPED_ID
    lexed = [np.array([_LINE_BREAK_ID], np.int32)]
    for text in blocks:
        if not text.replace("\n", "").isprintable():
            chunks = text.split("\n")
            text = "\n".join(
                [c if c.isprintable() else sanitize_text(c).replace(" ", "") for c in chunks]
            )
        text = re.sub(r"--(?<=[^\n]--)-*|--+(?!\w)", "—", unicodedata.normalize("NFC", text))
        # Unlike "java.lang.String", two words of another script around a period lack a space.
        text = re.sub(r"\.(?<=[^\W\0-\u036f]{4}\.)(?=[A-ZА-ЯΑ-Ω])", ". ", text)
        tokens = _compile_token_pattern(has_unspaced(text)).findall(orient_quotes(text) + "\n")
        if max(map(len, tokens)) > MAX_TOKEN_CHARS:
            tokens = [*_limit_length(token) for token in tokens]
        lexed.append(np.fromiter(map(id_by_form.__getitem__, tokens), np.int32, len(tokens)))
    forms = [
        form[1:-1].replace(_UNIT_SPACE, " ") if form[0] == _UNIT_START else form
        for form in id_by_form
        if form != " "
    ]
    return np.concatenate(lexed), PARAGRAPH_BREAK.join(forms)


def _limit_length(token: str) -> list[str]:
    """Split an oversized phrase into short tokens, and replace another oversized token by " "."""
    if len(token) <= MAX_TOKEN_CHARS:
        return [token]
    is_phrase = len(re.sub(f"[{_PHRASE_SCRIPTS}]+", "", token)) < len(token) / 2
    return re.findall(r".{1,8}\W{0,3}", token) if is_phrase else [" "]


@cache
def _compile_token_pattern(has_cjk: bool) -> re.Pattern[str]:
    word = _build_word_pattern(f"[^{_PUNCTUATION}{UNSPACED if has_cjk else ''}]")
    url = "https?://[!-'*-Z^-z~]*[A-Za-z0-9/]"
    unit = rf"{_UNIT_START}[^{_UNIT_START}{_UNIT_END}\n]+{_UNIT_END}"
    # The order is that of frequency, except where two alternatives can match at one offset.
    return re.compile(
        rf"\n|[a-zA-Z]++(?=[\n,;!?”—]|\.[\n”])|,|\.(?=\n)|{url}|(?!.[\ufe0f\u20e3]){word}|{unit}"
        rf"|[.…]+|[!?]+|—+|{EMOTICON_PATTERN}|(?![{_UNIT_START}{_UNIT_END}])(?:{EMOJI_PATTERN}|.)"
    )


def _remove_cjk_spaces(forms: list[str], ids: Array, has_space: Array) -> None:
    """Clear `has_space` within Chinese and Japanese, where whitespace is only layout."""
    if any(is_unspaced(form[0]) for form in forms if not form.isascii()):
        is_latin_form = np.array(
            [
                not is_unspaced(form[0]) and (form[0].isalnum() or is_emoticon(form))
                for form in forms
            ]
        )
        is_wide_form = np.array(
            [is_unspaced(form[0]) or form[0] in "。，、；：！？" for form in forms]
        )
        is_latin, is_wide = gather_values(is_latin_form, ids), gather_values(is_wide_form, ids)
        has_space[1:] &= ~((is_wide[1:] & ~is_latin[:-1]) | (is_wide[:-1] & ~is_latin[1:]))
