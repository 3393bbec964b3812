"""Cuts the training texts into excerpts of the sizes that users bring."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from engine.corpus.build import build_text_corpus
from engine.corpus.corpus import Corpus

_EXCERPT_WORDS = (2000, 5000, 3000, 10_000, 2500, 30_000, 4000, 100_000)
_CHARS_PER_WORD = 5.6
_MAX_SINGLE_AUTHOR_CHARS = 1_000_000
_PART_CHARS = 400_000


def load_excerpts(text_directory: Path) -> list[Corpus]:
    """Return corpora that cover every .txt file. See `get_source` for their names."""
    return [*_split_text(path) for path in sorted(text_directory.glob("*.txt"))]


def get_source(excerpt: Corpus) -> str:
    """Return the file's stem, followed by "/" and a part number if it is a large collection."""
    return excerpt.files[0].name


def get_text_name(source: str) -> str:
    return source.partition("/")[0]


def is_from_collection(excerpt: Corpus) -> bool:
    return "/" in get_source(excerpt)


def _split_text(path: Path) -> Iterator[Corpus]:
    text, start = path.read_text("utf-8"), 0
    separator = "\n\n" if "\n\n" in text else "\n"
    for word_count in cycle(_EXCERPT_WORDS):
        stop = text.find(". ", start + round(word_count * _CHARS_PER_WORD)) + 1 or len(text)
        if stop - start < 1000 * _CHARS_PER_WORD:
            return
        is_collection = len(text) > _MAX_SINGLE_AUTHOR_CHARS
        source = f"{path.stem}/{start // _PART_CHARS}" if is_collection else path.stem
        paragraphs = [each for each in text[start:stop].split(separator) if each.strip()]
        yield build_text_corpus(source, paragraphs, "en")
        start = stop
