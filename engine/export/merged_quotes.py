"""Erases deleted quotes from a voice directory that an export merged them into."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.common.atomic_write import encode_text, wrap_write_errors, write_atomically
from engine.common.paths import get_cache_directory
from engine.common.progress import ProgressCallback
from engine.common.sanitize import sanitize_text
from engine.corpus.collection import CorpusCollection
from engine.readers import redact_contacts
from engine.storage.entry import Entry


def erase_merged_quotes(
    collection: CorpusCollection, entries: Sequence[Entry], progress: ProgressCallback
) -> CorpusCollection | None:
    """Return the reloaded `collection`, or None if `input` has none of `entries`."""
    config, merged = collection.config, [entry for entry in entries if entry.is_merged]
    directory, starters = config.directory, config.settings.starters
    if not (merged and directory and (text := _erase_from_input(directory, merged))):
        return None
    for path in get_cache_directory().glob(f"{collection.corpora[0].cache_key}.*"):
        path.unlink(missing_ok=True)
    collection = CorpusCollection(config, progress)
    # A starter that the text lacks is an error.
    words = [word for word in starters if word.lower() in text.lower()]
    missing = [word for word in words if not collection.count_followers(word, ())]
    _erase_from_starters(directory, missing)
    for word in missing:
        del starters[word]
    return collection


def _erase_from_input(directory: Path, entries: Iterable[Entry]) -> str:
    """Remove the paragraphs that an export appended for `entries`, and return their text."""
    lines, removed = _read_lines(directory / "input"), []
    for entry in entries:
        texts = [text for text in (entry.text, entry.original) if text]
        encoded = {encode_text(sanitize_text(t)) for t in (*texts, *map(redact_contacts, texts))}
        matches = (i for i in reversed(range(len(lines))) if lines[i].strip() in encoded - {b""})
        if (index := next(matches, None)) is not None:
            removed += texts
            has_separator = index > 0 and not lines[index - 1].strip()
            del lines[index - has_separator : index + 1]
    if removed:
        write_atomically(directory / "input", b"".join(lines))
    return " ".join(removed)


def _erase_from_starters(directory: Path, words: Iterable[str]) -> None:
    encoded, lines = set(map(encode_text, words)), _read_lines(directory / "starters")
    kept = [line for line in lines if line.strip() not in encoded]
    if kept != lines:
        write_atomically(directory / "starters", b"".join(kept))


def _read_lines(path: Path) -> list[bytes]:
    with wrap_write_errors(path):
        return path.read_bytes().splitlines(keepends=True) if path.exists() else []
